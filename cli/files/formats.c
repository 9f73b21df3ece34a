#include "files/formats.h"

#include "base/curves.h"
#include "base/system.h"
#include "files/lines.h"
#include "files/readers.h"
#include "files/sections.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum trait {
    HAS_POINTS = 1 << POINTS,
    HAS_SCALARS = 1 << SCALARS,
    HAS_BOTH = HAS_POINTS | HAS_SCALARS,
    HAS_SECTIONS = 4 /* and names its own curve */
};

struct format {
    const char *name;
    reader *read;
    unsigned traits;
};

static const struct format layouts[] = {
    {"zkey", read_sections, HAS_POINTS | HAS_SECTIONS},
    {"ptau", read_sections, HAS_POINTS | HAS_SECTIONS},
    {"wtns", read_sections, HAS_SCALARS | HAS_SECTIONS},
    {"kzg-setup", read_sections, HAS_POINTS | HAS_SECTIONS},
    {"halo2-srs", read_sections, HAS_POINTS | HAS_SECTIONS},
    {"gnark-srs", read_sections, HAS_POINTS | HAS_SECTIONS},
    {"blob", read_blob, HAS_SCALARS},
    {"eip2537-call", read_call_data, HAS_BOTH},
    {"arkworks-vec", read_arkworks_vector, HAS_BOTH},
    {"arkworks-vec-compressed", read_compressed_arkworks_vector, HAS_BOTH},
    {"snarkvm-vec", read_snarkvm_vector, HAS_BOTH},
    {"noir-srs", read_noir_srs, HAS_POINTS},
    {"text", read_text, HAS_BOTH},
    {"hex", read_hex_text, HAS_BOTH},
    {"decimal", read_decimal_text, HAS_BOTH},
    {"json", read_text, HAS_BOTH},
};

static bool read_array(struct items *items, struct failure *failure) {
    return items_use_preset(items, items->format, failure) &&
           items_take_all(items, items->file->bytes, items->file->size, failure);
}

static bool read_hex_array(struct items *items, struct failure *failure) {
    const struct file *bytes = &items->text.file;
    return items_use_preset(items, items->format + strlen(HEX_PREFIX), failure) &&
           hex_decode(items->file, &items->text, failure) &&
           items_take_all(items, bytes->bytes, bytes->size, failure);
}

bool format_name(uint32_t index, char name[FORMAT_NAME_BYTES]) {
    uint32_t presets = 0;
    while (wmsm_encoding_name(presets)) presets++;
    const char *prefix = "", *base;
    if (index < COUNT_OF(layouts)) {
        base = layouts[index].name;
    } else if (index - COUNT_OF(layouts) < presets) {
        base = wmsm_encoding_name(index - (uint32_t)COUNT_OF(layouts));
    } else {
        prefix = HEX_PREFIX;
        base = wmsm_encoding_name(index - (uint32_t)COUNT_OF(layouts) - presets);
    }
    return base && snprintf(name, FORMAT_NAME_BYTES, "%s%s", prefix, base) > 0;
}

static bool find_format(const struct items *items, struct format *format, struct failure *failure) {
    const char *name = items->format;
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        *format = layouts[i];
        if (strcmp(name, format->name) == 0) return true;
    }
    bool hex = strncmp(name, HEX_PREFIX, strlen(HEX_PREFIX)) == 0;
    *format = (struct format){name, hex ? read_hex_array : read_array, HAS_BOTH};
    for (uint32_t i = 0; wmsm_encoding_name(i); i++)
        if (strcmp(name + (hex ? strlen(HEX_PREFIX) : 0), wmsm_encoding_name(i)) == 0) return true;

    failure_set(failure, STATUS_INPUT, "--%s: '%s' is not one of", items->option, name);
    for (uint32_t i = 0; wmsm_encoding_name(i); i++)
        failure_append(failure, " %s,", wmsm_encoding_name(i));
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        if (layouts[i].traits & 1U << items->kind) failure_append(failure, " %s,", layouts[i].name);
    failure_append(failure, " " HEX_PREFIX "PRESET");
    return false;
}

/* Any 32 bytes are a valid scalar, so a file that is plainly something else must not fall back to
 * "le": the sum would be wrong, and nothing would say so. */
static bool choose_format(struct items *items, struct failure *failure) {
    const struct file *file = items->file;
    struct recognition found = recognise(file);
    /* A file of scalars can resemble a setup without a magic only by chance. */
    if (found.format > WMSM_FORMAT_WTNS && items->kind == SCALARS && !looks_like_text(file))
        found = (struct recognition){0};
    items->format = wmsm_format_name(found.format);
    if (items->format) return true;
    if (*found.description) return fail_input(failure, "%s: is %s", file->name, found.description);
    if (looks_like_text(file))
        return fail_input(failure,
                          "%s: looks like text, not raw bytes; give --%s (le, if it is raw)",
                          file->name, items->option);
    items->format = "le";
    return true;
}

static bool read_format(struct items *items, struct failure *failure) {
    const char *name = items->file->name;
    struct format format;
    if (!find_format(items, &format, failure)) return false;
    if (!(format.traits & 1U << items->kind))
        return fail_input(failure, "%s: the format %s holds no %ss", name, format.name,
                          kind_name(items->kind));
    if (!(format.traits & HAS_SECTIONS)) {
        if (items->section)
            return fail_input(failure,
                              "%s: is read as %s, which has no sections; --section is for keys and "
                              "setups, which `wmsm inspect` recognises",
                              name, format.name);
        if (items->curve == NO_CURVE)
            return fail_input(failure, "%s: the format %s names no curve, so --curve is required",
                              name, format.name);
    }
    return format.read(items, failure);
}

bool items_try(const struct item_selection *selection, struct items *items,
               struct failure *failure) {
    *items = (struct items){selection->file,
                            selection->kind,
                            selection->format,
                            selection->section,
                            .option = selection->option,
                            .curve = selection->curve,
                            .may_have_trailer = selection->may_have_trailer};
    if (!items->option) items->option = items->kind == POINTS ? "points-format" : "scalars-format";
    if (!items->format) return choose_format(items, failure) && read_format(items, failure);
    if (strcmp(items->format, "snarkjs") == 0) { /* the bare preset, or any of snarkjs's files */
        wmsm_format format = recognise(items->file).format;
        if (format && format <= WMSM_FORMAT_WTNS) items->format = wmsm_format_name(format);
    }
    return read_format(items, failure);
}

bool items_read(const struct item_selection *selection, struct items *items,
                struct failure *failure) {
    if (!items_try(selection, items, failure)) {
        if (selection->format) explain_foreign_file(items->file, failure);
        return false;
    }
    if (items->has_heading && !items->has_columns)
        warn("%s: line %" PRIu64 " is taken as a heading, and passed over", items->file->name,
             lines_number_of(&items->text.file, 0));
    return true;
}
