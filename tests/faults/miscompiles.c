/* Planted miscompiles. Each gives a wrong sum that is still on the curve, from kernels that run to
 * their end, so nothing but a known answer can show it. */
#include "faults/double.h"

#include <limits.h>

static struct problem problem;
static wmsm_error error;

/* Only `wide` has 64-bit integers. */
static const struct double_plan wide_loses_signs = {
    .cpu_ms = 1e9, .marker = "u64", .right = "entry.y >= TOP_BIT", .wrong = "false"};
static const struct double_plan all_lose_signs = {
    .cpu_ms = 1e9, .right = "negative != rest.negative", .wrong = "false"};

static wmsm_context *context_under(struct double_plan planted, wmsm_device device,
                                   wmsm_field field) {
    double_reset(planted);
    const wmsm_tuning tuning = {.size = sizeof tuning,
                                .accumulator = WMSM_ACCUMULATOR_STREAM,
                                .field = field,
                                .threads = 128};
    return context_with((wmsm_options){.device = device, .tuning = &tuning});
}

static void end(wmsm_context *context, wmsm_bases *bases) {
    wmsm_bases_destroy(bases);
    wmsm_context_destroy(context);
    double_assert_clean();
    if (plan.right && !tally.suspect_dispatches) fail_test("no kernel has \"%s\"", plan.right);
}

static wmsm_status self_test(wmsm_context *context) {
    wmsm_job *job;
    assert_ok(wmsm_selftest_start(context, WMSM_BN254, NULL, &job, &error), &error);
    return finish(job, NULL, &error);
}

static void narrow_takes_over_from_a_layout_that_fails(void **state) {
    (void)state;
    wmsm_context *context = context_under(wide_loses_signs, WMSM_DEVICE_GPU, WMSM_FIELD_AUTO);
    wmsm_bases *bases = load(&problem, context);
    const unsigned dispatches = tally.suspect_dispatches;
    for (int twice = 0; twice < 2; twice++) {
        const wmsm_report report = solve(&problem, context, bases, NULL);
        assert_true(report.device == WMSM_DEVICE_GPU && report.field == WMSM_FIELD_NARROW);
        assert_true(report.fell_back);
        assert_mentions(report.note, "wide with stream on bn254 failed the self-test");
    }
    assert_int_equal(tally.suspect_dispatches, dispatches);
    assert_int_equal(self_test(context), WMSM_ERROR_DEVICE); /* which has no fallback */
    end(context, bases);
}

static void a_layout_that_was_named_is_refused_and_not_replaced(void **state) {
    (void)state;
    wmsm_context *context = context_under(wide_loses_signs, WMSM_DEVICE_GPU, WMSM_FIELD_WIDE);
    assert_int_equal(wmsm_prepare(context, WMSM_BN254, &error), WMSM_ERROR_DEVICE);
    assert_mentions(error.message, "failed the self-test");
    end(context, NULL);
}

static void the_cpu_takes_over_from_narrow_under_auto_only(void **state) {
    (void)state;
    wmsm_context *context = context_under(all_lose_signs, WMSM_DEVICE_AUTO, WMSM_FIELD_AUTO);
    wmsm_bases *bases = load(&problem, context);
    const wmsm_report report = solve(&problem, context, bases, NULL);
    assert_true(report.device == WMSM_DEVICE_CPU && report.fell_back && !report.field);
    assert_mentions(report.note, "narrow with stream on bn254 failed the self-test");
    end(context, bases);

    context = context_under(all_lose_signs, WMSM_DEVICE_GPU, WMSM_FIELD_AUTO);
    const wmsm_points points = problem_points(&problem);
    assert_int_equal(wmsm_bases_load(context, &points, &bases, &error), WMSM_ERROR_DEVICE);
    end(context, NULL);
}

/* The context is left with a test passed, and the fault about to begin. */
static wmsm_context *context_with_a_dormant_fault(unsigned *dispatches_in_a_test) {
    struct double_plan dormant = all_lose_signs;
    dormant.honest_dispatches = UINT_MAX;
    wmsm_context *context = context_under(dormant, WMSM_DEVICE_GPU, WMSM_FIELD_WIDE);
    assert_ok(self_test(context), &error);
    *dispatches_in_a_test = plan.honest_dispatches = tally.suspect_dispatches;
    return context;
}

static void a_driver_that_is_right_only_the_first_time_is_caught(void **state) {
    (void)state;
    unsigned dispatches;
    wmsm_context *context = context_with_a_dormant_fault(&dispatches);
    assert_true(dispatches >= 4); /* two runs of several chunks */
    plan.honest_dispatches += dispatches / 2;
    assert_int_equal(self_test(context), WMSM_ERROR_DEVICE);
    assert_mentions(error.message, "run 2");
    end(context, NULL);
}

static void tuning_checks_what_it_times(void **state) {
    (void)state;
    unsigned dispatches;
    wmsm_context *context = context_with_a_dormant_fault(&dispatches);
    const wmsm_tune_request request = {sizeof request, WMSM_BN254, .log_count = 5, .budget_ms = 1};
    wmsm_job *job;
    assert_ok(wmsm_tune_start(context, &request, &job, &error), &error);
    assert_int_equal(finish(job, NULL, &error), WMSM_ERROR_DEVICE);
    assert_mentions(error.message, "wrong sum");
    end(context, NULL);
}

static void the_self_test_reaches(void **state) {
    wmsm_context *context =
        context_under(*(struct double_plan *)*state, WMSM_DEVICE_GPU, WMSM_FIELD_WIDE);
    const wmsm_status status = self_test(context);
    end(context, NULL);
    assert_int_equal(status, WMSM_ERROR_DEVICE);
    assert_null(strstr(error.message, "did not compile"));
}

#define REACHES(branch, right_text, wrong_text)                                                    \
    {                                                                                              \
        "the_self_test_reaches_" branch, the_self_test_reaches, NULL, NULL,                        \
            &(struct double_plan){.right = (right_text), .wrong = (wrong_text)},                   \
    }

int main(void) {
    problem = problem_create(WMSM_BN254, 40);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(narrow_takes_over_from_a_layout_that_fails),
        cmocka_unit_test(a_layout_that_was_named_is_refused_and_not_replaced),
        cmocka_unit_test(the_cpu_takes_over_from_narrow_under_auto_only),
        cmocka_unit_test(a_driver_that_is_right_only_the_first_time_is_caught),
        cmocka_unit_test(tuning_checks_what_it_times),
        REACHES("equal_points", "Step(STEP_TANGENT,", "Step(STEP_CANCEL,"),
        REACHES("opposite_points", "Step(STEP_CANCEL,", "Step(STEP_START,"),
        REACHES("infinity", "bases[marker].w != 0xffffffffu", "true"),
        REACHES("cut_buckets", "point_pack(point_of(next))", "FeQuad()"),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, double_tear_down);
    problem_destroy(&problem);
    return failures;
}
