/* Planted miscompiles. Each gives a wrong sum that is still on the curve, from kernels that run to
 * their end, so nothing but a known answer can show it. */
#include "faults/double.h"

#include <limits.h>

#include "runtime/context.h"

enum { TERMS = 40 };

static struct problem problem;
static wmsm_error error;

/* Only `wide` has 64-bit integers. */
static const struct double_plan wide_loses_signs = {
    .cpu_ms = 1e9, .marker = "u64", .right = "entry.y >= TOP_BIT", .wrong = "false"};
static const struct double_plan all_lose_signs = {
    .cpu_ms = 1e9, .right = "base | sign_of(cutter)", .wrong = "base"};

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
    assert_true(dispatches > 2);
    plan.honest_dispatches += 2; /* the chunks of the first run */
    assert_int_equal(self_test(context), WMSM_ERROR_DEVICE);
    assert_mentions(error.message, "run 3"); /* the next that has negative digits */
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

static wmsm_status load_with(wmsm_context *context, wmsm_points points, wmsm_report *report) {
    wmsm_bases *bases;
    const wmsm_status status = wmsm_bases_load(context, &points, &bases, &error);
    if (status == WMSM_OK) *report = solve(&problem, context, bases, NULL);
    wmsm_bases_destroy(bases);
    return status;
}

static void decompression_is_tested_at_its_first_use(void **state) {
    (void)state;
    wmsm_encoding encoding = WMSM_INIT(wmsm_encoding);
    uint8_t compressed[TERMS * 32];
    assert_ok(wmsm_encoding_preset("gnark-compressed", WMSM_BN254, &encoding, &error), &error);
    assert_ok(wmsm_points_convert(WMSM_BN254, NULL, problem.points, TERMS, WMSM_CHECK_CURVE,
                                  &encoding, compressed, &error),
              &error);
    wmsm_points points = problem_points(&problem);
    points.bytes = compressed;
    points.encoding = &encoding;

    const struct double_plan wrong_root = {
        .marker = "u64", .right = "!= wants_sign", .wrong = "== wants_sign"};
    wmsm_context *context = context_under(wrong_root, WMSM_DEVICE_GPU, WMSM_FIELD_AUTO);
    assert_ok(self_test(context), &error);
    wmsm_report report;
    assert_ok(load_with(context, points, &report), &error);
    assert_true(report.field == WMSM_FIELD_NARROW && report.fell_back);
    end(context, NULL);
}

static void precomputation_is_tested_at_its_first_use(void **state) {
    (void)state;
    const struct double_plan one_doubling_short = {.right = "var i = 0u; i < params.bits",
                                                   .wrong = "var i = 1u; i < params.bits"};
    wmsm_context *context = context_under(one_doubling_short, WMSM_DEVICE_GPU, WMSM_FIELD_WIDE);
    wmsm_points points = problem_points(&problem);
    points.precompute = 2;
    wmsm_report report;
    assert_int_equal(load_with(context, points, &report), WMSM_ERROR_DEVICE);
    assert_mentions(error.message, "the sum of run 6 was wrong");
    end(context, NULL);
}

static void the_subgroup_check_must_refuse_an_outsider(void **state) {
    (void)state;
    double_reset((struct double_plan){.right = "if !point_is_identity(multiple) { atomicMin",
                                      .wrong = "if false { atomicMin"});
    const wmsm_tuning wide = {.size = sizeof wide, .field = WMSM_FIELD_WIDE};
    wmsm_context *context =
        context_with((wmsm_options){.device = WMSM_DEVICE_GPU, .tuning = &wide});
    const wmsm_points points = {sizeof points, WMSM_ED_BLS12_377, .check = WMSM_CHECK_SUBGROUP};
    wmsm_bases *bases;
    assert_int_equal(wmsm_bases_load(context, &points, &bases, &error), WMSM_ERROR_DEVICE);
    assert_mentions(error.message, "outside the subgroup was let in");
    end(context, NULL);
}

/* Shorter submissions would leave out the later workgroups, and the faults that only they have. */
static void a_slow_gpu_gets_the_same_self_test(void **state) {
    (void)state;
    /* A software adapter keeps the speed that it is given; any other would measure its own. */
    const struct double_plan software = {.software = true};
    wmsm_context *context = context_under(software, WMSM_DEVICE_GPU, WMSM_FIELD_WIDE);
    assert_ok(self_test(context), &error);
    struct gpu *gpu = context->adapters[0].gpu;
    wmsm_points points = problem_points(&problem);
    points.count = 0;
    points.precompute = 2;

    const double speeds[] = {1e6, 10};
    unsigned dispatches[2];
    for (size_t i = 0; i < 2; i++) {
        verdicts_forget(&gpu->verdicts, NULL);
        gpu->additions_per_ms = speeds[i];
        tally.dispatches = 0;
        wmsm_bases *bases;
        assert_ok(wmsm_bases_load(context, &points, &bases, &error), &error);
        wmsm_bases_destroy(bases);
        dispatches[i] = tally.dispatches;
    }
    assert_true(dispatches[0] > 0);
    assert_int_equal(dispatches[1], dispatches[0]);
    end(context, NULL);
}

static void the_self_test_reaches_the_fetch(void **state) {
    (void)state;
    double_reset((struct double_plan){
        .software = true, .right = "= upload[fetch.next];", .wrong = "= upload[fetch.next].yxzw;"});
    const wmsm_tuning xyzz = {.size = sizeof xyzz, .accumulator = WMSM_ACCUMULATOR_XYZZ};
    wmsm_context *context =
        context_with((wmsm_options){.device = WMSM_DEVICE_GPU, .tuning = &xyzz});
    assert_int_equal(self_test(context), WMSM_ERROR_DEVICE);
    assert_mentions(error.message, "the sum of run 1 was wrong");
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

/* Its kernels would take many seconds, so the job does not wait for them. */
static void auto_leaves_a_slow_compile_to_the_background(void **state) {
    (void)state;
    double_reset((struct double_plan){.cpu_ms = 1e9});
    struct problem large_field = problem_create(WMSM_BLS12_381, 16);
    const wmsm_tuning narrow = {.size = sizeof narrow, .field = WMSM_FIELD_NARROW};
    wmsm_context *automatic = context_with((wmsm_options){.tuning = &narrow});
    wmsm_bases *loaded = load(&large_field, automatic);
    const wmsm_report report = solve(&large_field, automatic, loaded, NULL);
    assert_true(report.device == WMSM_DEVICE_CPU && tally.kernels > 0 && tally.submissions == 0);
    assert_mentions(report.note, "still compiling");
    wmsm_bases_destroy(loaded);
    wmsm_context_destroy(automatic);
    problem_destroy(&large_field);
    double_assert_clean();
}

int main(void) {
    problem = problem_create(WMSM_BN254, TERMS);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(auto_leaves_a_slow_compile_to_the_background),
        cmocka_unit_test(narrow_takes_over_from_a_layout_that_fails),
        cmocka_unit_test(a_layout_that_was_named_is_refused_and_not_replaced),
        cmocka_unit_test(the_cpu_takes_over_from_narrow_under_auto_only),
        cmocka_unit_test(a_driver_that_is_right_only_the_first_time_is_caught),
        cmocka_unit_test(tuning_checks_what_it_times),
        cmocka_unit_test(decompression_is_tested_at_its_first_use),
        cmocka_unit_test(precomputation_is_tested_at_its_first_use),
        cmocka_unit_test(the_subgroup_check_must_refuse_an_outsider),
        cmocka_unit_test(a_slow_gpu_gets_the_same_self_test),
        cmocka_unit_test(the_self_test_reaches_the_fetch),
        REACHES("reduced_scalars", "Difference(opposite, true)", "Difference(opposite, false)"),
        REACHES("the_top_words_of_scalars", "vec4u(cutter.rest.high.yzw, 0)", "vec4u()"),
        REACHES("upper_lanes_of_sparse_scalars", "atomicLoad(&claimed) + offset",
                "select(0u, atomicLoad(&claimed), lane < 32) + offset"),
        REACHES("equal_points", "kind = STEP_TANGENT", "kind = STEP_CANCEL"),
        REACHES("opposite_points", "kind = STEP_CANCEL", "kind = STEP_START"),
        REACHES("infinity", "bases[marker].w != 0xffffffffu", "true"),
        REACHES("cut_buckets", "point_pack(point_of(sum))", "FeQuad()"),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, double_tear_down);
    problem_destroy(&problem);
    return failures;
}
