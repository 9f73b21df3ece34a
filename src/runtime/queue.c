/* The static functions here are called from inside the queue's monitor. */
#include "runtime/queue.h"

#include <math.h>

#include "base/clock.h"
#include "base/integer.h"

/* A signal handler can cancel a job but cannot notify, so waiting threads check this often. */
enum { CANCEL_CHECK_MS = 50 };

/* It lies on its thread's stack, since the callback may free the job. */
struct running_callback {
    struct running_callback *next;
    const struct queue_entry *entry;
    const void *thread;
};

static void free_garbage(struct queue *queue) {
    while (queue->garbage && !queue->turn_taken) {
        struct garbage *garbage = queue->garbage;
        queue->garbage = garbage->next;
        garbage->free(garbage);
    }
}

static void append(struct queue *queue, struct queue_entry *entry) {
    entry->status = WMSM_PENDING;
    entry->link = queue->end;
    *queue->end = entry;
    queue->end = &entry->next;
}

static void take_out(struct queue *queue, struct queue_entry *entry) {
    *entry->link = entry->next;
    if (entry->next)
        entry->next->link = entry->link;
    else
        queue->end = entry->link;
}

/* The entry may be gone when this returns. */
static void announce(struct queue *queue, struct queue_entry *entry, wmsm_status status) {
    entry->status = status;
    monitor_notify(&queue->monitor);
    if (!entry->callback) return;

    struct running_callback running = {queue->callbacks, entry, thread_identity()};
    queue->callbacks = &running;
    monitor_leave(&queue->monitor);
    entry->callback(entry->user, status);
    monitor_enter(&queue->monitor);
    struct running_callback **link = &queue->callbacks;
    while (*link != &running) link = &(*link)->next;
    *link = running.next;
    monitor_notify(&queue->monitor);
}

/* False if the job has to wait for a device. */
static bool take_turn(struct queue *queue, bool may_wait) {
    struct queue_entry *entry = queue->first;
    queue->turn_taken = entry->begun = true;
    monitor_leave(&queue->monitor);
    const wmsm_status status = entry->take_turn(entry, may_wait);
    monitor_enter(&queue->monitor);
    queue->turn_taken = false;
    free_garbage(queue);
    if (status == WMSM_PENDING) return false;
    take_out(queue, entry);
    announce(queue, entry, status);
    return true;
}

static void withdraw(struct queue *queue, struct queue_entry *entry) {
    entry->begun = true;
    take_out(queue, entry);
    monitor_leave(&queue->monitor);
    const wmsm_status status = entry->withdraw(entry);
    monitor_enter(&queue->monitor);
    announce(queue, entry, status);
}

static bool needs_driving(const struct queue *queue) {
    return queue->first && !queue->first->attended && !queue->turn_taken;
}

static void *drive(void *argument) {
    struct queue *queue = argument;
    monitor_enter(&queue->monitor);
    queue->driver_identity = thread_identity();
    while (!queue->closing) {
        if (needs_driving(queue))
            take_turn(queue, true);
        else
            monitor_wait(&queue->monitor, INFINITY);
    }
    monitor_leave(&queue->monitor);
    if (queue->when_closed) {
        monitor_destroy(&queue->monitor);
        queue->when_closed(queue);
    }
    return NULL;
}

/* A callback that waits on the driver's thread has to do the driver's work. */
static bool turn_falls_to_waiter(const struct queue *queue, const struct queue_entry *awaited) {
    if (awaited->attended && queue->first == awaited) return !queue->turn_taken;
    const bool driven = queue->driver.started && queue->driver_identity != thread_identity();
    return !driven && needs_driving(queue);
}

static wmsm_status await(struct queue *queue, struct queue_entry *entry, double ms) {
    const double deadline = clock_ms() + ms;
    for (bool in_time = true; entry->status == WMSM_PENDING && in_time;) {
        if (!entry->begun && atomic_load(&entry->control.cancelled)) {
            withdraw(queue, entry);
        } else if (turn_falls_to_waiter(queue, entry)) {
            in_time = take_turn(queue, ms > 0) || clock_ms() < deadline;
        } else {
            const double left = deadline - clock_ms();
            in_time = left > 0;
            if (in_time) monitor_wait(&queue->monitor, MIN(left, CANCEL_CHECK_MS));
        }
    }
    return entry->status;
}

static bool is_called_back_elsewhere(const struct queue *queue, const struct queue_entry *entry) {
    for (const struct running_callback *at = queue->callbacks; at; at = at->next)
        if (at->entry == entry && at->thread != thread_identity()) return true;
    return false;
}

bool queue_init(struct queue *queue) {
    queue->end = &queue->first;
    return monitor_init(&queue->monitor);
}

void queue_close(struct queue *queue, void (*then)(struct queue *)) {
    monitor_enter(&queue->monitor);
    const bool on_driver = queue->driver_identity == thread_identity();
    queue->closing = true;
    if (on_driver) queue->when_closed = then;
    monitor_notify(&queue->monitor);
    monitor_leave(&queue->monitor);
    if (on_driver) {
        thread_detach(&queue->driver);
        return;
    }
    thread_join(&queue->driver);
    monitor_destroy(&queue->monitor);
    then(queue);
}

void queue_start(struct queue *queue, struct queue_entry *entry) {
    monitor_enter(&queue->monitor);
    append(queue, entry);
    if (!queue->driver.started) thread_start(&queue->driver, drive, queue);
    monitor_notify(&queue->monitor);
    monitor_leave(&queue->monitor);
}

wmsm_status queue_run(struct queue *queue, struct queue_entry *entry) {
    monitor_enter(&queue->monitor);
    entry->attended = true;
    append(queue, entry);
    const wmsm_status status = await(queue, entry, INFINITY);
    monitor_leave(&queue->monitor);
    return status;
}

wmsm_status queue_await(struct queue *queue, struct queue_entry *entry, double ms) {
    monitor_enter(&queue->monitor);
    const wmsm_status status = await(queue, entry, ms);
    monitor_leave(&queue->monitor);
    return status;
}

wmsm_status queue_peek(struct queue *queue, const struct queue_entry *entry) {
    monitor_enter(&queue->monitor);
    const wmsm_status status = entry->status;
    monitor_leave(&queue->monitor);
    return status;
}

void queue_forget(struct queue *queue, struct queue_entry *entry) {
    monitor_enter(&queue->monitor);
    (void)await(queue, entry, INFINITY);
    while (is_called_back_elsewhere(queue, entry)) monitor_wait(&queue->monitor, INFINITY);
    monitor_leave(&queue->monitor);
}

bool queue_call_back(struct queue *queue, struct queue_entry *entry, wmsm_job_callback callback,
                     void *user) {
    monitor_enter(&queue->monitor);
    const bool is_first = !entry->callback;
    const wmsm_status status = entry->status;
    if (is_first) {
        entry->callback = callback;
        entry->user = user;
    }
    monitor_leave(&queue->monitor);
    if (is_first && status != WMSM_PENDING) callback(user, status);
    return is_first;
}

void queue_discard(struct queue *queue, struct garbage *garbage) {
    monitor_enter(&queue->monitor);
    garbage->next = queue->garbage;
    queue->garbage = garbage;
    free_garbage(queue);
    monitor_leave(&queue->monitor);
}
