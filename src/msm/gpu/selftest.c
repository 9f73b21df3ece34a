#include "msm/gpu/selftest.h"

#include <stdlib.h>

#include "base/error.h"
#include "gpu/selftest.h"
#include "msm/gpu/bad_points.h"
#include "msm/gpu/bins_verdict.h"
#include "msm/gpu/to_edwards.h"

/* Every kernel serves several of its jobs, since some drivers are right only in their first. */
struct variant_test {
    struct task task;
    struct gpu *gpu;
    struct variant variant;
    loader_set loaders;
    bool in_edwards_form, only_loaders_are_new;
    bool tries_bins;    /* it ends by starting the test of the sort by bins */
    bool forces_bins;   /* it is that test */
    unsigned run, flaw; /* the next to pass */
    struct task *loading, *converting, *summing, *testing_bins;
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
    if (test->forces_bins)
        answer->msm.caps.keeps_its_size = true; /* in shorter chunks no bin would overflow */
    else
        answer->msm.caps.bins = 0;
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

static wmsm_status check_runs_before(struct variant_test *test, unsigned end, wmsm_error *error) {
    for (; test->run < end; test->run++) {
        const bool is_due =
            known_run_tests_loaders(test->run) ? test->loaders != 0 : !test->only_loaders_are_new;
        if (is_due) TRY(check_run(test, error));
    }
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

static void destroy(struct task *task) {
    struct variant_test *test = (struct variant_test *)task;
    task_drop(&test->loading);
    task_drop(&test->converting);
    task_drop(&test->summing);
    task_drop(&test->testing_bins);
    gpu_bases_release(&test->resident);
    gpu_bases_release(&test->edwards);
    free(test);
}

/* NULL if memory is out. */
static struct variant_test *test_create(struct gpu *gpu, const struct selftest *selftest) {
    struct variant_test *test = calloc(1, sizeof *test);
    if (!test) return NULL;
    test->task.destroy = destroy;
    test->gpu = gpu;
    test->variant = *(const struct variant *)selftest->argument;
    test->loaders = selftest->extras;
    test->only_loaders_are_new = verdicts_find(gpu->verdicts, &selftest->set) != NULL;
    return test;
}

static wmsm_status step_bins(struct task *task, wmsm_error *error) {
    return check_runs_before((struct variant_test *)task, KNOWN_RUNS, error);
}

static wmsm_status start_bins(struct gpu *gpu, const struct selftest *selftest, struct task **task,
                              wmsm_error *error) {
    struct variant_test *test = test_create(gpu, selftest);
    if (!test) return fail_memory(error);
    test->task.step = step_bins;
    test->run = FIRST_BINS_RUN;
    test->forces_bins = true;
    *task = &test->task;
    return WMSM_OK;
}

/* Jobs do without the sort by bins if its test fails, or has no room. */
static wmsm_status try_bins(struct variant_test *test, wmsm_error *error) {
    const struct selftest bins = {.set = bins_kernel_set,
                                  .extras = test->loaders & LOADER_MULTIPLES,
                                  .method = "the sort by bins",
                                  .start = start_bins,
                                  .argument = &test->variant};
    const wmsm_status status = selftest_require(test->gpu, &bins, &test->testing_bins, error);
    return status == WMSM_PENDING || gpu_is_lost(test->gpu) ? status : WMSM_OK;
}

static wmsm_status step(struct task *task, wmsm_error *error) {
    struct variant_test *test = (struct variant_test *)task;
    TRY(check_runs_before(test, FIRST_BINS_RUN, error));
    for (; test->flaw < FLAWS; test->flaw++) TRY(check_refusal(test, error));
    if (!test->tries_bins) return WMSM_OK;

    TRY(try_bins(test, error));
    /* The variant's own kernels may be at fault, so they get the same sums, sorted by levels. */
    return bins_refusal(test->gpu) ? check_runs_before(test, KNOWN_RUNS, error) : WMSM_OK;
}

static bool wants_bins(const struct gpu *gpu, const struct variant *variant) {
    return variant->sorts_by_bins && !bins_refusal(gpu);
}

static wmsm_status start(struct gpu *gpu, const struct selftest *selftest, struct task **task,
                         wmsm_error *error) {
    const struct variant *variant = selftest->argument;
    variant_precompile(gpu, variant);
    struct variant_test *test = test_create(gpu, selftest);
    if (!test) return fail_memory(error);
    test->task.step = step;
    test->in_edwards_form = selftest->set.subject != variant->group;
    if (test->in_edwards_form) {
        (void)edwards_precompile(gpu, variant);
        test->flaw = FLAWS; /* it decodes nothing */
    } else {
        test->flaw = test->only_loaders_are_new ? FIRST_LOADER_FLAW : 0;
        test->tries_bins = wants_bins(gpu, variant);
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

static kernel_mask tested_kernels(const struct gpu *gpu, const struct variant *variant) {
    return kernels_for_sums(variant) | 1U << KERNEL_DECODE |
           (wants_bins(gpu, variant) ? KERNELS_FOR_BINS : 0U);
}

void variant_precompile(struct gpu *gpu, const struct variant *variant) {
    (void)kernels_compile(gpu, variant, tested_kernels(gpu, variant), NULL, NULL);
}

enum compile_state variant_compile_state(struct gpu *gpu, const struct variant *variant) {
    return kernels_state(gpu, variant, tested_kernels(gpu, variant));
}
