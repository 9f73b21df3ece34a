/* Threads and monitors (a mutex with a condition variable). Under WMSM_NO_THREADS a monitor does
 * nothing and starting a thread always fails, which callers handle anyway. */
#ifndef WMSM_BASE_THREAD_H
#define WMSM_BASE_THREAD_H

#include <stdbool.h>

#ifndef WMSM_NO_THREADS
#include <pthread.h>
#endif

struct monitor {
#ifndef WMSM_NO_THREADS
    pthread_mutex_t mutex;
    pthread_cond_t changed;
#else
    char unused;
#endif
};

bool monitor_init(struct monitor *monitor);
void monitor_destroy(struct monitor *monitor);
void monitor_enter(struct monitor *monitor);
void monitor_leave(struct monitor *monitor);

/* Call these with the monitor held. A wait returns when notified, after `ms` (which may be
 * INFINITY), or spuriously. */
void monitor_wait(struct monitor *monitor, double ms);
void monitor_notify(struct monitor *monitor);

struct thread {
    bool started;
#ifndef WMSM_NO_THREADS
    pthread_t handle;
#endif
};

bool thread_start(struct thread *thread, void *(*run)(void *), void *argument);
/* Does nothing unless the thread was started. */
void thread_join(struct thread *thread);
/* Lets a started thread end without being joined. */
void thread_detach(struct thread *thread);
/* A value that no other running thread has. */
const void *thread_identity(void);
void thread_sleep(double ms);
/* Has the child of every later fork call `run`. */
void thread_after_fork(void (*run)(void));

#endif
