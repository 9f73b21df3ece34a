/* Work on a GPU is a task: a state machine that never waits, so that a browser's promises can drive
 * it as well as a thread can. A task borrows all that its starting call was given. Several may be
 * under way on one GPU, and their submissions run in the order in which they were made. */
#ifndef WMSM_GPU_TASK_H
#define WMSM_GPU_TASK_H

#include <stdbool.h>

#include <wmsm/core.h>

/* The head of each task's own struct. */
struct task {
    /* Does what can be done now. After WMSM_PENDING, call the device's `wait` and step again. */
    wmsm_status (*step)(struct task *, wmsm_error *);
    /* Allowed at any moment: it cancels a task that has not ended, and the GPU stays usable. */
    void (*destroy)(struct task *);
    double progress; /* 0 to 1 */
    bool submitted;  /* only its read-back remains, so later work can be queued behind it */
};

/* Destroys `*task`, if there is one. */
static inline void task_drop(struct task **task) {
    if (*task) (*task)->destroy(*task);
    *task = NULL;
}

/* Steps `*task`, and drops it once it has ended. */
static inline wmsm_status task_advance(struct task **task, wmsm_error *error) {
    const wmsm_status status = (*task)->step(*task, error);
    if (status != WMSM_PENDING) task_drop(task);
    return status;
}

#endif
