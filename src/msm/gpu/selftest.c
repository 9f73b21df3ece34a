#include "msm/gpu/selftest.h"

#include <stdlib.h>

#include "base/error.h"
#include "gpu/selftest.h"
#include "msm/gpu/bad_points.h"
#include "msm/gpu/to_edwards.h"

/* Every kernel serves several of its jobs, since some drivers are right only in their first. */
struct variant_test {
    struct task task;
    struct gpu *gpu;
    struct variant variant;
    loader_set loaders;
    bool in_edwards_form, only_loaders_are_new;
    unsigned run, flaw; /* the next to pass */
    struct task *loading, *converting, *summing;
    struct gpu_sums sums;
    struct gpu_bases resident, edwards;
    struct known_answer answer;
    struct bad_points bad;
};

static wmsm_status load(struct variant_test *test, const struct gpu_load *points,
                        wmsm_error *error) {
    if (!test->loading) {
        struct task *started = NULL;
        TRY(gpu_load_start(test->gpu, points, &test->resident, &started, error));
        test->loading = started;
    }
    return task_advance(&test->loading, error);
}

static wmsm_status load_known_bases(struct variant_test *test, wmsm_error *error) {
    struct known_answer *answer = &test->answer;
    if (!test->loading)
        TRY(known_answer_init(answer, &test->variant, test->loaders, test->run, error));
    if (answer->resident || test->in_edwards_form) TRY(load(test, &answer->load, error));
    answer->msm.resident = test->resident;
    return WMSM_OK;
}

static wmsm_status convert(struct variant_test *test, wmsm_error *error) {
    if (!test->converting) {
        const struct edwards_conversion conversion = {test->variant, test->resident,
                                                      test->answer.load.chunk};
        struct task *started = NULL;
        TRY(to_edwards_start(test->gpu, &conversion, &test->edwards, &started, error));
        test->converting = started;
    }
    TRY(task_advance(&test->converting, error));
    gpu_msm_use_edwards(&test->answer.msm, &test->edwards);
    return WMSM_OK;
}

static wmsm_status check_run(struct variant_test *test, wmsm_error *error) {
    struct known_answer *answer = &test->answer;
    if (!test->summing) {
        if (!test->converting) TRY(load_known_bases(test, error));
        if (test->in_edwards_form) TRY(convert(test, error));
        test->sums.points = answer->sums;
        struct task *started = NULL;
        TRY(gpu_msm_start(test->gpu, &answer->msm, &test->sums, &started, error));
        test->summing = started;
    }
    TRY(task_advance(&test->summing, error));
    gpu_bases_release(&test->resident);
    gpu_bases_release(&test->edwards);
    if (known_answer_matches(answer)) return WMSM_OK;
    return fail(error, WMSM_ERROR_DEVICE, "the sum of run %u was wrong", test->run + 1);
}

/* The sort by bins has the largest runs, and jobs can do without it. */
static wmsm_status check_run_if_it_fits(struct variant_test *test, wmsm_error *error) {
    const wmsm_status status = check_run(test, error);
    const bool lacks_room = status == WMSM_ERROR_LIMIT || status == WMSM_ERROR_MEMORY;
    if (!lacks_room || !(known_run_subjects(test->run) & TESTS_BINS)) return status;
    gpu_bases_release(&test->resident);
    test->gpu->bins_are_untested = true;
    return WMSM_OK;
}

static wmsm_status check_refusal(struct variant_test *test, wmsm_error *error) {
    if (!test->loading)
        TRY(bad_points_init(&test->bad, &test->variant, test->loaders, test->flaw, error));
    if (!test->bad.flaw) return WMSM_OK;
    const wmsm_status status = load(test, &test->bad.load, error);
    if (status == WMSM_OK)
        return fail(error, WMSM_ERROR_DEVICE, "a point %s was let in", test->bad.flaw);
    return status == WMSM_ERROR_POINT ? WMSM_OK : status;
}

/* The Edwards form shares the sort of its Weierstrass curve, which has passed. */
static bool is_due(const struct variant_test *test, unsigned run) {
    const unsigned subjects = known_run_subjects(run);
    const bool needs_bins =
        test->variant.sorts_by_bins && !test->gpu->bins_are_untested && !test->in_edwards_form;
    if (subjects & TESTS_BINS && !needs_bins) return false;
    return subjects & TESTS_LOADERS ? test->loaders != 0 : !test->only_loaders_are_new;
}

static wmsm_status step(struct task *task, wmsm_error *error) {
    struct variant_test *test = (struct variant_test *)task;
    for (; test->run < KNOWN_RUNS; test->run++)
        if (is_due(test, test->run)) TRY(check_run_if_it_fits(test, error));
    for (; test->flaw < FLAWS; test->flaw++) TRY(check_refusal(test, error));
    return WMSM_OK;
}

static void destroy(struct task *task) {
    struct variant_test *test = (struct variant_test *)task;
    task_drop(&test->loading);
    task_drop(&test->converting);
    task_drop(&test->summing);
    gpu_bases_release(&test->resident);
    gpu_bases_release(&test->edwards);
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
    test->variant = *variant;
    test->loaders = selftest->extras;
    test->in_edwards_form = selftest->set.subject != variant->group;
    if (test->in_edwards_form) {
        (void)edwards_precompile(gpu, variant);
        test->flaw = FLAWS; /* it decodes nothing */
    } else if (verdicts_find(gpu->verdicts, &selftest->set)) {
        test->only_loaders_are_new = true;
        test->flaw = FIRST_LOADER_FLAW;
    }
    *task = &test->task;
    return WMSM_OK;
}

struct kernel_set variant_kernel_set(const struct variant *variant) {
    return (struct kernel_set){
        .operation = "msm",
        .subject = variant->group,
        .layout = variant->field,
        .options = {variant->accumulator, variant->coop_g, variant->stream_s, variant->unrolled},
    };
}

/* Bases are loaded by `variant`, and summed by `summing`. */
static struct selftest selftest_of(const struct variant *variant, const struct variant *summing,
                                   loader_set loaders) {
    return (struct selftest){
        .set = variant_kernel_set(summing),
        .extras = loaders,
        .method = wmsm_accumulator_name(summing->accumulator),
        .subject_name = summing->group->name,
        .start = start,
        .argument = variant,
    };
}

wmsm_status variant_require(struct gpu *gpu, const struct variant *variant, loader_set loaders,
                            struct task **running, wmsm_error *error) {
    const struct selftest test = selftest_of(variant, variant, loaders);
    return selftest_require(gpu, &test, running, error);
}

wmsm_status edwards_require(struct gpu *gpu, const struct variant *variant, struct task **running,
                            wmsm_error *error) {
    const struct variant edwards = edwards_variant(variant);
    const struct selftest test = selftest_of(variant, &edwards, 0);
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
