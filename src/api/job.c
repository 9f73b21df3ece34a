#include "api/job.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/context.h"
#include "api/sized.h"
#include "base/clock.h"
#include "base/integer.h"

void *job_create(wmsm_context *context, const struct job_kind *kind, size_t size) {
    wmsm_job *job = calloc(1, size);
    if (!job) return NULL;
    job->kind = kind;
    job->context = context;
    job->status = WMSM_PENDING;
    job->report = WMSM_INIT(wmsm_report);
    job->report.device = WMSM_DEVICE_CPU;
    return job;
}

void job_free(wmsm_job *job) {
    if (job->kind->release) job->kind->release(job);
    free(job);
}

wmsm_status job_run(wmsm_job *job, wmsm_report *report, wmsm_error *error) {
    wmsm_status status = queue_run(job, error);
    if (status == WMSM_OK && report) status = SIZED_WRITE(wmsm_report, report, &job->report, error);
    job_free(job);
    return status;
}

wmsm_status job_step(wmsm_job *job) {
    if (job->began_ms == 0) job->began_ms = clock_ms();
    const wmsm_status status =
        job_is_cancelled(job) ? job_fail_cancelled(&job->error) : job->kind->step(job, &job->error);
    if (status == WMSM_PENDING) return status;

    job->report.gpu_bytes = lanes_peak_bytes(job->context);
    lanes_settle(job->context, status);
    if (job->kind->end) job->kind->end(job, status);
    job->report.ms = clock_ms() - job->began_ms;
    if (status == WMSM_OK) atomic_store(&job->shown, PROGRESS_FULL);
    return status;
}

void job_note(wmsm_job *job, const char *format, ...) {
    char *note = job->report.note;
    const size_t size = sizeof job->report.note;
    if (*note) (void)snprintf(note + strlen(note), size - strlen(note), "; ");
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(note + strlen(note), size - strlen(note), format, arguments);
    va_end(arguments);
}

void job_set_progress(wmsm_job *job, double share) {
    atomic_store(&job->control.progress, (unsigned)(fmin(share, 1) * PROGRESS_FULL));
}

/* The floor is read first and written last, so a new floor never meets the old piece's progress. */
static unsigned progress_now(const wmsm_job *job) {
    const uint64_t floor = atomic_load(&job->floor);
    const uint64_t piece = atomic_load(&job->control.progress);
    return (unsigned)MIN(floor + piece * (PROGRESS_FULL - floor) / PROGRESS_FULL,
                         PROGRESS_FULL - 1);
}

void job_restart_progress(wmsm_job *job) {
    const unsigned reached = progress_now(job);
    atomic_store(&job->control.progress, 0);
    atomic_store(&job->floor, reached);
}

double wmsm_job_progress(const wmsm_job *job) {
    if (!job) return 0;
    /* Remembering the most that was shown is what keeps it from falling. */
    atomic_uint *shown = (atomic_uint *)&job->shown;
    const unsigned now = progress_now(job);
    unsigned most = atomic_load(shown);
    while (most < now && !atomic_compare_exchange_weak(shown, &most, now)) continue;
    return (double)MAX(most, now) / PROGRESS_FULL;
}

wmsm_status wmsm_job_poll(wmsm_job *job, wmsm_error *error) { return wmsm_job_wait(job, 0, error); }

wmsm_status wmsm_job_wait(wmsm_job *job, uint32_t timeout_ms, wmsm_error *error) {
    REQUIRE(job, error);
    return queue_await(job, timeout_ms == WMSM_FOREVER ? INFINITY : (double)timeout_ms, error);
}

wmsm_status wmsm_job_report(const wmsm_job *job, wmsm_report *report, wmsm_error *error) {
    REQUIRE(job, error);
    const wmsm_status status = queue_peek(job);
    if (status != WMSM_OK)
        return fail(error, WMSM_ERROR_ARGUMENT, "a job that %s has no report",
                    status == WMSM_PENDING ? "is still running" : "failed");
    return SIZED_WRITE(wmsm_report, report, &job->report, error);
}

void wmsm_job_cancel(wmsm_job *job) {
    if (job) atomic_store(&job->control.cancelled, true);
}

void wmsm_job_destroy(wmsm_job *job) {
    if (!job) return;
    wmsm_job_cancel(job);
    (void)queue_await(job, INFINITY, NULL);
    job_free(job);
}
