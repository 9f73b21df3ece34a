/* A copy of bases in Edwards form is only ever a gain: sums do without it if anything goes wrong,
 * and it gives way to other bases. */
#include "faults/double.h"

enum { TERMS = 1 << 10, MANY_TERMS = 1 << 15, POINT_BYTES = 96, MIB = 1 << 20 };

static struct problem problem, large;
static wmsm_error error;

static wmsm_context *context_under(struct double_plan planted, uint64_t max_memory) {
    double_reset(planted);
    const wmsm_tuning tuning = {
        .size = sizeof tuning, .accumulator = WMSM_ACCUMULATOR_XYZZ, .threads = 128};
    wmsm_context *context = context_with(
        (wmsm_options){.device = WMSM_DEVICE_GPU, .tuning = &tuning, .max_memory = max_memory});
    assert_ok(wmsm_prepare(context, WMSM_BLS12_377, &error), &error);
    return context;
}

static wmsm_bases *load_in_subgroup(const struct problem *of, wmsm_context *context) {
    wmsm_points points = problem_points(of);
    points.in_subgroup = 1;
    wmsm_bases *bases;
    assert_ok(wmsm_bases_load(context, &points, &bases, &error), &error);
    return bases;
}

/* The last few terms, which the copy's last workgroup made. */
static wmsm_report short_sum(const struct problem *of, wmsm_context *context, wmsm_bases *bases) {
    struct call call;
    call_init(&call, of, bases, of->count - 8, 8);
    assert_ok(call_run(&call, context), &call.error);
    return call.report;
}

static bool uses_the_copy(const struct problem *of, wmsm_context *context, wmsm_bases *bases) {
    const wmsm_report report = short_sum(of, context, bases);
    return strstr(report.note, "Edwards form");
}

static void end(wmsm_context *context, wmsm_bases *bases) {
    wmsm_bases_destroy(bases);
    wmsm_context_destroy(context);
    double_assert_clean();
}

static void after_prepare_the_second_sum_has_it_and_affine_ones_do_without(void **state) {
    (void)state;
    wmsm_context *context = context_under((struct double_plan){0}, 0);
    wmsm_bases *bases = load_in_subgroup(&problem, context);
    const unsigned kernels = tally.kernels;
    assert_false(uses_the_copy(&problem, context, bases));
    assert_true(uses_the_copy(&problem, context, bases));
    assert_int_equal(tally.kernels, kernels);

    const wmsm_tuning affine = {.size = sizeof affine, .accumulator = WMSM_ACCUMULATOR_COOP};
    const wmsm_report report = solve(&problem, context, bases, &affine);
    assert_null(strstr(report.note, "Edwards form"));
    assert_true(uses_the_copy(&problem, context, bases));
    end(context, bases);
}

/* Negated bases are still on the curve, so only the self-test can show this. */
static void a_miscompiled_copy_is_never_used(void **state) {
    (void)state;
    wmsm_context *context = context_under(
        (struct double_plan){.right = "fe_mul(shifted, EDWARDS_SCALE)",
                             .wrong = "fe_mul(shifted, fe_negate_if(EDWARDS_SCALE, true))"},
        0);
    wmsm_bases *bases = load_in_subgroup(&problem, context);
    for (int sums = 0; sums < 3; sums++) assert_false(uses_the_copy(&problem, context, bases));
    assert_true(tally.suspect_dispatches > 0);
    end(context, bases);
}

static void a_copy_that_fails_is_given_up(void **state) {
    (void)state;
    static const enum fault faults[] = {FAULT_BUFFER, FAULT_BUFFER_LATE, FAULT_DROP_DISPATCH,
                                        FAULT_DROP_SUBMISSION};
    wmsm_context *context = context_under((struct double_plan){0}, 0);
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        wmsm_bases *bases = load_in_subgroup(&problem, context);
        assert_false(uses_the_copy(&problem, context, bases));
        double_arm(faults[i], 0);
        for (int sums = 0; sums < 2; sums++) assert_false(uses_the_copy(&problem, context, bases));
        assert_int_equal(tally.strikes, 1);
        wmsm_bases_destroy(bases);
    }
    end(context, NULL);
}

static void it_takes_no_more_than_half_of_a_budget(void **state) {
    (void)state;
    wmsm_context *context = context_under((struct double_plan){0}, 4 * MANY_TERMS * POINT_BYTES);
    wmsm_bases *bases = load_in_subgroup(&large, context);
    for (int sums = 0; sums < 3; sums++) assert_false(uses_the_copy(&large, context, bases));
    end(context, bases);
}

/* A set has 3 MiB and its copy 4.5. Five sets fit either limit only without the copy. */
static void check_giving_way(wmsm_context *context, uint64_t memory) {
    wmsm_bases *sets[5] = {load_in_subgroup(&large, context)};
    assert_false(uses_the_copy(&large, context, sets[0]));
    assert_true(uses_the_copy(&large, context, sets[0]));
    plan.memory = memory;
    for (size_t i = 1; i < COUNT_OF(sets); i++) {
        sets[i] = load_in_subgroup(&large, context);
        const wmsm_report report = short_sum(&large, context, sets[i]);
        assert_null(strstr(report.note, "streamed"));
    }
    assert_false(uses_the_copy(&large, context, sets[0]));
    for (size_t i = 1; i < COUNT_OF(sets); i++) wmsm_bases_destroy(sets[i]);
    end(context, sets[0]);
}

static void it_gives_way_under_a_budget(void **state) {
    (void)state;
    check_giving_way(context_under((struct double_plan){0}, 24 * MIB), 0);
}

static void it_gives_way_when_the_device_is_full(void **state) {
    (void)state;
    check_giving_way(context_under((struct double_plan){0}, 0), 26 * MIB);
}

int main(void) {
    problem = problem_create(WMSM_BLS12_377, TERMS);
    large = problem_create(WMSM_BLS12_377, MANY_TERMS);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(after_prepare_the_second_sum_has_it_and_affine_ones_do_without),
        cmocka_unit_test(a_miscompiled_copy_is_never_used),
        cmocka_unit_test(a_copy_that_fails_is_given_up),
        cmocka_unit_test(it_takes_no_more_than_half_of_a_budget),
        cmocka_unit_test(it_gives_way_under_a_budget),
        cmocka_unit_test(it_gives_way_when_the_device_is_full),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, double_tear_down);
    problem_destroy(&problem);
    problem_destroy(&large);
    return failures;
}
