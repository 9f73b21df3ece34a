/* A context's jobs, in the order of their start.
 *
 * A turn is one step of the first job, and the wait after it. One thread at a time has the turn,
 * and with it the context's devices and pool. A blocking call takes the turns of its own job. The
 * driver thread takes those of the others; where no thread can start, whoever polls or waits does.
 */
#ifndef WMSM_API_QUEUE_H
#define WMSM_API_QUEUE_H

#include <wmsm/wmsm.h>

#include "base/thread.h"

struct queue {
    struct monitor monitor; /* guards all here, and the outcome of each job */
    wmsm_job *first;
    bool turn_taken, closing;
    struct thread driver;
    wmsm_bases *discarded; /* destroyed by the caller, to be freed between turns */
};

bool queue_init(struct queue *queue);
void queue_close(struct queue *queue);

/* Adds a job and returns. */
void queue_start(wmsm_job *job);
/* Adds a job and runs it on this thread. */
wmsm_status queue_run(wmsm_job *job, wmsm_error *error);
/* The job's status once it has ended or `ms` have passed. With 0 it never waits. */
wmsm_status queue_await(wmsm_job *job, double ms, wmsm_error *error);
/* The job's status as it stands. */
wmsm_status queue_peek(const wmsm_job *job);

/* Frees the bases as soon as no job uses them or has the turn. It never waits for that. */
void queue_discard(wmsm_bases *bases);

#endif
