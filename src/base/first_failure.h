/* Records the lowest-numbered task of a pool_run that failed, so that the error does not depend on
 * how threads interleave. */
#ifndef WMSM_BASE_FIRST_FAILURE_H
#define WMSM_BASE_FIRST_FAILURE_H

#include <stdatomic.h>
#include <stdbool.h>

#include "base/control.h"
#include "base/error.h"

struct first_failure {
    atomic_size_t task;
    atomic_bool locked;
    wmsm_error error;
};

#define NO_FAILURE                                                                                 \
    { .task = SIZE_MAX }

/* Whether an earlier task has failed already, in which case `task` can be skipped. */
static inline bool failure_precedes(struct first_failure *failure, size_t task) {
    return failure->task < task;
}

static inline void failure_record(struct first_failure *failure, size_t task,
                                  const wmsm_error *error) {
    while (atomic_exchange(&failure->locked, true)) {
    }
    if (task < failure->task) {
        failure->task = task;
        failure->error = *error;
    }
    failure->locked = false;
}

/* Returns the recorded failure, or WMSM_OK. Call it after the run has ended. */
static inline wmsm_status failure_report(const struct first_failure *failure, wmsm_error *error) {
    if (error && failure->error.status != WMSM_OK) *error = failure->error;
    return failure->error.status;
}

#endif
