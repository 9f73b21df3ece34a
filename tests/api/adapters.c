/* What a context does with real devices: several at once, their limits, and the bases on them. */
#include "api/problem.h"

static struct problem problem;
static wmsm_context *pair; /* two devices on one adapter */
static wmsm_bases *bases;
static wmsm_error error;

static void two_devices_share_any_msm(void **state) {
    (void)state;
    const size_t counts[] = {0, 1, 2, 3, 237};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        struct call call;
        call_init(&call, &problem, bases, 5 * i, counts[i]);
        assert_ok(call_run(&call, pair), &call.error);
        assert_mentions(call.report.adapter, " + ");
    }
}

static void two_devices_share_a_batch(void **state) {
    (void)state;
    const size_t counts[] = {40, 0, 250, 1, 17};
    struct call calls[COUNT_OF(counts)];
    wmsm_msm msms[COUNT_OF(counts)];
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        call_init(&calls[i], &problem, bases, 3 * i, counts[i]);
        msms[i] = calls[i].msm;
    }
    wmsm_request request = calls[0].request;
    request.msms = msms;
    request.msm_count = COUNT_OF(counts);
    assert_ok(wmsm_compute(pair, &request, NULL, &error), &error);
    for (size_t i = 0; i < COUNT_OF(counts); i++) assert_true(call_is_right(&calls[i]));
}

/* The second device meets its bad scalar many chunks before the first does. */
static void the_first_bad_scalar_is_named_whichever_device_has_it(void **state) {
    (void)state;
    const size_t half = problem.count / 2, bad[] = {half + 1, half - 1};
    problem_set_scalars(&problem, BITS, 1);
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        memset(problem.scalars + bad[i] * ORACLE_SCALAR_BYTES, 0xFF, ORACLE_SCALAR_BYTES);
        struct call call;
        call_init(&call, &problem, bases, 0, problem.count);
        call.request.scalar_encoding =
            &(wmsm_encoding){.size = sizeof(wmsm_encoding), .scalar_range = WMSM_SCALARS_BELOW_R};
        call.request.tuning = &(wmsm_tuning){.size = sizeof(wmsm_tuning), .chunk = 16};
        assert_int_equal(call_run(&call, pair), WMSM_ERROR_SCALAR);
        assert_int_equal(call.error.index, bad[i]);
    }
    problem_set_scalars(&problem, UNIFORM, 2);
    solve(&problem, pair, bases, NULL);
}

static void stages_are_timed_on_request(void **state) {
    (void)state;
    wmsm_adapter adapter = WMSM_INIT(wmsm_adapter);
    assert_ok(wmsm_adapter_describe(pair, 0, &adapter, &error), &error);
    if (!adapter.timestamps) skip();
    const wmsm_report report = solve(&problem, pair, bases, NULL);
    for (wmsm_stage stage = WMSM_STAGE_STAGING; stage <= WMSM_STAGE_FINISH; stage++)
        if (!(report.stage_ms[stage] > 0 && report.stage_ms[stage] < report.ms))
            fail_test("stage %d took %g of %g ms", stage, report.stage_ms[stage], report.ms);
}

static void the_choice_is_what_runs(void **state) {
    (void)state;
    wmsm_tuning choice = WMSM_INIT(wmsm_tuning);
    const char *reason = NULL;
    assert_ok(wmsm_adapter_choice(pair, 0, WMSM_BN254, &choice, &reason, &error), &error);
    assert_true(reason && *reason);
    const wmsm_report report = solve(&problem, pair, bases, &choice),
                      unasked = solve(&problem, pair, bases, NULL);
    assert_true(report.field == choice.field && unasked.field == choice.field);
    assert_true(unasked.accumulator == choice.accumulator && unasked.stream_s == choice.stream_s);
    assert_false(unasked.fell_back);
}

static void the_layout_is_fixed_when_bases_load(void **state) {
    (void)state;
    struct call call;
    call_init(&call, &problem, bases, 0, 1);
    call.request.tuning = &(wmsm_tuning){.size = sizeof(wmsm_tuning), .field = WMSM_FIELD_NARROW};
    assert_int_equal(call_run(&call, pair), WMSM_ERROR_ARGUMENT);
    assert_mentions(call.error.message, "were loaded in");
}

static void an_adapter_past_the_last_is_refused(void **state) {
    (void)state;
    uint32_t count;
    wmsm_adapter adapter = WMSM_INIT(wmsm_adapter);
    assert_ok(wmsm_adapter_count(pair, &count, &error), &error);
    assert_int_equal(wmsm_adapter_describe(pair, count, &adapter, &error), WMSM_ERROR_ARGUMENT);

    wmsm_context *context = context_with((wmsm_options){
        .device = WMSM_DEVICE_GPU, .adapter_count = 2, .adapters = (uint32_t[]){0, count}});
    assert_int_equal(wmsm_prepare(context, WMSM_BN254, &error), WMSM_ERROR_ARGUMENT);
    assert_mentions(error.message, "no adapter");
    wmsm_context_destroy(context);
}

static int set_up(void **state) {
    (void)state;
    problem = problem_create(WMSM_BN254, 300);
    pair = context_with((wmsm_options){.device = WMSM_DEVICE_GPU,
                                       .time_stages = 1,
                                       .adapter_count = 2,
                                       .adapters = (uint32_t[]){0, 0}});
    bases = load(&problem, pair);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    wmsm_bases_destroy(bases);
    wmsm_context_destroy(pair);
    problem_destroy(&problem);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_devices_share_any_msm),
        cmocka_unit_test(two_devices_share_a_batch),
        cmocka_unit_test(the_first_bad_scalar_is_named_whichever_device_has_it),
        cmocka_unit_test(stages_are_timed_on_request),
        cmocka_unit_test(the_choice_is_what_runs),
        cmocka_unit_test(the_layout_is_fixed_when_bases_load),
        cmocka_unit_test(an_adapter_past_the_last_is_refused),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
