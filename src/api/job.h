/* A job is a state machine that never waits for a device. Each kind has a struct of its own that
 * starts with a wmsm_job. */
#ifndef WMSM_API_JOB_H
#define WMSM_API_JOB_H

#include <wmsm/wmsm.h>

#include "base/control.h"
#include "base/error.h"

struct job_kind {
    /* Does all that can be done now. WMSM_PENDING always means that a lane waits for its device. */
    wmsm_status (*step)(wmsm_job *, wmsm_error *);
    /* Optional. After the last step, in the same turn, when no lane has a task any more. */
    void (*end)(wmsm_job *, wmsm_status);
    /* Optional. Frees what the struct points to; on any thread, whether or not the job ran. */
    void (*release)(wmsm_job *);
};

struct wmsm_job {
    const struct job_kind *kind;
    wmsm_context *context;
    wmsm_bases *bases; /* kept alive while the job is queued; may be NULL */

    /* The queue's. */
    wmsm_job *next;
    bool attended; /* by a blocking call, which takes its turns */
    bool begun;
    wmsm_status status;

    /* The turn's, and then fixed. */
    double began_ms;
    wmsm_error error;
    wmsm_report report;

    /* Progress runs from `floor` to the end as that of `control` runs from start to end. */
    struct control control;
    atomic_uint floor, shown;
};

/* A zeroed struct of `size` bytes that starts with a job; NULL if memory is out. */
void *job_create(wmsm_context *context, const struct job_kind *kind, size_t size);
/* Of a job that is not queued. */
void job_free(wmsm_job *job);
/* Runs a new job on this thread and frees it. `report` may be NULL. */
wmsm_status job_run(wmsm_job *job, wmsm_report *report, wmsm_error *error);

/* One step, by the thread that has the turn. */
wmsm_status job_step(wmsm_job *job);

static inline bool job_is_cancelled(const wmsm_job *job) {
    return atomic_load(&job->control.cancelled);
}

static inline wmsm_status job_fail_cancelled(wmsm_error *error) {
    return fail(error, WMSM_ERROR_CANCELLED, "the job was cancelled");
}

void job_set_progress(wmsm_job *job, double share);
/* Another piece of work takes over, and its progress fills what is left. */
void job_restart_progress(wmsm_job *job);

/* Adds a sentence to the report's note. */
void job_note(wmsm_job *job, const char *format, ...) PRINTF_LIKE(2);

#endif
