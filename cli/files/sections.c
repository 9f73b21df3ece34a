#include "files/sections.h"

#include "base/curves.h"
#include "base/system.h"
#include "files/json.h"
#include "files/lists.h"
#include "files/readers.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

/* Enough of a text file to show what it is. */
#define SNIFFED_BYTES 4096

static wmsm_status describe(const struct file *file, wmsm_format format, wmsm_curve curve,
                            wmsm_file **parsed, wmsm_file_info *info, wmsm_error *error) {
    wmsm_source source = file_source(file);
    *info = WMSM_INIT(wmsm_file_info);
    wmsm_status status = wmsm_file_open(&source, format, curve, parsed, error);
    return status == WMSM_OK ? wmsm_file_describe(*parsed, info, error) : status;
}

static struct recognition ask_library(const struct file *file) {
    struct recognition found = {0};
    wmsm_file *parsed;
    wmsm_file_info info;
    describe(file, WMSM_FORMAT_UNKNOWN, NO_CURVE, &parsed, &info, NULL);
    found.format = info.format;
    if (!found.format) memcpy(found.description, info.description, sizeof found.description);
    wmsm_file_destroy(parsed);
    return found;
}

/* The library reads the KZG setup only as UTF-8 lines. */
static bool is_other_kzg_setup(const struct file *file) {
    struct file start = *file;
    if (start.size > SNIFFED_BYTES) start.size = SNIFFED_BYTES;
    struct decoded_text text;
    struct failure ignored = {0};
    text_decode(&start, &text, &ignored);
    char head[SNIFFED_BYTES];
    (void)snprintf(head, sizeof head, "%.*s", (int)text.file.size, (const char *)text.file.bytes);
    bool found = is_json(&text.file) ? strstr(head, "\"g1_") || strstr(head, "\"g2_monomial\"") ||
                                           strstr(head, "\"setup_G")
                                     : ask_library(&text.file).format == WMSM_FORMAT_KZG_SETUP;
    text_release(&text);
    return found;
}

struct recognition recognise(const struct file *file) {
    struct recognition found = ask_library(file);
    if (!found.format && !*found.description && looks_like_text(file) && is_other_kzg_setup(file))
        found.format = WMSM_FORMAT_KZG_SETUP;
    return found;
}

void explain_foreign_file(const struct file *file, struct failure *failure) {
    struct recognition found = ask_library(file);
    if (!*found.description) return;
    *failure = (struct failure){0};
    failure_set(failure, STATUS_INPUT, "%s: is %s", file->name, found.description);
}

bool sections_open(struct items *items, wmsm_format format, wmsm_file_info *info,
                   struct failure *failure) {
    const struct file *file = items->file;
    if (format == WMSM_FORMAT_KZG_SETUP) {
        if (!text_open(file, &items->text, failure)) return false;
        file = &items->text.file;
    }
    wmsm_error error;
    wmsm_status status = describe(file, format, items->curve, &items->parsed, info, &error);
    return succeeded_with(file->name, status, &error, failure);
}

/* Each producer has its own names for the two bases of G1. Any of them will do. */
static bool is_named(const wmsm_section *section, const char *name) {
    static const char *const synonyms[][4] = {{"monomial", "g1_monomial", "g", "g1"},
                                              {"lagrange", "g1_lagrange", "g_lagrange", ""},
                                              {"g2", "g2_monomial", "", ""}};
    for (size_t row = 0; row < COUNT_OF(synonyms) && *name; row++) {
        bool has_own = false, has_given = false;
        for (size_t i = 0; i < COUNT_OF(synonyms[row]); i++) {
            has_own |= strcmp(synonyms[row][i], section->name) == 0;
            has_given |= strcasecmp(synonyms[row][i], name) == 0;
        }
        if (has_own && has_given) return true;
    }
    char id[12];
    (void)snprintf(id, sizeof id, "%u", section->id);
    return strcasecmp(name, section->name) == 0 || (section->id && strcmp(name, id) == 0);
}

/* With no --section, a G2 curve picks the first section on G2. */
static bool is_chosen(const wmsm_section *section, uint32_t sections, const struct items *items) {
    if (items->section) return is_named(section, items->section);
    if (sections > 1 && items->curve != NO_CURVE && curve_info(items->curve)->degree == 2)
        return curve_info(section->curve)->degree == 2;
    return section->is_default;
}

static bool choose_section(const struct items *items, uint32_t sections, wmsm_section *section,
                           struct failure *failure) {
    *section = WMSM_INIT(wmsm_section);
    for (uint32_t i = 0; wmsm_file_section(items->parsed, i, section, NULL) == WMSM_OK; i++)
        if (is_chosen(section, sections, items)) return true;
    failure_set(failure, STATUS_INPUT, "%s: ", items->file->name);
    if (items->section) failure_append(failure, "has no section %s; ", items->section);
    failure_append(failure, "--section must name one of");
    for (uint32_t i = 0; wmsm_file_section(items->parsed, i, section, NULL) == WMSM_OK; i++)
        failure_append(failure, "%s %s", i ? "," : "", section->name);
    return false;
}

/* A KZG setup has two lines of counts, and then lagrange, g2 and monomial. */
static uint64_t first_line_of(const struct items *items, const wmsm_section *chosen) {
    wmsm_section section = WMSM_INIT(wmsm_section);
    uint64_t line = 2;
    for (uint32_t i = 0; wmsm_file_section(items->parsed, i, &section, NULL) == WMSM_OK; i++)
        if ((const uint8_t *)section.bytes < (const uint8_t *)chosen->bytes) line += section.count;
    return line;
}

bool read_sections(struct items *items, struct failure *failure) {
    wmsm_format format = WMSM_FORMAT_ZKEY;
    while (strcmp(wmsm_format_name(format), items->format) != 0) format++;
    wmsm_file_info info;
    wmsm_section section;
    if (!sections_open(items, format, &info, failure) ||
        !choose_section(items, info.section_count, &section, failure))
        return false;

    const char *name = items->file->name, *own_curve = curve_name(section.curve);
    if (items->curve == NO_CURVE) items->curve = section.curve;
    if (items->kind == POINTS && items->curve != section.curve)
        return fail_input(failure, "%s: section %s is on %s, not %s; give --curve %s", name,
                          section.name, own_curve, curve_name(items->curve), own_curve);
    if (memcmp(curve_info(items->curve)->order, curve_info(section.curve)->order, SCALAR_BYTES) !=
        0)
        return fail_input(failure, "%s: holds scalars of %s, not of %s", name, own_curve,
                          curve_name(items->curve));

    memcpy(items->section_name, section.name, sizeof section.name);
    if (items->kind == POINTS) items->section = items->section_name;
    items->bytes = section.bytes;
    items->count = section.count;
    items->first_signal = section.first_signal;
    items->bit_reversed = section.bit_reversed;
    items->lined = format == WMSM_FORMAT_KZG_SETUP;
    if (items->lined) items->first_line = first_line_of(items, &section);
    return items_use_preset(items, section.preset, failure);
}
