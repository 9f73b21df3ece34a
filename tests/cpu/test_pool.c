#include <stdatomic.h>

#include "base/clock.h"
#include "base/pool.h"
#include "base/thread.h"
#include "support/testing.h"

enum { THREADS = 5, MOST_TASKS = 40 };

struct tally {
    unsigned runs[MOST_TASKS]; /* plain, so that ThreadSanitizer checks the pool's ordering */
    atomic_bool busy[THREADS];
    atomic_bool shared_a_worker;
    atomic_uint arrived, met;
};

static void count_task(void *argument, size_t task, unsigned worker) {
    struct tally *tally = argument;
    if (atomic_exchange(&tally->busy[worker], true)) tally->shared_a_worker = true;
    tally->runs[task]++;
    tally->busy[worker] = false;
}

static void each_task_runs_once(void **state) {
    (void)state;
    struct pool *pool;
    assert_int_equal(pool_create(THREADS, &pool, NULL), WMSM_OK);
    assert_int_equal(pool_size(pool), THREADS);
    for (size_t round = 0; round < 3000; round++) {
        struct tally tally = {0};
        const size_t count = round * 7 % (MOST_TASKS + 1);
        pool_run(round % 10 ? pool : NULL, count_task, &tally, count);
        for (size_t task = 0; task < MOST_TASKS; task++)
            assert_int_equal(tally.runs[task], task < count);
        assert_false(tally.shared_a_worker);
    }
    pool_destroy(pool);
}

static void meet_task(void *argument, size_t task, unsigned worker) {
    struct tally *tally = argument;
    (void)task;
    (void)worker;
    const double deadline = clock_ms() + 20000;
    tally->arrived++;
    while (tally->arrived < THREADS && clock_ms() < deadline) thread_sleep(0.2);
    tally->met += tally->arrived == THREADS && clock_ms() < deadline;
}

/* Tasks that wait for each other end only if every worker has been woken. */
static void sleeping_workers_all_wake(void **state) {
    (void)state;
    struct pool *pool;
    assert_int_equal(pool_create(THREADS, &pool, NULL), WMSM_OK);
    for (unsigned round = 0; round < 40; round++) {
        struct tally tally = {0};
        pool_run(pool, meet_task, &tally, THREADS);
        assert_int_equal(tally.met, THREADS);
        thread_sleep(round * 0.02);
    }
    pool_destroy(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_task_runs_once),
        cmocka_unit_test(sleeping_workers_all_wake),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
