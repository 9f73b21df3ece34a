/* What a job shares with the work that it runs: a way to stop it and a way to watch it. */
#ifndef WMSM_BASE_CONTROL_H
#define WMSM_BASE_CONTROL_H

#include <stdatomic.h>
#include <stdbool.h>

#include "base/error.h"

enum { PROGRESS_FULL = 1 << 20 };

struct control {
    atomic_bool cancelled;
    atomic_uint progress; /* of the current task, from 0 to PROGRESS_FULL */
};

static inline wmsm_status check_cancelled(const struct control *control, wmsm_error *error) {
    if (!atomic_load_explicit(&control->cancelled, memory_order_relaxed)) return WMSM_OK;
    return fail(error, WMSM_ERROR_CANCELLED, "the job was cancelled");
}

#endif
