/* Mistakes in calls are refused at once, and structs of other sizes are understood. */
#include "api/problem.h"

#include <wmsm/inspect.h>

static struct problem problem;
static wmsm_context *context;
static wmsm_bases *bases;
static wmsm_error error;

#define assert_refused(call, expected, part)                                                       \
    do {                                                                                           \
        assert_int_equal(call, expected);                                                          \
        assert_int_equal(error.status, expected);                                                  \
        assert_mentions(error.message, part);                                                      \
    } while (0)

static wmsm_status create(wmsm_options options) {
    options.size = sizeof options;
    wmsm_context *created = context;
    const wmsm_status status = wmsm_context_create(&options, &created, &error);
    assert_true((created != NULL) == (status == WMSM_OK));
    wmsm_context_destroy(created);
    return status;
}

static wmsm_status create_tuned(wmsm_tuning tuning) {
    tuning.size = sizeof tuning;
    return create((wmsm_options){.tuning = &tuning});
}

static void bad_options_are_named(void **state) {
    (void)state;
    const wmsm_status bad = WMSM_ERROR_ARGUMENT;
    assert_refused(create((wmsm_options){.device = 3}), bad, "device");
    assert_refused(create((wmsm_options){.limits = 3}), bad, "limits");
    assert_refused(create((wmsm_options){.adapter_count = 1}), bad, "adapters");
    assert_refused(create((wmsm_options){.adapter_count = 65}), WMSM_ERROR_LIMIT, "64");
    assert_refused(create_tuned((wmsm_tuning){.accumulator = 4}), bad, "accumulator");
    assert_refused(create_tuned((wmsm_tuning){.field = 4}), bad, "field");
    assert_refused(create_tuned((wmsm_tuning){.window = WMSM_MIN_WINDOW - 1}), bad, "window");
    assert_refused(create_tuned((wmsm_tuning){.window = WMSM_MAX_WINDOW + 1}), bad, "window");
    assert_refused(create_tuned((wmsm_tuning){.coop_g = 3}), bad, "power of two");
    assert_refused(create_tuned((wmsm_tuning){.coop_g = 2 * WMSM_MAX_COOP_G}), bad, "G is 128");
    assert_refused(create_tuned((wmsm_tuning){.stream_s = WMSM_MAX_STREAM_S + 1}), bad, "S is 257");
    assert_refused(create_tuned((wmsm_tuning){.coop_g = 2, .stream_s = 2}), bad, "accumulator");
    assert_ok(create_tuned((wmsm_tuning){.coop_g = WMSM_MAX_COOP_G}), &error);
}

static wmsm_status load_points(wmsm_points points) {
    wmsm_bases *loaded = bases;
    const wmsm_status status = wmsm_bases_load(context, &points, &loaded, &error);
    assert_true((loaded != NULL) == (status == WMSM_OK));
    wmsm_bases_destroy(loaded);
    return status;
}

#define assert_points_refused(change, expected, part)                                              \
    do {                                                                                           \
        wmsm_points points = problem_points(&problem);                                             \
        points.change;                                                                             \
        assert_refused(load_points(points), expected, part);                                       \
    } while (0)

static void bad_descriptions_of_points_are_named(void **state) {
    (void)state;
    assert_points_refused(size = 0, WMSM_ERROR_ARGUMENT, "WMSM_INIT(wmsm_points)");
    assert_points_refused(curve = 0, WMSM_ERROR_ARGUMENT, "curve");
    assert_points_refused(bytes = NULL, WMSM_ERROR_ARGUMENT, "bytes");
    assert_points_refused(check = 3, WMSM_ERROR_ARGUMENT, "check");
    assert_points_refused(reserved = 1, WMSM_ERROR_ARGUMENT, "reserved");
    assert_points_refused(precompute = WMSM_MAX_PRECOMPUTE + 1, WMSM_ERROR_ARGUMENT, "precompute");
    assert_points_refused(count = WMSM_MAX_COUNT + 1, WMSM_ERROR_LIMIT, "2147483648");
}

#define assert_call_refused(change, expected, part)                                                \
    do {                                                                                           \
        struct call call;                                                                          \
        call_init(&call, &problem, bases, 0, problem.count);                                       \
        call.change;                                                                               \
        assert_int_equal(call_run(&call, context), expected);                                      \
        assert_mentions(call.error.message, part);                                                 \
    } while (0)

static void bad_requests_are_named(void **state) {
    (void)state;
    const wmsm_status bad = WMSM_ERROR_ARGUMENT;
    assert_call_refused(request.bases = NULL, bad, "bases");
    assert_call_refused(request.msms = NULL, bad, "wmsm_msm");
    assert_call_refused(request.msm_count = 0, bad, "msm_count");
    assert_call_refused(request.msm_count = WMSM_MAX_BATCH + 1, WMSM_ERROR_LIMIT, "65536");
    assert_call_refused(msm.result = NULL, bad, "result");
    assert_call_refused(msm.scalars = NULL, bad, "scalars");
    assert_call_refused(msm.offset = 1, bad, "past the 20 bases");
    assert_call_refused(msm.offset = UINT64_MAX, bad, "past the 20 bases");
    assert_call_refused(msm.count = UINT64_MAX, WMSM_ERROR_LIMIT, "2147483648");
    assert_call_refused(report.size = 0, bad, "wmsm_report");

    wmsm_context *other = context_with((wmsm_options){.device = WMSM_DEVICE_CPU});
    struct call call;
    call_init(&call, &problem, bases, 0, 1);
    assert_int_equal(call_run(&call, other), bad);
    assert_mentions(call.error.message, "another context");
    wmsm_context_destroy(other);
}

static void a_batch_past_the_limit_is_refused_before_a_scalar_is_read(void **state) {
    (void)state;
    struct problem large = problem_create(WMSM_BN254, WMSM_MAX_COUNT / WMSM_MAX_BATCH + 1);
    wmsm_bases *many = load(&large, context);
    struct call call;
    call_init(&call, &large, many, 0, large.count);
    wmsm_msm *msms = allocate(WMSM_MAX_BATCH, sizeof *msms);
    for (size_t i = 0; i < WMSM_MAX_BATCH; i++) msms[i] = call.msm;
    call.request.msms = msms;
    call.request.msm_count = WMSM_MAX_BATCH;
    assert_int_equal(call_run(&call, context), WMSM_ERROR_LIMIT);
    free(msms);
    wmsm_bases_destroy(many);
    problem_destroy(&large);
}

static void null_is_refused_or_ignored_as_the_header_says(void **state) {
    (void)state;
    wmsm_job *job;
    wmsm_bases *loaded;
    char *text, *shader = (char *)&job;
    wmsm_plan *plan = (wmsm_plan *)&job;
    uint32_t count;
    const wmsm_points points = problem_points(&problem);
    const wmsm_status statuses[] = {
        wmsm_context_create(NULL, NULL, NULL),
        wmsm_adapter_count(NULL, &count, NULL),
        wmsm_adapter_count(context, NULL, NULL),
        wmsm_adapter_describe(NULL, 0, NULL, NULL),
        wmsm_adapter_choice(NULL, 0, WMSM_BN254, NULL, NULL, NULL),
        wmsm_prepare(NULL, WMSM_BN254, NULL),
        wmsm_prepare_start(context, WMSM_BN254, NULL, NULL),
        wmsm_bases_load(NULL, &points, &loaded, NULL),
        wmsm_bases_load(context, NULL, &loaded, NULL),
        wmsm_bases_load_start(context, &points, &loaded, NULL, NULL),
        wmsm_compute(context, NULL, NULL, NULL),
        wmsm_compute_start(NULL, NULL, &job, NULL),
        wmsm_job_poll(NULL, NULL),
        wmsm_job_report(NULL, NULL, NULL),
        wmsm_selftest_start(NULL, WMSM_BN254, NULL, &job, NULL),
        wmsm_tune_start(context, NULL, &job, NULL),
        wmsm_profile_export(NULL, &text, NULL),
        wmsm_profile_import(context, NULL, 0, NULL),
        wmsm_profile_merge(context, NULL, 0, NULL),
        wmsm_shader_text(NULL, &shader, NULL),
        wmsm_plan_create(NULL, &plan, NULL),
    };
    assert_true(!shader && !plan);
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        if (statuses[i] != WMSM_ERROR_ARGUMENT) fail_test("call %zu gave %d", i, statuses[i]);
    wmsm_job_destroy(NULL);
    wmsm_bases_destroy(NULL);
    wmsm_context_destroy(NULL);
}

static void an_older_struct_is_neither_read_nor_written_past_its_size(void **state) {
    (void)state;
    struct call call;
    call_init(&call, &problem, bases, 0, problem.count);
    call.request.size = offsetof(wmsm_request, tuning);
    call.request.tuning = &(wmsm_tuning){0}; /* this would be refused */
    call.report.size = offsetof(wmsm_report, note);
    call.report.note[0] = '!';
    assert_ok(call_run(&call, context), &call.error);
    assert_int_equal(call.report.device, WMSM_DEVICE_CPU);
    assert_int_equal(call.report.size, offsetof(wmsm_report, note));
    assert_string_equal(call.report.note, "!");
}

static void a_newer_struct_is_refused_only_if_it_sets_a_new_field(void **state) {
    (void)state;
    struct call calls[2];
    struct {
        wmsm_msm known;
        uint64_t added;
    } msms[2];
    for (size_t i = 0; i < 2; i++) {
        call_init(&calls[i], &problem, bases, i, 7 + i);
        msms[i].known = calls[i].msm;
        msms[i].known.size = sizeof msms[i];
        msms[i].added = 0;
    }
    struct {
        wmsm_report known;
        uint64_t added;
    } report = {{.size = sizeof report}, 5};
    wmsm_request request = calls[0].request;
    request.msms = &msms[0].known;
    request.msm_count = 2;
    assert_ok(wmsm_compute(context, &request, &report.known, &error), &error);
    assert_true(call_is_right(&calls[0]) && call_is_right(&calls[1]));
    assert_int_equal(report.added, 0);

    msms[1].added = 1;
    assert_refused(wmsm_compute(context, &request, NULL, &error), WMSM_ERROR_ARGUMENT,
                   "does not have");
    msms[1].known.size = sizeof(wmsm_msm);
    assert_refused(wmsm_compute(context, &request, NULL, &error), WMSM_ERROR_ARGUMENT, "MSM 1");
}

static void every_status_has_its_own_name(void **state) {
    (void)state;
    for (wmsm_status a = WMSM_OK; a <= WMSM_ERROR_RANDOM + 1; a++)
        for (wmsm_status b = WMSM_OK; b < a; b++)
            assert_string_not_equal(wmsm_status_name(a), wmsm_status_name(b));
}

static int set_up(void **state) {
    (void)state;
    problem = problem_create(WMSM_BN254, 20);
    context = context_with((wmsm_options){.device = WMSM_DEVICE_CPU});
    bases = load(&problem, context);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    wmsm_bases_destroy(bases);
    wmsm_context_destroy(context);
    problem_destroy(&problem);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_options_are_named),
        cmocka_unit_test(bad_descriptions_of_points_are_named),
        cmocka_unit_test(bad_requests_are_named),
        cmocka_unit_test(a_batch_past_the_limit_is_refused_before_a_scalar_is_read),
        cmocka_unit_test(null_is_refused_or_ignored_as_the_header_says),
        cmocka_unit_test(an_older_struct_is_neither_read_nor_written_past_its_size),
        cmocka_unit_test(a_newer_struct_is_refused_only_if_it_sets_a_new_field),
        cmocka_unit_test(every_status_has_its_own_name),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
