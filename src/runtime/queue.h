/* A context's jobs, in the order of their start.
 *
 * A turn is one step of the first job, and the wait for its device after it. One thread at a time
 * has the turn, and with it the context's devices and pool. A blocking call takes the turns of its
 * own job. The driver thread takes those of the others; where no thread can start, whoever polls or
 * waits does. */
#ifndef WMSM_RUNTIME_QUEUE_H
#define WMSM_RUNTIME_QUEUE_H

#include <wmsm/wmsm.h>

#include "base/control.h"
#include "base/thread.h"

/* The head of a job. */
struct queue_entry {
    /* One turn, with a wait only if that is allowed. WMSM_PENDING until the job has ended. */
    wmsm_status (*take_turn)(struct queue_entry *, bool may_wait);
    /* In place of any turn, for a job that is cancelled before its first. */
    wmsm_status (*withdraw)(struct queue_entry *);
    struct control control;

    /* Guarded by the queue's monitor. */
    struct queue_entry *next, **link;
    wmsm_status status;
    bool attended; /* a blocking call is running it on its own thread */
    bool begun;
    wmsm_job_callback callback;
    void *user;
};

/* Something that may be freed only while no thread has the turn. */
struct garbage {
    void (*free)(struct garbage *);
    struct garbage *next;
};

struct queue {
    struct monitor monitor; /* guards all here */
    struct queue_entry *first, **end;
    bool turn_taken, closing;
    struct garbage *garbage;
    struct running_callback *callbacks;

    struct thread driver;
    const void *driver_identity;
    void (*when_closed)(struct queue *); /* set if the driver itself closed the queue */
};

bool queue_init(struct queue *queue);
/* Of an empty queue. `then` follows once the driver has stopped: before this returns, unless the
 * caller is a callback on the driver. */
void queue_close(struct queue *queue, void (*then)(struct queue *));

/* Adds a job and returns. */
void queue_start(struct queue *queue, struct queue_entry *entry);
/* Adds a job and runs it on this thread. */
wmsm_status queue_run(struct queue *queue, struct queue_entry *entry);
/* The job's status once it has ended or `ms` have passed. With 0 it never waits. */
wmsm_status queue_await(struct queue *queue, struct queue_entry *entry, double ms);
/* The job's status as it stands. */
wmsm_status queue_peek(struct queue *queue, const struct queue_entry *entry);
/* Waits until the job has ended and no other thread is in its callback. */
void queue_forget(struct queue *queue, struct queue_entry *entry);

/* Has the callback called when the job ends, or now if it has. False if it has had one already. */
bool queue_call_back(struct queue *queue, struct queue_entry *entry, wmsm_job_callback callback,
                     void *user);

/* Frees it as soon as no thread has the turn. It never waits for that. */
void queue_discard(struct queue *queue, struct garbage *garbage);

#endif
