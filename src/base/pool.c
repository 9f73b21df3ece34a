#ifdef __linux__
#define _GNU_SOURCE /* for sched_getaffinity */
#elif defined(__APPLE__)
#define _DARWIN_C_SOURCE 1 /* for _SC_NPROCESSORS_ONLN */
#endif

#include "base/pool.h"

#include "base/error.h"

static void run_alone(pool_task run, void *argument, size_t count) {
    for (size_t task = 0; task < count; task++) run(argument, task, 0);
}

#ifdef WMSM_NO_THREADS

wmsm_status pool_create(unsigned threads, struct pool **pool, wmsm_error *error) {
    (void)threads;
    (void)error;
    *pool = NULL;
    return WMSM_OK;
}

void pool_destroy(struct pool *pool) { (void)pool; }

unsigned pool_size(const struct pool *pool) {
    (void)pool;
    return 1;
}

void pool_run(struct pool *pool, pool_task run, void *argument, size_t count) {
    (void)pool;
    run_alone(run, argument, count);
}

void pool_stand_by(struct pool *pool, double ms) {
    (void)pool;
    (void)ms;
}

#else

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/integer.h"

enum { MAX_THREADS = 1024, STACK_BYTES = 1 << 20 };

/* An idle thread spins this long before it sleeps, because runs tend to come in bursts. */
static const double spin_ms = 0.1;

struct worker {
    struct pool *pool;
    pthread_t thread;
};

struct pool {
    /* The current run. A thread reads these only once it has claimed a task, and the run cannot end
     * before that task does. */
    pool_task run;
    void *argument;
    size_t count;

    atomic_size_t unclaimed, unfinished;
    atomic_uint sleepers;
    atomic_bool closing;
    _Atomic double standing_by_until;
    pthread_mutex_t mutex;
    pthread_cond_t work_posted, work_done;
    unsigned size, started;  /* both include the calling thread */
    struct worker workers[]; /* worker 0 is the calling thread */
};

static unsigned core_count(void) {
#ifdef _WIN32
    return (unsigned)pthread_num_processors_np();
#else
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return (unsigned)CPU_COUNT(&allowed);
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (unsigned)online : 1;
#endif
}

static bool has_work(struct pool *pool) { return pool->unclaimed > 0 || pool->closing; }

static bool stands_by(struct pool *pool) { return clock_ms() < pool->standing_by_until; }

static bool is_done(struct pool *pool) { return pool->unfinished == 0; }

static bool spin_until(bool (*ready)(struct pool *), struct pool *pool) {
    const double deadline = clock_ms() + spin_ms;
    while (!ready(pool)) {
        if (clock_ms() > deadline) return false;
        sched_yield();
    }
    return true;
}

/* Waking a thread takes microseconds, so wake-ups spread as a binary tree: each thread wakes two
 * more before it starts work. */
static void wake_two(struct pool *pool) {
    if (pool->sleepers == 0 || pool->unclaimed == 0) return;
    /* A thread holds the mutex from marking itself asleep until it waits, so taking the mutex here
     * prevents a lost wake-up. */
    pthread_mutex_lock(&pool->mutex);
    pthread_mutex_unlock(&pool->mutex);
    pthread_cond_signal(&pool->work_posted);
    if (pool->unclaimed > 1) pthread_cond_signal(&pool->work_posted);
}

static void run_tasks(struct pool *pool, unsigned worker) {
    wake_two(pool);
    for (size_t left = pool->unclaimed; left > 0;) {
        if (!atomic_compare_exchange_weak(&pool->unclaimed, &left, left - 1)) continue;
        pool->run(pool->argument, pool->count - left, worker);
        if (atomic_fetch_sub(&pool->unfinished, 1) == 1 && worker != 0) {
            pthread_mutex_lock(&pool->mutex);
            pthread_cond_signal(&pool->work_done);
            pthread_mutex_unlock(&pool->mutex);
        }
        left = pool->unclaimed;
    }
}

static void *work(void *argument) {
    struct worker *self = argument;
    struct pool *pool = self->pool;
    while (!pool->closing) {
        run_tasks(pool, (unsigned)(self - pool->workers));
        if (spin_until(has_work, pool) || stands_by(pool)) continue;
        pthread_mutex_lock(&pool->mutex);
        pool->sleepers++;
        while (!has_work(pool) && !stands_by(pool))
            pthread_cond_wait(&pool->work_posted, &pool->mutex);
        pool->sleepers--;
        pthread_mutex_unlock(&pool->mutex);
    }
    return NULL;
}

/* If the system refuses a thread, the others do its share. */
static void start_workers(struct pool *pool, size_t wanted) {
    pthread_attr_t attributes;
    if (pool->started >= wanted || pthread_attr_init(&attributes) != 0) return;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    for (; pool->started < wanted; pool->started++) {
        struct worker *worker = &pool->workers[pool->started];
        worker->pool = pool;
        if (pthread_create(&worker->thread, &attributes, work, worker) != 0) break;
    }
    pthread_attr_destroy(&attributes);
}

wmsm_status pool_create(unsigned threads, struct pool **pool, wmsm_error *error) {
    if (threads == 0) threads = core_count();
    threads = MIN(threads, MAX_THREADS);
    struct pool *made = calloc(1, sizeof *made + threads * sizeof(struct worker));
    if (!made) return fail_memory(error);
    made->size = threads;
    made->started = 1;
    pthread_mutex_init(&made->mutex, NULL);
    pthread_cond_init(&made->work_posted, NULL);
    pthread_cond_init(&made->work_done, NULL);
    *pool = made;
    return WMSM_OK;
}

void pool_destroy(struct pool *pool) {
    if (!pool) return;
    pthread_mutex_lock(&pool->mutex);
    pool->closing = true;
    pthread_cond_broadcast(&pool->work_posted);
    pthread_mutex_unlock(&pool->mutex);
    for (unsigned i = 1; i < pool->started; i++) pthread_join(pool->workers[i].thread, NULL);
    pthread_cond_destroy(&pool->work_done);
    pthread_cond_destroy(&pool->work_posted);
    pthread_mutex_destroy(&pool->mutex);
    free(pool);
}

unsigned pool_size(const struct pool *pool) { return pool ? pool->size : 1; }

void pool_run(struct pool *pool, pool_task run, void *argument, size_t count) {
    if (pool_size(pool) == 1 || count <= 1) {
        run_alone(run, argument, count);
        return;
    }
    pool->standing_by_until = 0;
    pool->run = run;
    pool->argument = argument;
    pool->count = count;
    pool->unfinished = count;
    pool->unclaimed = count;
    start_workers(pool, MIN(count, pool->size));
    run_tasks(pool, 0);
    if (spin_until(is_done, pool)) return;
    pthread_mutex_lock(&pool->mutex);
    while (!is_done(pool)) pthread_cond_wait(&pool->work_done, &pool->mutex);
    pthread_mutex_unlock(&pool->mutex);
}

void pool_stand_by(struct pool *pool, double ms) {
    if (pool_size(pool) == 1 || ms <= 0) return;
    pthread_mutex_lock(&pool->mutex);
    pool->standing_by_until = clock_ms() + ms;
    pthread_mutex_unlock(&pool->mutex);
    pthread_cond_broadcast(&pool->work_posted);
}

#endif
