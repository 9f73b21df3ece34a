#include "commands/commands.h"

#include "base/curves.h"
#include "base/output.h"
#include "files/container.h"
#include "files/guess.h"
#include "files/snarkjs.h"

#include <string.h>

static const struct option_group options = {
    "Inspection:",
    (const struct option[]){
        {"curve", "NAMES", "the curves to try on a file with no magic (default: all)"},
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

static const char *list_container(const struct file *file, json_t *entries,
                                  struct failure *failure) {
    struct catalog catalog;
    if (!catalog_read(file, &catalog, failure)) return NULL;
    for (uint32_t i = 0; i < catalog.count; i++) {
        const struct part *part = &catalog.parts[i];
        add_entry(entries, catalog.kind, container_magic(file),
                  catalog.kind == POINTS ? part->name : NULL, part->curve, part->count);
    }
    return catalog.title;
}

static bool list_kzg_setup(const struct file *file, json_t *entries) {
    static const char *const sections[] = {"lagrange", "monomial", "g2", NULL};
    for (size_t i = 0; sections[i]; i++) {
        struct failure ignored = {0};
        struct items items;
        if (items_read(&(struct selection){file, POINTS, "kzg-setup", sections[i], NO_CURVE},
                       &items, &ignored))
            add_entry(entries, POINTS, items.format, items.section, items.curve, items.count);
        items_release(&items);
    }
    return json_array_size(entries) > 0;
}

static void list_fits(const struct file *file, enum kind kind, wmsm_curve curve, json_t *entries) {
    struct fit fit;
    for (uint32_t index = 0; guess_next(file, kind, curve, &index, &fit);) {
        bool own_curve = kind == POINTS || strcmp(fit.format, "blob") == 0;
        add_entry(entries, kind, fit.format, NULL, own_curve ? curve : NO_CURVE, fit.count);
        if (strcmp(fit.format, "text") == 0) break; /* its base is in no doubt */
    }
}

/* The kind of file, or NULL if only its content could be tried. */
static const char *list_contents(const struct file *file, const struct list *curves,
                                 json_t *entries, struct failure *failure) {
    if (container_magic(file)) return list_container(file, entries, failure);
    if (list_kzg_setup(file, entries)) return "KZG setup";
    for (uint32_t i = 0; i < curves->count; i++)
        list_fits(file, POINTS, (wmsm_curve)curves->items[i], entries);
    if (json_array_size(entries) > 0) return NULL;

    list_fits(file, SCALARS, WMSM_BLS12_381, entries);
    struct items raw;
    struct failure ignored = {0};
    if (file->size > 0 &&
        items_read(&(struct selection){file, SCALARS, NULL, NULL, WMSM_BN254}, &raw, &ignored))
        add_entry(entries, SCALARS, raw.format, NULL, NO_CURVE, raw.count);
    if (json_array_size(entries) == 0)
        failure_set(failure, STATUS_INPUT, "%s: its %zu bytes fit no format of points or scalars",
                    file->name, file->size);
    return NULL;
}

static void print_contents(const struct file *file, const json_t *result) {
    const char *kind = text_at(result, "kind");
    printf("%s: %s, %zu bytes%s\n\n", file->name, *kind ? kind : "no magic", file->size,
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
    const char *kind = list_contents(&file, &curves, entries, failure);
    json_t *result = json_pack("{so sI so}", "kind", text_or_null(kind), //
                               "bytes", (json_int_t)file.size, "contents", entries);
    if (!failed(failure) && option_given(arguments, "json")) {
        print_json(result);
    } else if (!failed(failure)) {
        print_contents(&file, result);
    }
    json_decref(result);
    file_unmap(&file);
}

const struct command inspect_command = {
    .name = "inspect",
    .summary = "say what a file holds, and in which format",
    .synopsis = "FILE [OPTION...]",
    .operands = {"file"},
    .groups = {&options},
    .examples = "  wmsm inspect key.zkey\n"
                "  wmsm inspect bn254_g1.dat --json\n",
    .run = run,
};
