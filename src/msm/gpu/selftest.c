#include "msm/gpu/selftest.h"

#include <stdlib.h>

#include "base/error.h"
#include "gpu/selftest.h"

/* Some drivers are right in their first run and wrong in every later one. */
enum { ROUNDS = 2 };

enum round_phase { LOADING, SUMMING, REFUSING };

struct variant_test {
    struct task task;
    struct gpu *gpu;
    loader_set loaders;
    unsigned rounds_passed;
    enum round_phase phase;
    struct task *inner;
    struct gpu_bases resident;
    struct gpu_sums sums;
    struct known_answer answer;
};

static wmsm_status load(struct variant_test *test, const struct gpu_load *points,
                        wmsm_error *error) {
    if (!test->inner) TRY(gpu_load_start(test->gpu, points, &test->resident, &test->inner, error));
    return task_advance(&test->inner, error);
}

static wmsm_status check_sums(struct variant_test *test, wmsm_error *error) {
    struct known_answer *answer = &test->answer;
    answer->msm.resident = test->resident;
    test->sums.points = answer->sums;
    if (!test->inner) TRY(gpu_msm_start(test->gpu, &answer->msm, &test->sums, &test->inner, error));
    TRY(task_advance(&test->inner, error));
    gpu_bases_release(&test->resident);
    if (known_answer_matches(answer)) return WMSM_OK;
    return fail(error, WMSM_ERROR_DEVICE, "the sum of run %u was wrong", test->rounds_passed + 1);
}

static wmsm_status check_refusal(struct variant_test *test, wmsm_error *error) {
    const wmsm_status status = load(test, &test->answer.outsider, error);
    if (status == WMSM_OK)
        return fail(error, WMSM_ERROR_DEVICE, "a point outside the subgroup was let in");
    return status == WMSM_ERROR_POINT ? WMSM_OK : status;
}

static wmsm_status step(struct task *task, wmsm_error *error) {
    struct variant_test *test = (struct variant_test *)task;
    for (; test->rounds_passed < ROUNDS; test->rounds_passed++) {
        if (test->phase == LOADING) {
            const bool first = test->rounds_passed == 0;
            known_answer_pose(&test->answer, first);
            /* The second round streams its bases, unless it has loading kernels to test. */
            if (first || test->loaders) TRY(load(test, &test->answer.load, error));
            test->phase = SUMMING;
        }
        if (test->phase == SUMMING) {
            TRY(check_sums(test, error));
            test->phase = REFUSING;
        }
        if (test->loaders & LOADER_SUBGROUP) TRY(check_refusal(test, error));
        test->phase = LOADING;
    }
    return WMSM_OK;
}

static void destroy(struct task *task) {
    struct variant_test *test = (struct variant_test *)task;
    task_drop(&test->inner);
    gpu_bases_release(&test->resident);
    free(test);
}

static wmsm_status start(struct gpu *gpu, const struct selftest *selftest, struct task **task,
                         wmsm_error *error) {
    const struct variant *variant = selftest->argument;
    variant_precompile(gpu, variant);
    struct variant_test *test = calloc(1, sizeof *test);
    if (!test) return fail_memory(error);
    test->task = (struct task){.step = step, .destroy = destroy};
    test->gpu = gpu;
    test->loaders = selftest->extras;
    const wmsm_status status = known_answer_init(&test->answer, variant, test->loaders, error);
    if (status == WMSM_OK)
        *task = &test->task;
    else
        destroy(&test->task);
    return status;
}

struct kernel_set variant_kernel_set(const struct variant *variant) {
    return (struct kernel_set){
        .operation = "msm",
        .subject = variant->group,
        .layout = variant->field,
        .options = {variant->accumulator, variant->coop_g, variant->stream_s, variant->unrolled},
    };
}

wmsm_status variant_require(struct gpu *gpu, const struct variant *variant, loader_set loaders,
                            struct task **running, wmsm_error *error) {
    const struct selftest test = {
        .set = variant_kernel_set(variant),
        .extras = loaders,
        .method = wmsm_accumulator_name(variant->accumulator),
        .subject_name = variant->group->name,
        .start = start,
        .argument = variant,
    };
    return selftest_require(gpu, &test, running, error);
}

const char *variant_refusal(const struct gpu *gpu, const struct variant *variant) {
    const struct kernel_set set = variant_kernel_set(variant);
    return verdicts_refusal(gpu->verdicts, &set);
}

static kernel_mask tested_kernels(const struct variant *variant) {
    return kernels_for_sums(variant) | 1U << KERNEL_DECODE;
}

void variant_precompile(struct gpu *gpu, const struct variant *variant) {
    (void)kernels_compile(gpu, variant, tested_kernels(variant), NULL, NULL);
}

enum compile_state variant_compile_state(struct gpu *gpu, const struct variant *variant) {
    return kernels_state(gpu, variant, tested_kernels(variant));
}
