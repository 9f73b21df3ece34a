/* WMSM_DEVICE_AUTO and tuning. The double passes the adapter off as a real GPU and dictates the
 * CPU's forecast, so that no choice here depends on this machine's speed. */
#include "faults/double.h"

#include "runtime/context.h"

static const wmsm_tuning few_threads = {.size = sizeof few_threads, .threads = 128};
static struct problem problem;
static wmsm_context *context;
static wmsm_bases *bases;
static wmsm_error error;

static void begin(struct double_plan fresh, wmsm_device device, const wmsm_tuning *tuning) {
    double_reset(fresh);
    context = context_with((wmsm_options){.device = device, .tuning = tuning});
    bases = load(&problem, context);
}

static void end(void) {
    wmsm_bases_destroy(bases);
    wmsm_context_destroy(context);
    double_assert_clean();
}

/* The context would soon learn that the CPU is not as slow as the double says. */
static wmsm_report solve_at(double cpu_ms) {
    memset(&context->router.corrections, 0, sizeof context->router.corrections);
    plan.cpu_ms = cpu_ms;
    return solve(&problem, context, bases, NULL);
}

static const struct family *family(void) {
    wmsm_adapter adapter = WMSM_INIT(wmsm_adapter);
    assert_ok(wmsm_adapter_describe(context, 0, &adapter, &error), &error);
    return family_find(&adapter);
}

static void a_small_job_does_not_even_list_the_adapters(void **state) {
    (void)state;
    begin((struct double_plan){0}, WMSM_DEVICE_AUTO, NULL);
    const wmsm_report report = solve(&problem, context, bases, NULL);
    assert_true(report.device == WMSM_DEVICE_CPU && !report.fell_back && report.note[0]);
    assert_int_equal(tally.platforms, 0);
    end();
}

static void a_software_adapter_is_never_chosen(void **state) {
    (void)state;
    begin((struct double_plan){.software = true}, WMSM_DEVICE_AUTO, NULL);
    assert_ok(wmsm_prepare(context, WMSM_BN254, &error), &error);
    const wmsm_report report = solve_at(1e9);
    assert_true(report.device == WMSM_DEVICE_CPU && !report.fell_back);
    assert_mentions(report.note, "software");
    assert_int_equal(tally.opens, 0);
    end();
}

static void the_cpu_serves_while_the_gpu_starts(void **state) {
    (void)state;
    begin((struct double_plan){0}, WMSM_DEVICE_AUTO, &few_threads);
    const double cpu_ms = router_opening_ms(family()) / 2.5;
    for (int job = 0; job < 3; job++) assert_int_equal(solve_at(cpu_ms).device, WMSM_DEVICE_CPU);
    assert_int_equal(tally.opens, 0);

    /* Those jobs have lost what opening costs. None of the next waits for a compile. */
    wmsm_report report = solve_at(cpu_ms);
    assert_int_equal(tally.opens, 1);
    for (; report.device == WMSM_DEVICE_CPU; report = solve_at(cpu_ms)) {
        assert_mentions(report.note, "the CPU serves while the GPU compiles");
        assert_int_equal(tally.submissions, 0);
        thread_sleep(10);
    }

    /* Warm, it gets each job that it is faster at, and no other. */
    assert_int_equal(solve_at(10 * family()->call_ms).device, WMSM_DEVICE_GPU);
    assert_int_equal(solve_at(family()->call_ms / 10).device, WMSM_DEVICE_CPU);
    end();
}

static void a_job_that_the_gpu_cannot_run_stays_on_the_cpu(void **state) {
    (void)state;
    double_reset((struct double_plan){.cpu_ms = 1e9});
    struct problem edwards = problem_create(WMSM_ED_BLS12_377, 64);
    context = context_with((wmsm_options){.device = WMSM_DEVICE_AUTO});
    bases = load(&edwards, context);
    const wmsm_tuning stream = {.size = sizeof stream, .accumulator = WMSM_ACCUMULATOR_STREAM};
    const wmsm_report report = solve(&edwards, context, bases, &stream);
    assert_true(report.device == WMSM_DEVICE_CPU && !report.fell_back);
    assert_mentions(report.note, "needs a Weierstrass curve");
    problem_destroy(&edwards);
    end();
}

static void a_gpu_that_only_seems_slow_gets_its_trial(void **state) {
    (void)state;
    begin((struct double_plan){0}, WMSM_DEVICE_AUTO, &few_threads);
    assert_int_equal(solve_at(1e9).device, WMSM_DEVICE_GPU);
    const double cpu_ms = family()->call_ms / 4;
    unsigned on_cpu = 0;
    while (on_cpu < 100 && solve_at(cpu_ms).device == WMSM_DEVICE_CPU) on_cpu++;
    assert_true(on_cpu >= 3 && on_cpu < 100);
    end();
}

static void observed_times_overrule_a_forecast(void **state) {
    (void)state;
    begin((struct double_plan){0}, WMSM_DEVICE_AUTO, NULL);
    const double cpu_ms = 0.9 * router_opening_ms(family());
    solve_at(cpu_ms);
    assert_int_equal(solve(&problem, context, bases, NULL).device, WMSM_DEVICE_CPU);
    assert_int_equal(tally.opens, 0);
    end();

    struct corrections seen = {0};
    const struct work_class small = {WORK_MSM, 0, 2}, large = {WORK_MSM, 0, 9},
                            other_field = {WORK_MSM, 1, 2};
    corrections_observe(&seen, ON_GPU, small, 1, 100);
    assert_true(corrections_apply(&seen, ON_GPU, small, 3) == 6); /* one slow job is chance */
    corrections_observe(&seen, ON_GPU, small, 1, 0.25);
    assert_true(corrections_apply(&seen, ON_GPU, large, 4) == 1);
    assert_true(corrections_apply(&seen, ON_GPU, other_field, 4) == 4);
    assert_true(corrections_apply(&seen, ON_CPU, small, 4) == 4);
}

static void a_lost_gpu_is_not_opened_again_under_auto(void **state) {
    (void)state;
    begin((struct double_plan){0}, WMSM_DEVICE_AUTO, &few_threads);
    assert_int_equal(solve_at(1e9).device, WMSM_DEVICE_GPU);
    double_arm(FAULT_LOSS, 2);
    for (int job = 0; job < 2; job++) {
        const wmsm_report report = solve_at(1e9);
        assert_true(report.device == WMSM_DEVICE_CPU && report.fell_back && !report.adapter[0]);
        assert_mentions(report.note, "lost");
    }
    assert_true(tally.opens == 1 && tally.bytes == 0);
    end();
}

static void a_gpu_that_keeps_failing_is_given_up(void **state) {
    (void)state;
    begin((struct double_plan){.persistent = true}, WMSM_DEVICE_AUTO, &few_threads);
    solve_at(1e9);
    double_arm(FAULT_ZEROS, 0);
    assert_true(solve_at(1e9).fell_back);
    double_arm(FAULT_NONE, 0);
    assert_int_equal(solve_at(1e9).device, WMSM_DEVICE_GPU);

    double_arm(FAULT_ZEROS, 0);
    for (int job = 0; job < 5; job++) assert_true(solve_at(1e9).fell_back);
    assert_int_equal(tally.strikes, 3);
    end();
}

static wmsm_report tune(uint32_t budget_ms) {
    const wmsm_tune_request request = {sizeof request, WMSM_BN254, 6, budget_ms};
    wmsm_job *job;
    wmsm_report report;
    assert_ok(wmsm_tune_start(context, &request, &job, &error), &error);
    assert_ok(finish(job, &report, &error), &error);
    return report;
}

/* Each layout and each G is another compile, so only a full run leaves them open. */
static void what_was_tuned_runs_in_this_context_and_in_the_next(void **state) {
    (void)state;
    wmsm_tuning fixed = few_threads;
    if (!test_full()) fixed.accumulator = WMSM_ACCUMULATOR_STREAM, fixed.field = WMSM_FIELD_WIDE;
    double_reset((struct double_plan){0});
    context = context_with((wmsm_options){.device = WMSM_DEVICE_GPU, .tuning = &fixed});
    const wmsm_report best = tune(600000);
    assert_true(best.coop_g < WMSM_MAX_COOP_G && !strstr(best.note, "of 1 variants"));
    char *text;
    assert_ok(wmsm_profile_export(context, &text, &error), &error);

    for (int turn = 0; turn < 2; turn++) {
        bases = load(&problem, context);
        const wmsm_report report = solve(&problem, context, bases, NULL);
        assert_true(report.accumulator == best.accumulator && report.field == best.field);
        assert_true(report.stream_s == best.stream_s && report.coop_g == best.coop_g);
        /* Without a tuned window, the planner chooses anew for these scalars. */
        if (context->records.items[0].tuning.window) assert_int_equal(report.window, best.window);
        wmsm_bases_destroy(bases);
        wmsm_context_destroy(context);
        context = context_with((wmsm_options){.device = WMSM_DEVICE_GPU, .tuning = &few_threads});
        assert_ok(wmsm_profile_import(context, text, strlen(text), &error), &error);
    }
    wmsm_text_destroy(text);
    bases = NULL;
    end();
}

static uint32_t window_at(size_t count) {
    struct call call;
    call_init(&call, &problem, bases, 0, count);
    assert_ok(call_run(&call, context), &call.error);
    return call.report.window;
}

static void a_tuned_window_holds_only_near_its_size(void **state) {
    (void)state;
    begin((struct double_plan){0}, WMSM_DEVICE_GPU, &few_threads);
    assert_mentions(tune(1).note, "of 1 variants"); /* there was no time for a second */
    const uint32_t near = window_at(40), far = window_at(32);
    context->records.items[0].tuning.window = 2;
    assert_true(near != 2 && far != 2);
    assert_int_equal(window_at(40), 2);
    assert_int_equal(window_at(32), far);
    const wmsm_tuning named = {.size = sizeof named, .window = 5};
    assert_int_equal(solve(&problem, context, bases, &named).window, 5);
    end();
}

int main(void) {
    problem = problem_create(WMSM_BN254, 64);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_job_does_not_even_list_the_adapters),
        cmocka_unit_test(a_software_adapter_is_never_chosen),
        cmocka_unit_test(the_cpu_serves_while_the_gpu_starts),
        cmocka_unit_test(a_job_that_the_gpu_cannot_run_stays_on_the_cpu),
        cmocka_unit_test(a_gpu_that_only_seems_slow_gets_its_trial),
        cmocka_unit_test(observed_times_overrule_a_forecast),
        cmocka_unit_test(a_lost_gpu_is_not_opened_again_under_auto),
        cmocka_unit_test(a_gpu_that_keeps_failing_is_given_up),
        cmocka_unit_test(what_was_tuned_runs_in_this_context_and_in_the_next),
        cmocka_unit_test(a_tuned_window_holds_only_near_its_size),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, double_tear_down);
    problem_destroy(&problem);
    return failures;
}
