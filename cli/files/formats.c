#include "files/formats.h"

#include "base/curves.h"
#include "base/system.h"
#include "files/container.h"
#include "files/lines.h"
#include "files/readers.h"

#include <stdio.h>
#include <string.h>

#define HEX_PREFIX "hex:"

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
    {"zkey", read_snarkjs, HAS_POINTS | HAS_SECTIONS},
    {"ptau", read_snarkjs, HAS_POINTS | HAS_SECTIONS},
    {"wtns", read_snarkjs, HAS_SCALARS | HAS_SECTIONS},
    {"kzg-setup", read_kzg_setup, HAS_POINTS | HAS_SECTIONS},
    {"blob", read_blob, HAS_SCALARS},
    {"eip2537-call", read_call_data, HAS_BOTH},
    {"arkworks-vec", read_arkworks_vector, HAS_BOTH},
    {"arkworks-vec-compressed", read_compressed_arkworks_vector, HAS_BOTH},
    {"snarkvm-vec", read_snarkvm_vector, HAS_BOTH},
    {"noir-srs", read_noir_srs, HAS_POINTS},
    {"text", read_text, HAS_BOTH},
    {"hex", read_hex_text, HAS_BOTH},
    {"decimal", read_decimal_text, HAS_BOTH},
};

static bool read_array(struct items *items, struct failure *failure) {
    return items_use_preset(items, items->format, failure) &&
           items_take_all(items, items->file->bytes, items->file->size, failure);
}

static bool read_hex_array(struct items *items, struct failure *failure) {
    size_t size;
    return items_use_preset(items, items->format + strlen(HEX_PREFIX), failure) &&
           decode_hex_file(items->file, &items->decoded, &size, failure) &&
           items_take_all(items, items->decoded, size, failure);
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

static bool find_format(const char *name, enum kind kind, struct format *format,
                        struct failure *failure) {
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        *format = layouts[i];
        if (strcmp(name, format->name) == 0) return true;
    }
    bool hex = strncmp(name, HEX_PREFIX, strlen(HEX_PREFIX)) == 0;
    *format = (struct format){name, hex ? read_hex_array : read_array, HAS_BOTH};
    for (uint32_t i = 0; wmsm_encoding_name(i); i++)
        if (strcmp(name + (hex ? strlen(HEX_PREFIX) : 0), wmsm_encoding_name(i)) == 0) return true;

    failure_set(failure, STATUS_INPUT, "--%ss-format: '%s' is not one of", kind_name(kind), name);
    for (uint32_t i = 0; wmsm_encoding_name(i); i++)
        failure_append(failure, " %s,", wmsm_encoding_name(i));
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        if (layouts[i].traits & 1U << kind) failure_append(failure, " %s,", layouts[i].name);
    failure_append(failure, " " HEX_PREFIX "PRESET");
    return false;
}

/* Every 32 bytes are a valid scalar, so text that is read as bytes would give a wrong sum. */
static bool plainly_text(const struct file *file) {
    return starts_with_numbers(file) &&
           (memchr(file->bytes, '\n', file->size) || memchr(file->bytes, '\r', file->size) ||
            (file->size > 2 && memcmp(file->bytes, "0x", 2) == 0) ||
            (is_flat_list(file) && file->bytes[file->size - 1] == ']'));
}

bool items_read(const struct selection *selection, struct items *items, struct failure *failure) {
    const struct file *file = selection->file;
    const char *kind = kind_name(selection->kind), *name = selection->format;
    *items = (struct items){file, selection->kind, .section = selection->section,
                            .curve = selection->curve};

    const char *magic = container_magic(file);
    if (magic && (!name || strcmp(name, "snarkjs") == 0)) name = magic;
    if (!name && plainly_text(file))
        return fail_input(failure, "%s: looks like text, not raw bytes; give --%ss-format",
                          file->name, kind);
    items->format = name ? name : "le";

    struct format format;
    if (!find_format(items->format, items->kind, &format, failure)) return false;
    if (!(format.traits & 1U << items->kind))
        return fail_input(failure, "%s: the format %s holds no %ss", file->name, format.name, kind);
    if (!(format.traits & HAS_SECTIONS)) {
        if (items->section)
            return fail_input(failure, "%s: the format %s has no sections", file->name,
                              format.name);
        if (items->curve == NO_CURVE)
            return fail_input(failure, "%s: the format %s names no curve, so --curve is required",
                              file->name, format.name);
    }
    return format.read(items, failure);
}
