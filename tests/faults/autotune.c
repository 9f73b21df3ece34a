/* A context that measures its own variants. The double has a clock of its own, which moves only by
 * the price of each accumulating dispatch, so nothing here depends on this machine's speed. */
#include "faults/double.h"

enum { TERMS = 1 << 12 };

static struct problem problem;
static wmsm_context *context;
static wmsm_bases *bases;
static wmsm_error error;

static void begin(struct double_plan fresh) {
    double_reset(fresh);
    context = context_with((wmsm_options){.device = WMSM_DEVICE_GPU, .threads = 1});
    bases = load(&problem, context);
}

static void end(void) {
    wmsm_bases_destroy(bases);
    wmsm_context_destroy(context);
    double_assert_clean();
}

/* The last of so many jobs, each of which is checked. */
static wmsm_report run_jobs(unsigned count, const wmsm_tuning *tuning) {
    wmsm_report report = {0};
    while (count--) {
        report = solve(&problem, context, bases, tuning);
        assert_false(report.fell_back);
    }
    return report;
}

/* The double is of no known family, so it starts with `stream`. */
static void the_fastest_is_kept_reported_and_exported(void **state) {
    (void)state;
    begin((struct double_plan){.accumulator_ms = {0, 5, 10, 40}});
    assert_int_equal(run_jobs(2, NULL).accumulator, WMSM_ACCUMULATOR_STREAM);
    wmsm_report report = run_jobs(1, NULL);
    while (report.accumulator == WMSM_ACCUMULATOR_STREAM)
        report = run_jobs(1, NULL); /* compiling */
    assert_int_equal(report.accumulator, WMSM_ACCUMULATOR_XYZZ);
    assert_mentions(report.note, "timed another variant");
    report = run_jobs(5, NULL);
    assert_int_equal(report.accumulator, WMSM_ACCUMULATOR_XYZZ);
    assert_mentions(report.note, "fastest that this context has timed");

    char *text;
    assert_ok(wmsm_profile_export(context, &text, &error), &error);
    assert_mentions(text, "accumulator=xyzz g=0 s=0 window=0 log_n=12 us=5000");
    wmsm_context *next = context_with((wmsm_options){.device = WMSM_DEVICE_GPU});
    assert_ok(wmsm_profile_import(next, text, strlen(text), &error), &error);
    wmsm_tuning choice = WMSM_INIT(wmsm_tuning);
    assert_ok(wmsm_adapter_choice(next, 0, WMSM_BN254, &choice, NULL, &error), &error);
    assert_int_equal(choice.accumulator, WMSM_ACCUMULATOR_XYZZ);
    wmsm_context_destroy(next);
    wmsm_text_destroy(text);

    const wmsm_tuning stream = {.size = sizeof stream, .accumulator = WMSM_ACCUMULATOR_STREAM};
    for (int job = 0; job < 3; job++)
        assert_int_equal(run_jobs(1, &stream).accumulator, WMSM_ACCUMULATOR_STREAM);
    end();
}

/* After the two trials of a rival ten times as slow, no other is tried for a long while. */
static void slow_rivals_cost_little(void **state) {
    (void)state;
    begin((struct double_plan){.accumulator_ms = {0, 50, 5, 50}});
    unsigned trials = 0;
    while (trials == 0) trials += strstr(run_jobs(1, NULL).note, "timed another") != NULL;
    for (int job = 0; job < 6; job++)
        trials += strstr(run_jobs(1, NULL).note, "timed another") != NULL;
    assert_int_equal(trials, 2);
    assert_int_equal(run_jobs(1, NULL).accumulator, WMSM_ACCUMULATOR_STREAM);
    end();
}

/* These jobs cannot fill the double's threads, so a trial would time only noise. `xyzz` wins by so
 * much that the next trial would not have to wait. */
static void small_jobs_try_no_other_number_of_threads(void **state) {
    (void)state;
    begin((struct double_plan){.accumulator_ms = {0, 0.01, 10, 40}});
    while (!strstr(run_jobs(1, NULL).note, "fastest")) continue;
    int on_xyzz = 0;
    for (int job = 0; job < 6; job++) {
        const wmsm_report report = run_jobs(1, NULL);
        if (report.accumulator != WMSM_ACCUMULATOR_XYZZ) continue;
        assert_mentions(report.note, "fastest");
        on_xyzz++;
    }
    assert_true(on_xyzz > 0);
    end();
}

static void a_rival_that_fails_does_not_fail_the_job(void **state) {
    (void)state;
    begin((struct double_plan){.accumulator_ms = {0, 5, 10, 40}});
    while (run_jobs(1, NULL).accumulator == WMSM_ACCUMULATOR_STREAM) continue;
    double_arm(FAULT_ZEROS, 0);
    assert_int_equal(run_jobs(1, NULL).accumulator, WMSM_ACCUMULATOR_STREAM);
    assert_int_equal(tally.strikes, 1);
    for (int job = 0; job < 3; job++)
        assert_int_equal(run_jobs(1, NULL).accumulator, WMSM_ACCUMULATOR_STREAM);
    end();
}

static void compile(wmsm_tuning tuning) {
    tuning.size = sizeof tuning;
    wmsm_job *job;
    assert_ok(wmsm_selftest_start(context, WMSM_BN254, &tuning, &job, &error), &error);
    assert_ok(finish(job, NULL, &error), &error);
}

/* All variants are as fast, so the search goes on to the layouts, after `coop`. */
static bool tries_another_layout(uint32_t precompute) {
    double_reset((struct double_plan){.cpu_ms = 1e9, .accumulator_ms = {0, 5, 5, 5}});
    context = context_with((wmsm_options){.threads = 1});
    wmsm_points points = problem_points(&problem);
    points.precompute = precompute;
    assert_ok(wmsm_bases_load(context, &points, &bases, &error), &error);
    compile((wmsm_tuning){.accumulator = WMSM_ACCUMULATOR_COOP});
    compile((wmsm_tuning){.field = WMSM_FIELD_SHADOW});

    while (run_jobs(1, NULL).accumulator != WMSM_ACCUMULATOR_COOP) continue;
    bool tried = false;
    for (int job = 0; job < 4; job++) tried |= run_jobs(1, NULL).field == WMSM_FIELD_SHADOW;
    end();
    return tried;
}

/* The job would wait for a compile, and then for all the multiples. */
static void bases_with_multiples_keep_their_layout(void **state) {
    (void)state;
    assert_true(tries_another_layout(1));
    assert_false(tries_another_layout(2));
}

int main(void) {
    problem = problem_create(WMSM_BN254, TERMS);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fastest_is_kept_reported_and_exported),
        cmocka_unit_test(slow_rivals_cost_little),
        cmocka_unit_test(small_jobs_try_no_other_number_of_threads),
        cmocka_unit_test(a_rival_that_fails_does_not_fail_the_job),
        cmocka_unit_test(bases_with_multiples_keep_their_layout),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, double_tear_down);
    problem_destroy(&problem);
    return failures;
}
