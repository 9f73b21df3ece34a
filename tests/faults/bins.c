/* The sort by bins is used only where it has passed its whole self-test, and no job needs it. */
#include "faults/double.h"

#include <limits.h>

#include "msm/gpu/bins_verdict.h"
#include "msm/plan/planner.h"
#include "runtime/context.h"

enum { NVIDIA = 0x10DE, KIB = 1 << 10, MIB = 1 << 20 };

static struct problem problem;
static wmsm_error error;

/* In `gather`, only a bin that overflows reaches this statement. */
static const struct double_plan broken_spill = {.marker = "list_length",
                                                .right = "sorted[position] = entry;",
                                                .wrong = "sorted[position] = vec2u(entry.x, 0);"};

__typeof__(plan_make) __real_plan_make, __wrap_plan_make;
static bool last_plan_was_offered_bins;

wmsm_status __wrap_plan_make(const struct plan_input *input, struct plan *made, wmsm_error *cause) {
    last_plan_was_offered_bins = input->variant.sorts_by_bins;
    return __real_plan_make(input, made, cause);
}

static wmsm_context *nvidia_context(struct double_plan planted, uint64_t budget) {
    planted.vendor_id = NVIDIA;
    double_reset(planted);
    return context_with((wmsm_options){.device = WMSM_DEVICE_GPU, .max_memory = budget});
}

static void end(wmsm_context *context) {
    wmsm_context_destroy(context);
    double_assert_clean();
}

/* Runs a sum, which must be right and on the first choice of kernels. */
static bool sums_may_use_bins(wmsm_context *context, uint32_t precompute) {
    wmsm_points points = problem_points(&problem);
    points.precompute = precompute;
    wmsm_bases *bases;
    assert_ok(wmsm_bases_load(context, &points, &bases, &error), &error);
    const wmsm_report report = solve(&problem, context, bases, NULL);
    assert_true(report.field == WMSM_FIELD_WIDE && !report.fell_back);
    wmsm_bases_destroy(bases);
    return last_plan_was_offered_bins;
}

static wmsm_status self_test(wmsm_context *context) {
    wmsm_job *job;
    assert_ok(wmsm_selftest_start(context, WMSM_BN254, NULL, &job, &error), &error);
    return finish(job, NULL, &error);
}

static void it_is_used_where_it_passes(void **state) {
    (void)state;
    wmsm_context *context = nvidia_context((struct double_plan){0}, 32 * MIB);
    assert_true(sums_may_use_bins(context, 0));
    assert_false(bins_have_passed(context->adapters[0].gpu, 2)); /* no multiples were tested yet */
    assert_true(sums_may_use_bins(context, 2));
    end(context);
}

static void jobs_do_without_it_where_it_fails(void **state) {
    (void)state;
    wmsm_context *context = nvidia_context((struct double_plan){0}, 0);
    assert_ok(wmsm_prepare(context, WMSM_BN254, &error), &error);
    end(context);
    const struct double_plan does_not_compile = {
        .fault = FAULT_COMPILE, .chance = tally.kernels - 1, .persistent = true}; /* `gather` */
    const struct double_plan faults[] = {broken_spill, does_not_compile};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        context = nvidia_context(faults[i], 0);
        assert_false(sums_may_use_bins(context, 0));
        assert_int_equal(self_test(context), WMSM_ERROR_DEVICE);
        assert_mentions(error.message, "the sort by bins failed the self-test");
        end(context);
    }
}

static void multiples_have_a_test_of_their_own(void **state) {
    (void)state;
    wmsm_context *context =
        nvidia_context((struct double_plan){.right = "params.cutting.copies + copy);",
                                            .wrong = "params.cutting.copies);"},
                       0);
    assert_true(sums_may_use_bins(context, 0));
    assert_false(sums_may_use_bins(context, 2));
    end(context);
}

static void no_lack_of_memory_lets_a_fault_pass(void **state) {
    (void)state;
    for (uint64_t bytes = 512 * KIB; bytes < 16 * MIB; bytes *= 3) {
        wmsm_context *context = nvidia_context(broken_spill, bytes);
        assert_false(sums_may_use_bins(context, 0));
        end(context);

        struct double_plan small_gpu = broken_spill;
        small_gpu.memory = bytes + 256 * KIB;
        context = nvidia_context(small_gpu, 0);
        assert_false(sums_may_use_bins(context, 0));
        end(context);
    }
}

/* As when other bases that filled the budget are destroyed. */
static void a_cramped_self_test_is_repeated_once_there_is_room(void **state) {
    (void)state;
    wmsm_context *context = nvidia_context((struct double_plan){0}, MIB);
    assert_false(sums_may_use_bins(context, 0));
    context->adapters[0].gpu->memory.budget = 32 * MIB;
    assert_true(sums_may_use_bins(context, 0));
    tally.dispatches = 0;
    assert_ok(wmsm_prepare(context, WMSM_BN254, &error), &error);
    assert_int_equal(tally.dispatches, 0);
    end(context);
}

static void it_does_not_take_the_blame_for_the_accumulator(void **state) {
    (void)state;
    const struct double_plan dormant = {
        .right = "entry.y >= TOP_BIT", .wrong = "false", .honest_dispatches = UINT_MAX};
    wmsm_context *context = nvidia_context(dormant, 0);
    assert_ok(self_test(context), &error);
    plan.honest_dispatches = 2 * tally.suspect_dispatches - 1; /* the last is in the sort's test */
    assert_int_equal(self_test(context), WMSM_ERROR_DEVICE);
    assert_mentions(error.message, "wide with xyzz on bn254 failed the self-test");
    end(context);
}

int main(void) {
    problem = problem_create(WMSM_BN254, 100);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_used_where_it_passes),
        cmocka_unit_test(jobs_do_without_it_where_it_fails),
        cmocka_unit_test(multiples_have_a_test_of_their_own),
        cmocka_unit_test(no_lack_of_memory_lets_a_fault_pass),
        cmocka_unit_test(a_cramped_self_test_is_repeated_once_there_is_room),
        cmocka_unit_test(it_does_not_take_the_blame_for_the_accumulator),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, double_tear_down);
    problem_destroy(&problem);
    return failures;
}
