/* The life of jobs, on the device that the argument names: "cpu" or "gpu". A reader that waits at a
 * gate holds a job in mid-run, so nothing here depends on timing. */
#include "api/problem.h"

#include <pthread.h>
#include <signal.h>

static wmsm_device device;
static struct problem problem;
static wmsm_context *context;
static wmsm_bases *bases;
static wmsm_error error;

static struct {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    uint64_t at; /* the reader stops at this scalar */
    bool reached, open;
} gate = {.mutex = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};

static void signal_and_await(bool *raised, const bool *awaited) {
    pthread_mutex_lock(&gate.mutex);
    if (raised) *raised = true;
    pthread_cond_broadcast(&gate.changed);
    while (awaited && !*awaited) pthread_cond_wait(&gate.changed, &gate.mutex);
    pthread_mutex_unlock(&gate.mutex);
}

static void open_gate(void) { signal_and_await(&gate.open, NULL); }

/* Samples of the scalars are short, and pass. */
static void read_through_gate(void *user, uint64_t first, size_t count, void *out) {
    (void)user;
    if (count > 16 && first <= gate.at && gate.at < first + count)
        signal_and_await(&gate.reached, &gate.open);
    memcpy(out, problem.scalars + first * ORACLE_SCALAR_BYTES, count * ORACLE_SCALAR_BYTES);
}

static wmsm_job *start(struct call *call, wmsm_bases *over, size_t count) {
    call_init(call, &problem, over, 0, count);
    wmsm_job *job;
    assert_ok(wmsm_compute_start(context, &call->request, &job, &error), &error);
    return job;
}

/* In eight chunks on a GPU, and held in the sixth. */
static wmsm_job *start_held(struct call *call, wmsm_bases *over) {
    gate.reached = gate.open = false;
    gate.at = problem.count * 11 / 16;
    call_init(call, &problem, over, 0, problem.count);
    call->msm.scalars = NULL;
    call->msm.read = read_through_gate;
    static wmsm_tuning eighths = {.size = sizeof eighths};
    eighths.chunk = (uint32_t)problem.count / 8;
    call->request.tuning = &eighths;
    wmsm_job *job;
    assert_ok(wmsm_compute_start(context, &call->request, &job, &error), &error);
    signal_and_await(NULL, &gate.reached);
    return job;
}

static void a_running_job_is_pending_and_then_has_its_report(void **state) {
    (void)state;
    struct call call;
    wmsm_job *job = start_held(&call, bases);
    assert_int_equal(wmsm_job_poll(job, &error), WMSM_PENDING);
    assert_int_equal(wmsm_job_wait(job, 5, &error), WMSM_PENDING);
    assert_int_equal(wmsm_job_report(job, &call.report, &error), WMSM_ERROR_ARGUMENT);
    double progress = wmsm_job_progress(job);
    assert_true(progress >= 0 && progress < 1);

    open_gate();
    while (wmsm_job_wait(job, 1, &error) == WMSM_PENDING) {
        assert_true(wmsm_job_progress(job) >= progress);
        progress = wmsm_job_progress(job);
    }
    assert_true(wmsm_job_progress(job) == 1);
    assert_ok(finish(job, &call.report, &error), &error);
    assert_true(call_is_right(&call));
    assert_int_equal(call.report.device, device);
    assert_true(call.report.ms >= 5 && call.report.window >= WMSM_MIN_WINDOW);
    assert_true((call.report.adapter[0] != '\0') == (device == WMSM_DEVICE_GPU));
}

static void jobs_run_in_order_and_descriptors_are_copied(void **state) {
    (void)state;
    struct call held, queued;
    wmsm_job *first = start_held(&held, bases), *second = start(&queued, bases, 33);
    const wmsm_msm asked = queued.msm;
    memset(&queued.msm, 0xFF, sizeof queued.msm);
    memset(&queued.request, 0xFF, sizeof queued.request);
    assert_int_equal(wmsm_job_wait(second, 5, &error), WMSM_PENDING);

    open_gate();
    solve(&problem, context, bases, NULL);
    assert_ok(wmsm_job_poll(first, &error), &error);
    assert_ok(wmsm_job_poll(second, &error), &error);
    queued.msm = asked;
    assert_true(call_is_right(&held) && call_is_right(&queued));
    wmsm_job_destroy(first);
    wmsm_job_destroy(second);
}

static wmsm_job *volatile interrupted;

static void cancel_on_signal(int number) {
    (void)number;
    wmsm_job_cancel(interrupted); // NOLINT(bugprone-signal-handler,cert-sig30-c): it is safe there
}

static void a_signal_handler_cancels_a_running_job(void **state) {
    (void)state;
    struct call call;
    interrupted = start_held(&call, bases);
    signal(SIGINT, cancel_on_signal);
    raise(SIGINT);
    signal(SIGINT, SIG_DFL);
    open_gate();
    assert_int_equal(finish(interrupted, NULL, &error), WMSM_ERROR_CANCELLED);
    assert_true(call_is_untouched(&call));
    solve(&problem, context, bases, NULL);
}

static void a_queued_job_is_cancelled_without_waiting_for_those_before_it(void **state) {
    (void)state;
    struct call held, queued[3];
    wmsm_job *first = start_held(&held, bases), *jobs[3];
    for (size_t i = 0; i < 3; i++) jobs[i] = start(&queued[i], bases, 5);
    wmsm_job_cancel(jobs[0]);
    assert_int_equal(finish(jobs[0], NULL, &error), WMSM_ERROR_CANCELLED);
    wmsm_job_destroy(jobs[1]);

    open_gate();
    assert_ok(finish(jobs[2], NULL, &error), &error);
    assert_ok(finish(first, NULL, &error), &error);
    assert_true(call_is_untouched(&queued[0]) && call_is_untouched(&queued[1]));
    assert_true(call_is_right(&queued[2]) && call_is_right(&held));
}

static void requests_share_the_fate_of_a_load_that_has_not_ended(void **state) {
    (void)state;
    const wmsm_status fates[] = {WMSM_OK, WMSM_ERROR_POINT, WMSM_ERROR_CANCELLED};
    for (size_t i = 0; i < COUNT_OF(fates); i++) {
        struct call held, call;
        wmsm_job *first = start_held(&held, bases), *loading;
        uint8_t *damaged = problem.points + 7 * problem.oracle->point_bytes;
        *damaged ^= fates[i] == WMSM_ERROR_POINT;
        const wmsm_points points = problem_points(&problem);
        wmsm_bases *early;
        assert_ok(wmsm_bases_load_start(context, &points, &early, &loading, &error), &error);
        assert_int_equal(wmsm_bases_count(early), problem.count);
        wmsm_job *summing = start(&call, early, 9);
        if (fates[i] == WMSM_ERROR_CANCELLED) wmsm_job_cancel(loading);

        open_gate();
        assert_int_equal(finish(loading, NULL, &error), fates[i]);
        assert_int_equal(finish(summing, NULL, &error), fates[i]);
        if (fates[i] == WMSM_ERROR_POINT) assert_int_equal(error.index, 7);
        assert_true(fates[i] == WMSM_OK ? call_is_right(&call) : call_is_untouched(&call));
        *damaged ^= fates[i] == WMSM_ERROR_POINT;
        wmsm_job_destroy(first);
        wmsm_bases_destroy(early);
    }
}

/* A garbage collector may get the order wrong. */
static void bases_may_be_destroyed_while_jobs_run(void **state) {
    (void)state;
    wmsm_bases *used = load(&problem, context), *idle = load(&problem, context);
    struct call call;
    wmsm_job *job = start_held(&call, used);
    wmsm_bases_destroy(idle);
    wmsm_bases_destroy(used);
    open_gate();
    assert_ok(finish(job, NULL, &error), &error);
    assert_true(call_is_right(&call));
}

static void a_load_that_fails_suggests_the_encoding_that_fits(void **state) {
    (void)state;
    wmsm_encoding big_endian = WMSM_INIT(wmsm_encoding);
    assert_ok(wmsm_encoding_preset("be", WMSM_BN254, &big_endian, &error), &error);
    wmsm_points points = problem_points(&problem);
    points.encoding = &big_endian;
    wmsm_bases *refused;
    assert_int_equal(wmsm_bases_load(context, &points, &refused, &error), WMSM_ERROR_POINT);
    assert_mentions(error.message, "fit the encoding \"le\"");
}

static void empty_input_sums_to_the_identity(void **state) {
    (void)state;
    struct problem empty = problem_create(WMSM_BN254, 0);
    wmsm_bases *none = load(&empty, context);
    assert_int_equal(solve(&empty, context, none, NULL).device, device);
    wmsm_bases_destroy(none);
    problem_destroy(&empty);
}

enum { THREADS = 4, TURNS = 6 };

/* cmocka cannot fail a test from another thread, so this returns what went wrong. */
static void *use_everything(void *argument) {
    const size_t thread = *(size_t *)argument;
    wmsm_points points = problem_points(&problem);
    points.count = 64;
    for (size_t turn = 0; turn < TURNS; turn++) {
        wmsm_bases *own;
        wmsm_job *job, *dropped;
        struct call blocking, started, unwanted;
        char *text;
        if (wmsm_bases_load(context, &points, &own, NULL) != WMSM_OK) return "load";
        call_init(&blocking, &problem, bases, thread, 10 + turn);
        call_init(&started, &problem, own, turn, 20 + thread);
        call_init(&unwanted, &problem, own, 0, 64);
        if (wmsm_compute_start(context, &started.request, &job, NULL) != WMSM_OK ||
            wmsm_compute_start(context, &unwanted.request, &dropped, NULL) != WMSM_OK)
            return "start";
        if (wmsm_job_progress(job) > 1) return "progress";
        wmsm_job_destroy(dropped);
        if (wmsm_profile_export(context, &text, NULL) != WMSM_OK ||
            wmsm_profile_import(context, text, strlen(text), NULL) != WMSM_OK)
            return "profile";
        wmsm_text_destroy(text);
        if (wmsm_compute(context, &blocking.request, NULL, NULL) != WMSM_OK) return "compute";
        if (finish(job, &started.report, NULL) != WMSM_OK) return "wait";
        wmsm_bases_destroy(own);
        if (!call_is_right(&blocking) || !call_is_right(&started)) return "sum";
    }
    return NULL;
}

static void threads_share_a_context_and_its_bases(void **state) {
    (void)state;
    pthread_t threads[THREADS];
    size_t ids[THREADS];
    void *failures[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        ids[i] = i;
        assert_int_equal(pthread_create(&threads[i], NULL, use_everything, &ids[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++) pthread_join(threads[i], &failures[i]);
    for (size_t i = 0; i < THREADS; i++)
        if (failures[i]) fail_test("thread %zu: %s", i, (char *)failures[i]);
}

/* With its own context, whose job is held in mid-run while the other two are destroyed. */
static void a_context_its_bases_and_its_job_are_destroyed_in_any_order(void **state) {
    (void)state;
    wmsm_context *const shared = context;
    for (unsigned order = 0; order < 6; order++) {
        context = context_with((wmsm_options){.device = device});
        wmsm_bases *own = load(&problem, context);
        struct call call;
        wmsm_job *job = start_held(&call, own);
        const unsigned job_turn = order / 2;
        bool context_is_next = order % 2;
        for (unsigned turn = 0; turn < 3; turn++) {
            if (turn == job_turn) {
                open_gate();
                assert_ok(finish(job, &call.report, &error), &error);
                continue;
            }
            if (context_is_next)
                wmsm_context_destroy(context);
            else
                wmsm_bases_destroy(own);
            context_is_next = !context_is_next;
        }
        assert_true(call_is_right(&call) && call.report.device == device);
    }
    context = shared;
}

struct ending {
    unsigned calls;
    wmsm_status status;
    bool done;
    wmsm_job *job;         /* for the callback to destroy, or NULL */
    struct call *follower; /* for it to run, or NULL */
};

static void note_ending(void *user, wmsm_status status) {
    struct ending *ending = user;
    ending->calls++;
    ending->status = status;
    if (ending->follower)
        ending->status = wmsm_compute(context, &ending->follower->request, NULL, NULL);
    wmsm_job_destroy(ending->job);
    signal_and_await(&ending->done, NULL);
}

static void a_job_calls_back_once_however_it_ends(void **state) {
    (void)state;
    struct call held, queued, late;
    struct ending first = {0}, cancelled = {0}, ended = {0};
    wmsm_job *running = start_held(&held, bases), *waiting = start(&queued, bases, 9);
    assert_ok(wmsm_job_on_end(running, note_ending, &first, &error), &error);
    assert_ok(wmsm_job_on_end(waiting, note_ending, &cancelled, &error), &error);
    assert_int_equal(wmsm_job_on_end(running, note_ending, &first, &error), WMSM_ERROR_ARGUMENT);
    wmsm_job_destroy(waiting);
    assert_true(cancelled.calls == 1 && cancelled.status == WMSM_ERROR_CANCELLED && !first.calls);

    open_gate();
    signal_and_await(NULL, &first.done);
    assert_true(first.status == WMSM_OK && call_is_right(&held));
    wmsm_job_destroy(running);
    assert_int_equal(first.calls, 1);

    wmsm_job *job = start(&late, bases, 9);
    assert_ok(wmsm_job_wait(job, WMSM_FOREVER, &error), &error);
    assert_ok(wmsm_job_on_end(job, note_ending, &ended, &error), &error);
    assert_true(ended.calls == 1 && ended.status == WMSM_OK);
    wmsm_job_destroy(job);
}

/* The callback's own call has to wait for a job that only the callback's thread can run. */
static void a_callback_may_wait_for_later_jobs(void **state) {
    (void)state;
    struct call held, queued, follower;
    struct ending ending = {.job = start_held(&held, bases), .follower = &follower};
    wmsm_job *between = start(&queued, bases, 9);
    call_init(&follower, &problem, bases, 0, 20);
    assert_ok(wmsm_job_on_end(ending.job, note_ending, &ending, &error), &error);
    open_gate();
    signal_and_await(NULL, &ending.done);
    assert_true(ending.status == WMSM_OK && call_is_right(&follower) && call_is_right(&queued));
    wmsm_job_destroy(between);
}

/* Only on the CPU: the context is then freed behind the test's back, and a GPU's driver must not be
 * in use when the process exits. */
static void a_callback_may_destroy_the_last_user_of_its_context(void **state) {
    (void)state;
    wmsm_context *const shared = context;
    context = context_with((wmsm_options){.device = WMSM_DEVICE_CPU});
    wmsm_bases *own = load(&problem, context);
    struct call held;
    struct ending ending = {.job = start_held(&held, own)};
    assert_ok(wmsm_job_on_end(ending.job, note_ending, &ending, &error), &error);
    wmsm_context_destroy(context);
    wmsm_bases_destroy(own);
    open_gate();
    signal_and_await(NULL, &ending.done);
    assert_true(ending.status == WMSM_OK && call_is_right(&held));
    context = shared;
}

/* Every third is withdrawn from the middle, from the back first. */
static void a_long_queue_keeps_its_order(void **state) {
    (void)state;
    enum { JOBS = 90 };
    struct call held, *calls = allocate(JOBS, sizeof *calls);
    wmsm_job *first = start_held(&held, bases), *jobs[JOBS];
    for (size_t i = 0; i < JOBS; i++) jobs[i] = start(&calls[i], bases, i % 5);
    for (size_t i = JOBS; i > 0; i -= 3) wmsm_job_destroy(jobs[i - 1]);
    jobs[JOBS - 1] = start(&calls[JOBS - 1], bases, 7);
    open_gate();
    assert_ok(finish(jobs[JOBS - 1], NULL, &error), &error);
    for (size_t i = 0; i + 1 < JOBS; i++) {
        assert_true(i % 3 == 2 ? call_is_untouched(&calls[i]) : call_is_right(&calls[i]));
        if (i % 3 != 2) wmsm_job_destroy(jobs[i]);
    }
    wmsm_job_destroy(first);
    free(calls);
}

static int set_up(void **state) {
    (void)state;
    problem = problem_create(WMSM_BN254, 512);
    context = context_with((wmsm_options){.device = device, .threads = 3});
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

int main(int argc, char **argv) {
    device = argc > 1 && strcmp(argv[1], "cpu") == 0 ? WMSM_DEVICE_CPU : WMSM_DEVICE_GPU;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_running_job_is_pending_and_then_has_its_report),
        cmocka_unit_test(jobs_run_in_order_and_descriptors_are_copied),
        cmocka_unit_test(a_signal_handler_cancels_a_running_job),
        cmocka_unit_test(a_queued_job_is_cancelled_without_waiting_for_those_before_it),
        cmocka_unit_test(requests_share_the_fate_of_a_load_that_has_not_ended),
        cmocka_unit_test(bases_may_be_destroyed_while_jobs_run),
        cmocka_unit_test(a_context_its_bases_and_its_job_are_destroyed_in_any_order),
        cmocka_unit_test(a_job_calls_back_once_however_it_ends),
        cmocka_unit_test(a_callback_may_wait_for_later_jobs),
        cmocka_unit_test(a_callback_may_destroy_the_last_user_of_its_context),
        cmocka_unit_test(a_long_queue_keeps_its_order),
        cmocka_unit_test(a_load_that_fails_suggests_the_encoding_that_fits),
        cmocka_unit_test(empty_input_sums_to_the_identity),
        cmocka_unit_test(threads_share_a_context_and_its_bases),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
