/* The quotient of a made-up circuit, compared with the CPU's. */
#include "groth16/gpu/selftest.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "groth16/cpu.h"
#include "groth16/gpu/kernels.h"
#include "groth16/gpu/quotient.h"
#include "ntt/gpu/selftest.h"
#include "ntt/kernels/kernels.h"

enum { LOG_DOMAIN = 9, ROWS = 2 << LOG_DOMAIN, LOG_SIGNALS = 10, LOG_COEFFICIENTS = 4 };
enum { MOST_TERMS = 12 * ROWS };

/* First with all values in one segment, and then with a segment for each third of them and the
 * signals in two. The second also has the products in place, as a key of arkworks does. */
static const struct quotient_trial {
    uint64_t segment_items;
    bool h_is_monomial;
} trials[] = {{4 << LOG_DOMAIN, true}, {1 << LOG_DOMAIN, false}};

struct quotient_test {
    struct task task;
    struct gpu *gpu;
    wmsm_field layout;
    size_t passed;
    struct task *running;
    struct proving_key key;
    struct quotient_plan plan;
    struct gpu_matrix matrix;
    struct proof_vectors vectors;
    struct scalar_source witness;

    uint32_t starts[ROWS + 1];
    struct matrix_term terms[MOST_TERMS];
    uint64_t coefficients[1 << LOG_COEFFICIENTS][SCALAR_WORDS];
    uint64_t signals[1 << LOG_SIGNALS][SCALAR_WORDS];
    uint64_t expected[3][1 << LOG_DOMAIN][SCALAR_WORDS], got[1 << LOG_DOMAIN][SCALAR_WORDS];
};

/* Each class of row fills several workgroups in each matrix, and some rows are empty. */
static uint32_t row_length(uint32_t row) {
    if (row % 171 == 170) return 260 + row / 16;
    return row % 13 == 12 ? 9 + row % 61 : row % 7;
}

static void make_circuit(struct quotient_test *test, const struct field *field) {
    const field_element arbitrary = field_from_integer(field, 0x9E3779B97F4A7C15);
    const field_element largest = field_negative(field, (field_element){{1}});
    powers_write(field, arbitrary, arbitrary, LOG_COEFFICIENTS, false, test->coefficients);
    powers_write(field, largest, arbitrary, LOG_SIGNALS, false, test->signals);
    uint32_t count = 0, random = 1;
    for (uint32_t row = 0; row < ROWS; row++) {
        for (uint32_t i = 0; i < row_length(row); i++) {
            random = random * 1664525 + 1013904223;
            test->terms[count++] = (struct matrix_term){
                random >> (32 - LOG_SIGNALS), random >> 8 & ((1 << LOG_COEFFICIENTS) - 1)};
        }
        test->starts[row + 1] = count;
    }
    test->key = (struct proving_key){
        .field = field,
        .signal_count = 1 << LOG_SIGNALS,
        .domain = 1 << LOG_DOMAIN,
        .log_domain = LOG_DOMAIN,
        .root = snarkjs_root(field, LOG_DOMAIN),
        .shift = snarkjs_root(field, LOG_DOMAIN + 1),
        .matrix = {ROWS, count, 1 << LOG_COEFFICIENTS, test->starts, test->terms,
                   *test->coefficients},
    };
    test->witness =
        (struct scalar_source){.order = &field->constants()->p,
                               .layout = {.bytes = SCALAR_BYTES, .stride = SCALAR_BYTES},
                               .bytes = (const uint8_t *)test->signals};
}

static wmsm_status run_trial(struct quotient_test *test, wmsm_error *error) {
    const struct quotient_trial *trial = &trials[test->passed];
    struct gpu *gpu = test->gpu;
    if (!test->matrix.blocks) {
        if (!test->running) {
            struct task *started = NULL;
            TRY(gpu_matrix_start(gpu, &test->key.matrix, trial->segment_items, &test->matrix,
                                 &started, error));
            test->running = started;
        }
        TRY(task_advance(&test->running, error));
        test->key.h_is_monomial = trial->h_is_monomial;
        TRY(quotient_plan_make(gpu, &test->key, test->layout, &test->plan, error));
        TRY(proof_vectors_create(gpu, &test->key, trial->segment_items, &test->vectors, error));
        const struct quotient_work work = {&test->plan, &test->matrix, &test->witness,
                                           &test->vectors, test->got};
        struct task *started = NULL;
        TRY(quotient_start(gpu, &work, &started, error));
        test->running = started;
    }
    TRY(task_advance(&test->running, error));
    proof_vectors_return(&test->vectors);
    gpu_matrix_release(&test->matrix);
    return WMSM_OK;
}

static wmsm_status step(struct task *task, wmsm_error *error) {
    struct quotient_test *test = (struct quotient_test *)task;
    for (; test->passed < COUNT_OF(trials); test->passed++) {
        TRY(run_trial(test, error));
        cpu_rows(NULL, &test->key, *test->signals, 0, test->key.domain, *test->expected[0],
                 *test->expected[1], *test->expected[2]);
        TRY(cpu_quotient(NULL, &test->key, *test->expected[0], NULL, error));
        if (memcmp(test->got, test->expected[0], sizeof test->got) != 0)
            return fail(error, WMSM_ERROR_DEVICE, "the quotient of run %zu was wrong",
                        test->passed + 1);
    }
    return WMSM_OK;
}

static void destroy(struct task *task) {
    struct quotient_test *test = (struct quotient_test *)task;
    task_drop(&test->running);
    proof_vectors_return(&test->vectors);
    gpu_matrix_release(&test->matrix);
    free(test);
}

static wmsm_status start(struct gpu *gpu, const struct selftest *selftest, struct task **task,
                         wmsm_error *error) {
    struct quotient_test *test = calloc(1, sizeof *test);
    if (!test) return fail_memory(error);
    test->task = (struct task){.step = step, .destroy = destroy};
    test->gpu = gpu;
    test->layout = selftest->set.layout;
    make_circuit(test, selftest->set.subject);
    *task = &test->task;
    return WMSM_OK;
}

static struct kernel_set kernel_set_of(const struct field *field, wmsm_field layout) {
    return (struct kernel_set){.operation = "groth16", .subject = field, .layout = layout};
}

wmsm_status quotient_require(struct gpu *gpu, const struct field *field, wmsm_field layout,
                             struct task **running, wmsm_error *error) {
    /* If the transforms have passed and a test is under way, it is the quotient's, not theirs. */
    const struct kernel_set transforms = ntt_kernel_set(field, layout);
    const struct verdict *verdict = verdicts_find(gpu->verdicts, &transforms);
    if (!*running || !verdict || verdict->failure.status != WMSM_OK)
        TRY(ntt_require(gpu, field, layout, running, error));
    const struct selftest test = {.set = kernel_set_of(field, layout),
                                  .method = "constraints",
                                  .subject_name = field->name,
                                  .start = start};
    return selftest_require(gpu, &test, running, error);
}

const char *quotient_refusal(const struct gpu *gpu, const struct field *field, wmsm_field layout) {
    const struct kernel_set transforms = ntt_kernel_set(field, layout);
    const struct kernel_set own = kernel_set_of(field, layout);
    const char *refusal = verdicts_refusal(gpu->verdicts, &transforms);
    return refusal ? refusal : verdicts_refusal(gpu->verdicts, &own);
}

enum { ALL_KERNELS = NTT_KERNELS + PROVER_KERNELS };

static void list_shaders(const struct gpu *gpu, const struct field *field, wmsm_field layout,
                         struct shader shaders[ALL_KERNELS]) {
    ntt_shaders(gpu_limits(gpu), field, layout, shaders);
    prover_shaders(gpu_limits(gpu), field, layout, shaders + NTT_KERNELS);
}

void quotient_precompile(struct gpu *gpu, const struct field *field, wmsm_field layout) {
    struct shader shaders[ALL_KERNELS];
    list_shaders(gpu, field, layout, shaders);
    (void)pipelines_get(&gpu->pipelines, shaders, ALL_KERNELS, NULL, NULL);
}

enum compile_state quotient_compile_state(struct gpu *gpu, const struct field *field,
                                          wmsm_field layout) {
    struct shader shaders[ALL_KERNELS];
    list_shaders(gpu, field, layout, shaders);
    return pipelines_state(&gpu->pipelines, shaders, ALL_KERNELS);
}
