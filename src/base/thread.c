#include "base/thread.h"

#ifndef WMSM_NO_THREADS

#include <math.h>
#include <stdint.h>
#include <time.h>

/* Shader compilers recurse deeply, and some systems give a thread only 128 KiB. */
enum { STACK_BYTES = 8 << 20 };

static struct timespec later_by(struct timespec time, double ms) {
    const int64_t nanoseconds = time.tv_nsec + (int64_t)(ms * 1e6);
    time.tv_sec += (time_t)(nanoseconds / 1000000000);
    time.tv_nsec = (long)(nanoseconds % 1000000000);
    return time;
}

bool monitor_init(struct monitor *monitor) {
    if (pthread_mutex_init(&monitor->mutex, NULL) != 0) return false;
    if (pthread_cond_init(&monitor->changed, NULL) == 0) return true;
    pthread_mutex_destroy(&monitor->mutex);
    return false;
}

void monitor_destroy(struct monitor *monitor) {
    pthread_cond_destroy(&monitor->changed);
    pthread_mutex_destroy(&monitor->mutex);
}

void monitor_enter(struct monitor *monitor) { pthread_mutex_lock(&monitor->mutex); }

void monitor_leave(struct monitor *monitor) { pthread_mutex_unlock(&monitor->mutex); }

void monitor_wait(struct monitor *monitor, double ms) {
    if (ms == INFINITY) {
        pthread_cond_wait(&monitor->changed, &monitor->mutex);
        return;
    }
    /* On macOS a condition variable can only time out by the real-time clock. */
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    const struct timespec deadline = later_by(now, ms);
    pthread_cond_timedwait(&monitor->changed, &monitor->mutex, &deadline);
}

void monitor_notify(struct monitor *monitor) { pthread_cond_broadcast(&monitor->changed); }

bool thread_start(struct thread *thread, void *(*run)(void *), void *argument) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) return false;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    thread->started = pthread_create(&thread->handle, &attributes, run, argument) == 0;
    pthread_attr_destroy(&attributes);
    return thread->started;
}

void thread_join(struct thread *thread) {
    if (thread->started) pthread_join(thread->handle, NULL);
    thread->started = false;
}

void thread_detach(struct thread *thread) {
    pthread_detach(thread->handle);
    thread->started = false;
}

const void *thread_identity(void) {
    static _Thread_local char mark;
    return &mark;
}

void thread_sleep(double ms) {
    const struct timespec time = later_by((struct timespec){0}, ms);
    nanosleep(&time, NULL);
}

void thread_after_fork(void (*run)(void)) {
#ifdef _WIN32
    (void)run;
#else
    (void)pthread_atfork(NULL, NULL, run);
#endif
}

#else

bool monitor_init(struct monitor *monitor) { return (void)monitor, true; }
void monitor_destroy(struct monitor *monitor) { (void)monitor; }
void monitor_enter(struct monitor *monitor) { (void)monitor; }
void monitor_leave(struct monitor *monitor) { (void)monitor; }
void monitor_wait(struct monitor *monitor, double ms) { (void)monitor, (void)ms; }
void monitor_notify(struct monitor *monitor) { (void)monitor; }

bool thread_start(struct thread *thread, void *(*run)(void *), void *argument) {
    return (void)thread, (void)run, (void)argument, false;
}

void thread_join(struct thread *thread) { (void)thread; }
void thread_detach(struct thread *thread) { (void)thread; }
const void *thread_identity(void) { return ""; }
void thread_sleep(double ms) { (void)ms; }
void thread_after_fork(void (*run)(void)) { (void)run; }

#endif
