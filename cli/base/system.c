#include "base/system.h"

#include "base/cleanup.h"
#include "base/failure.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

/* Starting a thread costs more than working through fewer items than this. */
#define MIN_SHARE 2048

void *allocate(uint64_t count, size_t size) {
    void *memory = count < SIZE_MAX ? calloc(count ? (size_t)count : 1, size) : NULL;
    if (memory) return memory;
    (void)fprintf(stderr, "wmsm: out of memory for %.0f bytes\n", (double)count * (double)size);
    cleanup_run();
    _Exit(STATUS_SYSTEM);
}

uint64_t peak_host_bytes(void) {
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
    return (uint64_t)usage.ru_maxrss;
#else
    return (uint64_t)usage.ru_maxrss * 1024;
#endif
}

double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

uint32_t core_count(void) {
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores > 1 ? (uint32_t)cores : 1;
}

struct share_worker {
    void (*work)(void *user, struct thread_share share);
    void *user;
    struct thread_share share;
    pthread_t thread;
    bool started;
};

static void *run_worker(void *argument) {
    struct share_worker *worker = argument;
    worker->work(worker->user, worker->share);
    return NULL;
}

uint32_t share_out(uint64_t count, void (*work)(void *user, struct thread_share share),
                   void *user) {
    uint32_t cores = count / MIN_SHARE > 1 ? core_count() : 1, shares = 1;
    while (shares < cores && shares < MAX_SHARES && shares < count / MIN_SHARE) shares++;

    struct share_worker workers[MAX_SHARES];
    for (uint32_t i = 0; i < shares; i++) {
        uint64_t first = count * i / shares, end = count * (i + 1) / shares;
        struct share_worker *worker = &workers[i];
        *worker = (struct share_worker){work, user, .share = {i, first, (size_t)(end - first)}};
        worker->started =
            i + 1 < shares && pthread_create(&worker->thread, NULL, run_worker, worker) == 0;
        if (!worker->started) run_worker(worker);
    }
    for (uint32_t i = 0; i < shares; i++)
        if (workers[i].started) pthread_join(workers[i].thread, NULL);
    return shares;
}
