/* The static functions here are called from inside the queue's monitor. */
#include "api/queue.h"

#include <math.h>

#include "api/bases.h"
#include "api/context.h"
#include "api/job.h"
#include "base/clock.h"
#include "base/integer.h"

/* A signal handler can cancel a job but cannot notify, so those who wait look this often. */
enum { CANCEL_CHECK_MS = 50 };

static void free_discarded(struct queue *queue) {
    if (queue->turn_taken) return;
    for (wmsm_bases **link = &queue->discarded; *link;) {
        wmsm_bases *bases = *link;
        if (bases->jobs) {
            link = &bases->next_discarded;
        } else {
            *link = bases->next_discarded;
            bases_free(bases);
        }
    }
}

static void append(struct queue *queue, wmsm_job *job) {
    wmsm_job **link = &queue->first;
    while (*link) link = &(*link)->next;
    *link = job;
    if (job->bases) job->bases->jobs++;
}

static void retire(struct queue *queue, wmsm_job *job, wmsm_status status) {
    wmsm_job **link = &queue->first;
    while (*link != job) link = &(*link)->next;
    *link = job->next;
    if (job->bases) job->bases->jobs--;
    job->status = status;
    monitor_notify(&queue->monitor);
}

/* False if the job has to wait for a device. */
static bool take_turn(struct queue *queue, bool may_wait) {
    wmsm_job *job = queue->first;
    queue->turn_taken = job->begun = true;
    monitor_leave(&queue->monitor);

    const wmsm_status status = job_step(job);
    if (status == WMSM_PENDING && may_wait) lanes_wait(job->context);

    monitor_enter(&queue->monitor);
    queue->turn_taken = false;
    if (status != WMSM_PENDING) retire(queue, job, status);
    free_discarded(queue);
    return status != WMSM_PENDING;
}

static bool needs_driving(const struct queue *queue) {
    return queue->first && !queue->first->attended && !queue->turn_taken;
}

static void *drive(void *argument) {
    struct queue *queue = argument;
    monitor_enter(&queue->monitor);
    while (!queue->closing) {
        if (needs_driving(queue))
            take_turn(queue, true);
        else
            monitor_wait(&queue->monitor, INFINITY);
    }
    monitor_leave(&queue->monitor);
    return NULL;
}

static bool turn_falls_to_waiter(const struct queue *queue, const wmsm_job *awaited) {
    if (awaited->attended && queue->first == awaited) return !queue->turn_taken;
    return !queue->driver.started && needs_driving(queue);
}

static wmsm_status await(struct queue *queue, wmsm_job *job, double ms, wmsm_error *error) {
    const double deadline = clock_ms() + ms;
    for (bool in_time = true; job->status == WMSM_PENDING && in_time;) {
        if (!job->begun && job_is_cancelled(job)) {
            retire(queue, job, job_fail_cancelled(&job->error));
            free_discarded(queue);
        } else if (turn_falls_to_waiter(queue, job)) {
            in_time = take_turn(queue, ms > 0) || clock_ms() < deadline;
        } else {
            const double left = deadline - clock_ms();
            in_time = left > 0;
            if (in_time) monitor_wait(&queue->monitor, MIN(left, CANCEL_CHECK_MS));
        }
    }
    if (job->status > WMSM_PENDING && error) *error = job->error;
    return job->status;
}

bool queue_init(struct queue *queue) { return monitor_init(&queue->monitor); }

void queue_close(struct queue *queue) {
    monitor_enter(&queue->monitor);
    queue->closing = true;
    monitor_notify(&queue->monitor);
    monitor_leave(&queue->monitor);
    thread_join(&queue->driver);
    monitor_destroy(&queue->monitor);
}

void queue_start(wmsm_job *job) {
    struct queue *queue = &job->context->queue;
    monitor_enter(&queue->monitor);
    append(queue, job);
    if (!queue->driver.started) thread_start(&queue->driver, drive, queue);
    monitor_notify(&queue->monitor);
    monitor_leave(&queue->monitor);
}

wmsm_status queue_run(wmsm_job *job, wmsm_error *error) {
    struct queue *queue = &job->context->queue;
    monitor_enter(&queue->monitor);
    job->attended = true;
    append(queue, job);
    const wmsm_status status = await(queue, job, INFINITY, error);
    monitor_leave(&queue->monitor);
    return status;
}

wmsm_status queue_await(wmsm_job *job, double ms, wmsm_error *error) {
    struct queue *queue = &job->context->queue;
    monitor_enter(&queue->monitor);
    const wmsm_status status = await(queue, job, ms, error);
    monitor_leave(&queue->monitor);
    return status;
}

wmsm_status queue_peek(const wmsm_job *job) {
    struct queue *queue = &job->context->queue;
    monitor_enter(&queue->monitor);
    const wmsm_status status = job->status;
    monitor_leave(&queue->monitor);
    return status;
}

void queue_discard(wmsm_bases *bases) {
    struct queue *queue = &bases->context->queue;
    monitor_enter(&queue->monitor);
    bases->next_discarded = queue->discarded;
    queue->discarded = bases;
    free_discarded(queue);
    monitor_leave(&queue->monitor);
}
