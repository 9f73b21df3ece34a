/* The benchmark's JSON as Markdown. */
#include "bench/bench.h"

#include "base/output.h"

#include <string.h>

static void start_row(json_t *table, const json_t *row) {
    table_row(table);
    table_cell(table, "%s", text_at(row, "curve"));
    table_cell(table, "%.0f", number_at(row, "log_n"));
    table_cell(table, "%s", text_at(row, "scalars"));
}

static void ms_cell(json_t *table, double ms) { table_cell(table, ms < 10 ? "%.3f" : "%.1f", ms); }

static void verified_cell(json_t *table, const json_t *row) {
    table_cell(table, json_is_true(json_object_get(row, "verified")) ? "yes" : "NO");
}

void print_timings(const json_t *rows) {
    bool variants = json_object_get(json_array_get(rows, 0), "variant") != NULL;
    bool stages = json_object_get(json_array_get(rows, 0), "stages_ms") != NULL;
    json_t *table = table_create("curve|log n|scalars");
    if (variants) table_cell(table, "variant");
    static const char *const headings[] = {"ran", "load", "first", "median", "min", NULL};
    for (size_t i = 0; headings[i]; i++) table_cell(table, "%s", headings[i]);
    for (uint32_t stage = 0; stages && stage_name(stage); stage++)
        table_cell(table, "%s", stage_name(stage));
    table_cell(table, "GPU MiB");
    table_cell(table, "verified");

    size_t index;
    const json_t *row;
    json_array_foreach(rows, index, row) {
        start_row(table, row);
        if (variants) table_cell(table, "%s", text_at(row, "variant"));
        json_t *summary = report_summary(row);
        table_cell(table, "%s", json_string_value(summary));
        json_decref(summary);
        ms_cell(table, number_at(row, "load_ms"));
        ms_cell(table, number_at(row, "first_ms"));
        ms_cell(table, number_at(row, "median_ms"));
        ms_cell(table, number_at(row, "min_ms"));
        for (uint32_t stage = 0; stages && stage_name(stage); stage++)
            ms_cell(table, number_at(json_object_get(row, "stages_ms"), stage_name(stage)));
        table_cell(table, "%.1f", mebibytes(number_at(row, "gpu_bytes")));
        verified_cell(table, row);
    }
    table_print(table);
}

void print_first_runs(const json_t *rows) {
    size_t runs = json_array_size(json_object_get(json_array_get(rows, 0), "runs_ms"));
    json_t *table = table_create("curve|log n|scalars|load|1st run");
    for (size_t run = 1; run <= runs; run++) table_cell(table, "run %zu", run);
    table_cell(table, "average with 1st");
    table_cell(table, "average without");
    table_cell(table, "verified");

    size_t index;
    const json_t *row;
    json_array_foreach(rows, index, row) {
        start_row(table, row);
        ms_cell(table, number_at(row, "load_ms"));
        ms_cell(table, number_at(row, "first_ms"));
        for (size_t run = 0; run < runs; run++)
            ms_cell(table, json_real_value(json_array_get(json_object_get(row, "runs_ms"), run)));
        ms_cell(table, number_at(row, "mean_with_first_ms"));
        ms_cell(table, number_at(row, "mean_ms"));
        verified_cell(table, row);
    }
    table_print(table);
}

/* The row of variant `name` among those that follow the baseline's row, number `first`. */
static const json_t *find_rival(const json_t *rows, size_t first, const char *name) {
    const char *baseline = text_at(json_array_get(rows, first), "variant");
    for (size_t i = first + 1; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (!json_object_get(row, "speedup") || strcmp(text_at(row, "variant"), baseline) == 0)
            break;
        if (strcmp(text_at(row, "variant"), name) == 0) return row;
    }
    return NULL;
}

void print_speedups(const json_t *rows) {
    json_t *rivals = json_object(); /* a set that keeps its order */
    const char *baseline = NULL, *name;
    size_t index;
    const json_t *row, *unused;
    json_array_foreach(rows, index, row) {
        if (!json_object_get(row, "speedup")) continue;
        name = text_at(row, "variant");
        if (!baseline) baseline = name;
        if (strcmp(name, baseline) != 0) json_object_set_new(rivals, name, json_null());
    }
    if (!baseline || json_object_size(rivals) == 0) {
        json_decref(rivals);
        return;
    }

    json_t *table = table_create("curve|log n|scalars");
    table_cell(table, "%s (ms)", baseline);
    json_object_foreach(rivals, name, unused) table_cell(table, "%s", name);
    json_array_foreach(rows, index, row) {
        if (strcmp(text_at(row, "variant"), baseline) != 0) continue;
        start_row(table, row);
        table_cell(table, "%.3f (%.3f)", number_at(row, "min_ms"), number_at(row, "median_ms"));
        json_object_foreach(rivals, name, unused) {
            const json_t *rival = find_rival(rows, index, name);
            if (rival) {
                table_cell(table, "%.2fx (%.2fx)", number_at(rival, "speedup"),
                           number_at(rival, "median_speedup"));
            } else {
                table_cell(table, "-");
            }
        }
    }
    printf("\nSpeed-up over %s, by the minimum (and by the median):\n\n", baseline);
    table_print(table);
    json_decref(rivals);
}

void print_soak(const json_t *result) {
    printf("%.0f jobs, %.0f of them on the GPU (%s): %.0f wrong sums, %.0f fallbacks.\n\n",
           number_at(result, "jobs"), number_at(result, "gpu_jobs"),
           *text_at(result, "adapter") ? text_at(result, "adapter") : "none",
           number_at(result, "wrong"), number_at(result, "fell_back"));
    json_t *table = table_create("jobs|seconds|wrong sums|peak host MiB|peak GPU MiB");
    size_t index;
    const json_t *sample;
    json_array_foreach(json_object_get(result, "samples"), index, sample) {
        table_row(table);
        table_cell(table, "%.0f", number_at(sample, "jobs"));
        table_cell(table, "%.1f", number_at(sample, "seconds"));
        table_cell(table, "%.0f", number_at(sample, "wrong"));
        table_cell(table, "%.1f", mebibytes(number_at(sample, "host_bytes")));
        table_cell(table, "%.1f", mebibytes(number_at(sample, "gpu_bytes")));
    }
    table_print(table);
}
