/* Transforms of several sizes, in both directions and all orders. */
#include "mutants/jobs.h"

#include <wmsm/ntt.h>

#include "support/random.h"
#include "support/testing.h"

enum { MOST_VALUES = 1 << 17, SCALAR = 32 };

static const struct transform_job {
    const char *name;
    unsigned log_count, batch;
    bool inverse, coset, input_reversed, output_reversed;
} jobs[] = {
    {"many short transforms", 3, 700, false, true, false, false},
    {"transforms of one pass", 7, 33, true, false, false, false},
    {"a transform from reversed order", 12, 1, false, true, true, false},
    {"transforms to reversed order", 13, 2, true, true, false, true},
    {"transforms within reversed order", 10, 5, false, false, true, true},
    {"an inverse transform", 14, 1, true, true, false, false},
    {"a long transform", 17, 1, false, true, false, false},
};

static wmsm_curve chosen;
static uint8_t *values;

static size_t set_up(wmsm_curve curve) {
    struct random random = random_seeded(4);
    chosen = curve;
    values = allocate(MOST_VALUES, SCALAR);
    for (size_t i = 0; i < MOST_VALUES; i++)
        (i % 4 ? random_bytes : random_runs)(&random, values + i * SCALAR, SCALAR);
    return COUNT_OF(jobs);
}

static const char *job_name(size_t job) { return jobs[job].name; }

static wmsm_status run(wmsm_context *context, size_t index, void *output, wmsm_error *error) {
    static const uint8_t shift[SCALAR] = {7};
    const struct transform_job *job = &jobs[index];
    const wmsm_ntt_request request = {
        .size = sizeof request,
        .curve = chosen,
        .count = (uint64_t)1 << job->log_count,
        .batch = job->batch,
        .inverse = job->inverse,
        .input_order = job->input_reversed ? WMSM_ORDER_BIT_REVERSED : WMSM_ORDER_NATURAL,
        .output_order = job->output_reversed ? WMSM_ORDER_BIT_REVERSED : WMSM_ORDER_NATURAL,
        .coset = job->coset ? shift : NULL,
        .input = values,
        .output = output,
    };
    return wmsm_ntt(context, &request, NULL, error);
}

static void tear_down(void) { free(values); }

const struct suite transforms_suite = {
    .name = "transforms",
    .operation = "ntt",
    .kernels = "ntt_pass ntt_reverse",
    .output_bytes = (size_t)MOST_VALUES * SCALAR,
    .set_up = set_up,
    .job_name = job_name,
    .run = run,
    .tear_down = tear_down,
};
