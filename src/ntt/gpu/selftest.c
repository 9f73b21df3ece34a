/* A few short transforms, compared with the CPU's, whose algorithm is another. */
#include "ntt/gpu/selftest.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "ntt/cpu.h"
#include "ntt/gpu/task.h"

enum { MOST_VALUES = 1 << 11 };

struct ntt_trial {
    unsigned log_count, batch, log_segment;
    bool inverse, coset, input_reversed, output_reversed;
};

/* Each dispatch has at least two workgroups. Between them they take every path of both kernels. */
static const struct ntt_trial trials[] = {
    /* The order turned in the first pass, and tables in two parts. */
    {11, 1, 11, .coset = true},
    /* A coset's powers by the reversed index of a line. */
    {11, 1, 11, .coset = true, .input_reversed = true},
    /* In place in each order, and with the most levels, which give the largest magnitudes. */
    {8, 3, 11, .inverse = true, .coset = true, .input_reversed = true},
    {8, 3, 11, .output_reversed = true},
    /* Across segments, after the kernel that reverses; no table before the first pass, and one
       after the last. */
    {11, 1, 10, .inverse = true, .coset = true, .input_reversed = true, .output_reversed = true},
    /* No levels at all, and lanes past the end. */
    {0, 300, 11, .inverse = true},
};

struct ntt_test {
    struct task task;
    struct gpu *gpu;
    const struct field *field;
    wmsm_field layout;
    size_t passed;
    struct task *running;
    struct ntt_work work;
    uint64_t input[MOST_VALUES][SCALAR_WORDS], output[MOST_VALUES][SCALAR_WORDS];
};

/* A primitive one, from the least number that is no square. */
static field_element some_root(const struct field *field, unsigned log_order) {
    const field_element minus_one = field_negative(field, field->constants()->one);
    uint64_t generator = 2;
    while (!field_equal(field_root_of_unity(field, generator, 1), minus_one)) generator++;
    return field_root_of_unity(field, generator, log_order);
}

static wmsm_status start_trial(struct ntt_test *test, wmsm_error *error) {
    const struct ntt_trial *trial = &trials[test->passed];
    const struct field *field = test->field;
    const field_element one = field->constants()->one;
    const field_element arbitrary = field_from_integer(field, 0x9E3779B97F4A7C15 + test->passed);
    const unsigned log_count = trial->log_count;

    /* A run of p - 1 makes the largest sums, and a run of zeros follows it. */
    powers_write(field, arbitrary, arbitrary, log2_up(MOST_VALUES), false, test->input);
    const field_element largest = field_negative(field, (field_element){{1}});
    for (size_t i = 512; i < 1024; i++) memcpy(test->input[i], &largest, SCALAR_BYTES);
    memset(test->input[1024], 0, 64 * sizeof *test->input);

    test->work = (struct ntt_work){
        .transform = transform_of(&(struct ntt){field, log_count, some_root(field, log_count),
                                                trial->coset ? arbitrary : one, trial->inverse,
                                                trial->input_reversed, trial->output_reversed}),
        .layout = test->layout,
        .segment_items = (uint64_t)1 << trial->log_segment,
        .batch = trial->batch,
        .source = scalars_source(test->input),
        .sink = scalars_sink(test->output),
    };
    return ntt_task_start(test->gpu, &test->work, &test->running, error);
}

static wmsm_status check_trial(struct ntt_test *test, wmsm_error *error) {
    const struct ntt_work *work = &test->work;
    const size_t batch = (size_t)work->batch;
    TRY(transform_cpu(&work->transform, test->input, batch, NULL, NULL, error));
    if (memcmp(test->input, test->output, (batch << work->transform.log_count) * SCALAR_BYTES) == 0)
        return WMSM_OK;
    return fail(error, WMSM_ERROR_DEVICE, "a transform of 2^%u values came out wrong",
                work->transform.log_count);
}

static wmsm_status step(struct task *task, wmsm_error *error) {
    struct ntt_test *test = (struct ntt_test *)task;
    for (; test->passed < COUNT_OF(trials); test->passed++) {
        if (!test->running) TRY(start_trial(test, error));
        TRY(task_advance(&test->running, error));
        TRY(check_trial(test, error));
    }
    return WMSM_OK;
}

static void destroy(struct task *task) {
    task_drop(&((struct ntt_test *)task)->running);
    free(task);
}

static wmsm_status start(struct gpu *gpu, const struct selftest *selftest, struct task **task,
                         wmsm_error *error) {
    struct ntt_test *test = calloc(1, sizeof *test);
    if (!test) return fail_memory(error);
    test->task = (struct task){.step = step, .destroy = destroy};
    test->gpu = gpu;
    test->field = selftest->set.subject;
    test->layout = selftest->set.layout;
    *task = &test->task;
    return WMSM_OK;
}

struct kernel_set ntt_kernel_set(const struct field *field, wmsm_field layout) {
    return (struct kernel_set){.operation = "ntt", .subject = field, .layout = layout};
}

wmsm_status ntt_require(struct gpu *gpu, const struct field *field, wmsm_field layout,
                        struct task **running, wmsm_error *error) {
    const struct selftest test = {.set = ntt_kernel_set(field, layout),
                                  .method = "transforms",
                                  .subject_name = field->name,
                                  .start = start};
    return selftest_require(gpu, &test, running, error);
}
