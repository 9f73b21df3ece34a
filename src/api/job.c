#include "api/job.h"

#include <math.h>

#include "api/sized.h"

wmsm_status job_launch(wmsm_status created, wmsm_job *const *job) {
    if (created == WMSM_OK) job_start(*job);
    return created;
}

static wmsm_status outcome(const wmsm_job *job, wmsm_status status, wmsm_error *error) {
    if (status > WMSM_PENDING && error) *error = job->error;
    return status;
}

wmsm_status job_complete(wmsm_job *job, wmsm_report *report, wmsm_error *error) {
    wmsm_status status = report ? sized_check("wmsm_report", report, error) : WMSM_OK;
    if (status == WMSM_OK) status = outcome(job, job_run(job), error);
    if (status == WMSM_OK && report) status = SIZED_WRITE(wmsm_report, report, &job->report, error);
    job_free(job);
    return status;
}

double wmsm_job_progress(const wmsm_job *job) { return job ? job_progress((wmsm_job *)job) : 0; }

wmsm_status wmsm_job_poll(wmsm_job *job, wmsm_error *error) { return wmsm_job_wait(job, 0, error); }

wmsm_status wmsm_job_wait(wmsm_job *job, uint32_t timeout_ms, wmsm_error *error) {
    REQUIRE(job, error);
    const double ms = timeout_ms == WMSM_FOREVER ? INFINITY : (double)timeout_ms;
    return outcome(job, queue_await(&job->context->queue, &job->entry, ms), error);
}

wmsm_status wmsm_job_report(const wmsm_job *job, wmsm_report *report, wmsm_error *error) {
    REQUIRE(job, error);
    const wmsm_status status = queue_peek(&job->context->queue, &job->entry);
    if (status != WMSM_OK)
        return fail(error, WMSM_ERROR_ARGUMENT, "a job that %s has no report",
                    status == WMSM_PENDING ? "is still running" : "failed");
    return SIZED_WRITE(wmsm_report, report, &job->report, error);
}

wmsm_status wmsm_job_on_end(wmsm_job *job, wmsm_job_callback callback, void *user,
                            wmsm_error *error) {
    REQUIRE(job, error);
    REQUIRE(callback, error);
    if (queue_call_back(&job->context->queue, &job->entry, callback, user)) return WMSM_OK;
    return fail(error, WMSM_ERROR_ARGUMENT, "the job has a callback already");
}

void wmsm_job_cancel(wmsm_job *job) {
    if (job) atomic_store(&job_control(job)->cancelled, true);
}

void wmsm_job_destroy(wmsm_job *job) {
    if (!job) return;
    wmsm_job_cancel(job);
    queue_forget(&job->context->queue, &job->entry);
    job_free(job);
}
