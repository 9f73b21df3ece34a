#include "commands/commands.h"

#include "base/curves.h"
#include "base/output.h"
#include "files/guess.h"
#include "files/sections.h"

#include <string.h>

static const struct option_group options = {
    "Inspection:",
    (const struct option[]){
        {"curve", "NAMES", "the curves to try on a file that is not recognised (default: all)"},
        {"json", NULL, "print JSON"},
        {0}}};

/* One way to use the file. Scalars that name no curve suit any. */
static void add_entry(json_t *entries, enum kind kind, const char *format, const char *section,
                      wmsm_curve curve, uint64_t count) {
    json_array_append_new(entries, json_pack("{ss ss so so sI}",                             //
                                             "holds", kind == POINTS ? "points" : "scalars", //
                                             "format", format,                               //
                                             "section", text_or_null(section),               //
                                             "curve", text_or_null(curve_name(curve)),       //
                                             "count", (json_int_t)count));
}

static void list_sections(const struct items *items, const wmsm_file_info *info, json_t *entries) {
    wmsm_section section = WMSM_INIT(wmsm_section);
    for (uint32_t i = 0; wmsm_file_section(items->parsed, i, &section, NULL) == WMSM_OK; i++)
        add_entry(entries, section.has_scalars ? SCALARS : POINTS, wmsm_format_name(info->format),
                  section.has_scalars ? NULL : section.name, section.curve, section.count);
}

static void list_fits(struct guess *guess, enum kind kind, wmsm_curve curve, json_t *entries) {
    struct fit fit;
    for (uint32_t index = 0; guess_next(guess, kind, curve, &index, &fit);) {
        bool own_curve = kind == POINTS || strcmp(fit.format, "blob") == 0;
        add_entry(entries, kind, fit.format, NULL, own_curve ? curve : NO_CURVE, fit.count);
        if (strcmp(fit.format, "text") == 0) break; /* "hex" or "decimal" would add nothing */
    }
}

/* The last resort. If that fails too, the failure says why. */
static void list_raw_scalars(const struct file *file, json_t *entries, struct failure *failure) {
    struct items items;
    struct failure cause = {0};
    const char *format = looks_like_text(file) ? "text" : NULL;
    if (items_try(&(struct item_selection){file, SCALARS, format, .curve = WMSM_BN254}, &items,
                  &cause) &&
        !format && items.count > 0)
        add_entry(entries, SCALARS, items.format, NULL, NO_CURVE, items.count);
    items_release(&items);
    if (json_array_size(entries) > 0) return;
    failure_set(failure, STATUS_INPUT, "%s: its %zu bytes fit no format of points or scalars",
                file->name, file->size);
    if (format && failed(&cause))
        failure_append(failure, "; as scalars in text, %s", cause.message);
}

static void list_guesses(const struct file *file, const struct list *curves, json_t *entries,
                         struct failure *failure) {
    struct guess guess;
    guess_open(&guess, file);
    for (uint32_t i = 0; i < curves->count; i++)
        list_fits(&guess, POINTS, (wmsm_curve)curves->items[i], entries);
    if (json_array_size(entries) == 0) {
        list_fits(&guess, SCALARS, WMSM_BLS12_381, entries);
        if (json_array_size(entries) == 0 || !looks_like_text(file))
            list_raw_scalars(file, entries, failure);
    }
    guess_close(&guess);
}

/* The description is empty if the file was not recognised, and its content had to be tried. */
static wmsm_file_info list_contents(const struct file *file, const struct list *curves,
                                    json_t *entries, struct failure *failure) {
    struct recognition found = recognise(file);
    wmsm_file_info info = WMSM_INIT(wmsm_file_info);
    if (found.format) {
        struct items items = {.file = file};
        if (sections_open(&items, found.format, &info, failure))
            list_sections(&items, &info, entries);
        items_release(&items);
    } else if (*found.description) {
        failure_set(failure, STATUS_INPUT, "%s: is %s", file->name, found.description);
    } else {
        list_guesses(file, curves, entries, failure);
    }
    return info;
}

static void print_contents(const struct file *file, const json_t *result) {
    const char *kind = text_at(result, "kind");
    printf("%s: %s, %zu bytes%s\n\n", file->name, *kind ? kind : "no known header", file->size,
           *kind ? "" : "; it can be read as");
    json_t *table = table_create("holds|count|curve|format|section");
    size_t index;
    const json_t *entry;
    json_array_foreach(json_object_get(result, "contents"), index, entry) {
        table_row(table);
        table_cell(table, "%s", text_at(entry, "holds"));
        table_cell(table, "%.0f", number_at(entry, "count"));
        table_cell(table, "%s", *text_at(entry, "curve") ? text_at(entry, "curve") : "any");
        table_cell(table, "%s", text_at(entry, "format"));
        table_cell(table, "%s", text_at(entry, "section"));
    }
    table_print(table);
}

static void run(const struct arguments *arguments, struct failure *failure) {
    struct list curves = option_curves(arguments, "all");
    if (!option_given(arguments, "file")) failure_set(failure, STATUS_INPUT, "name a FILE");
    struct file file;
    if (failed(failure) || !file_map(option_text(arguments, "file", ""), &file, failure)) return;

    json_t *entries = json_array();
    wmsm_file_info info = list_contents(&file, &curves, entries, failure);
    json_t *result = json_pack("{so sI so}", "kind", text_or_null(info.description), //
                               "bytes", (json_int_t)file.size, "contents", entries);
    if (!failed(failure) && option_given(arguments, "json")) {
        print_json(result);
    } else if (!failed(failure)) {
        print_contents(&file, result);
    }
    json_decref(result);
    file_unmap(&file);
}

const struct subcommand inspect_command = {
    .name = "inspect",
    .summary = "say what a file holds, and in which format",
    .synopsis = "FILE [OPTION...]",
    .operands = {"file"},
    .groups = {&options},
    .examples = "  wmsm inspect key.zkey\n"
                "  wmsm inspect bn254_g1.dat --json\n",
    .run = run,
};
