#include "bench/bench.h"

#include <stdlib.h>

static int compare_doubles(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double median(double *values, uint32_t count) {
    qsort(values, count, sizeof *values, compare_doubles);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

const char *stage_name(uint32_t stage) {
    static const char *const names[] = {"staging", "upload", "sort",   "accumulate",
                                        "merge",   "reduce", "finish", NULL};
    return names[stage];
}

uint64_t bench_largest_size(const struct bench *bench) {
    uint32_t largest = 0;
    for (uint32_t i = 0; i < bench->log_sizes.count; i++)
        if (bench->log_sizes.items[i] > largest) largest = bench->log_sizes.items[i];
    return (uint64_t)1 << largest;
}

wmsm_bases *bench_load(const struct bench *bench, wmsm_context *context,
                       const struct engine *engine, struct span span, const uint8_t *points,
                       struct failure *failure) {
    wmsm_points load = WMSM_INIT(wmsm_points);
    load.curve = span.curve;
    load.count = span.count;
    load.check = bench->check;
    load.in_subgroup = bench->in_subgroup;
    load.precompute = engine->precompute;
    load.bytes = points;
    load.tuning = &engine->tuning;
    wmsm_bases *bases;
    wmsm_error error;
    return succeeded(wmsm_bases_load(context, &load, &bases, &error), &error, failure) ? bases
                                                                                       : NULL;
}
