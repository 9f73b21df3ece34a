/* Checked timings over curves, sizes, scalar shapes and variants of the engine. */
#ifndef WMSM_CLI_BENCH_H
#define WMSM_CLI_BENCH_H

#include "bench/workload.h"
#include "engine/engine.h"

struct bench_variant {
    const char *name; /* NULL unless variants are compared */
    struct engine engine;
};

/* The default of `warm_up_ms`: one second on a real GPU, and no warm-up elsewhere. */
#define WARM_UP_AUTO UINT32_MAX

struct bench {
    struct list curves, log_sizes, shapes;
    uint32_t runs; /* warm runs, not counting the first call */
    uint32_t warm_up_ms;
    uint32_t batch;
    uint64_t seed;
    wmsm_check check;
    bool in_subgroup;
    const struct bench_variant *variants; /* the first is the baseline */
    uint32_t variant_count;
    const char *key_path, *witness_path; /* of proofs; NULL for test keys */
};

/* Appends a row for each combination to `rows`. A wrong sum gets a row and fails the run.
 * Ctrl-C stops it between two calls, and leaves the rows that were finished. */
void bench_measure(const struct bench *bench, json_t *rows, struct failure *failure);

/* Runs `jobs` random requests on the first variant, and adds its findings to `result`. */
void bench_soak(const struct bench *bench, uint64_t jobs, json_t *result, struct failure *failure);

/* The same as bench_measure, for transforms on the first variant. A wrong one leaves no row. */
void bench_transforms(const struct bench *bench, json_t *rows, struct failure *failure);

/* For MSMs: `count` of `points` as bases, or NULL. */
wmsm_bases *bench_load(const struct bench *bench, wmsm_context *context,
                       const struct engine *engine, struct span span, const uint8_t *points,
                       struct failure *failure);
uint64_t bench_largest_size(const struct bench *bench);

/* The same as bench_measure, for proofs on the first variant. A wrong one leaves no row. */
void bench_proofs(const struct bench *bench, json_t *rows, struct failure *failure);
void print_proofs(const json_t *rows);

/* Sorts `values`. */
double median(double *values, uint32_t count);

/* The keys of a row's "stages_ms", by wmsm_stage; NULL past the last. */
const char *stage_name(uint32_t stage);

/* The same results as Markdown. */
void print_timings(const json_t *rows);
void print_first_runs(const json_t *rows);
void print_speedups(const json_t *rows);
void print_transforms(const json_t *rows);
void print_soak(const json_t *result);

#endif
