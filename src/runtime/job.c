#include "runtime/job.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/integer.h"

void *job_create(wmsm_context *context, const struct operation *operation, size_t size) {
    wmsm_job *job = calloc(1, size);
    if (!job) return NULL;
    context_retain(context);
    job->operation = operation;
    job->context = context;
    job->report = WMSM_INIT(wmsm_report);
    job->report.device = WMSM_DEVICE_CPU;
    return job;
}

void job_free(wmsm_job *job) {
    wmsm_context *context = job->context;
    if (job->operation->release) job->operation->release(job);
    job_let_go(job);
    free((void *)job->held);
    free(job);
    context_release(context);
}

wmsm_status job_hand_out(wmsm_job *job, wmsm_status status, wmsm_job **made) {
    if (status == WMSM_OK)
        *made = job;
    else
        job_free(job);
    return status;
}

wmsm_status job_hold(wmsm_job *job, struct resource *resource, const char *what,
                     wmsm_error *error) {
    if (resource->context != job->context)
        return fail(error, WMSM_ERROR_ARGUMENT, "another context owns the %s", what);
    if (job->held_count == job->held_capacity) {
        const size_t capacity = 2 * job->held_capacity + 2;
        void *grown = realloc((void *)job->held, capacity * sizeof(struct resource *));
        if (!grown) return fail_memory(error);
        job->held = (struct resource **)grown;
        job->held_capacity = capacity;
    }
    resource_retain(resource);
    job->held[job->held_count++] = resource;
    return WMSM_OK;
}

void job_let_go(wmsm_job *job) {
    while (job->held_count) resource_release(job->held[--job->held_count]);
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
    atomic_store(&job_control(job)->progress, (unsigned)(fmin(share, 1) * PROGRESS_FULL));
}

/* The floor is read first and written last, so a new floor is never combined with the previous
 * task's progress. */
static unsigned progress_now(wmsm_job *job) {
    const uint64_t floor = atomic_load(&job->floor);
    const uint64_t ceiling = MAX(PROGRESS_FULL - atomic_load(&job->reserve), floor);
    const uint64_t piece = atomic_load(&job_control(job)->progress);
    return (unsigned)MIN(floor + piece * (ceiling - floor) / PROGRESS_FULL, PROGRESS_FULL - 1);
}

void job_restart_progress(wmsm_job *job) { job_share_progress(job, 1); }

void job_share_progress(wmsm_job *job, double share) {
    const unsigned reached = progress_now(job);
    atomic_store(&job_control(job)->progress, 0);
    atomic_store(&job->reserve, (unsigned)((1 - share) * (PROGRESS_FULL - reached)));
    atomic_store(&job->floor, reached);
}

/* Returns the highest value so far, so that progress never falls. */
double job_progress(wmsm_job *job) {
    const unsigned now = progress_now(job);
    unsigned most = atomic_load(&job->shown);
    while (most < now && !atomic_compare_exchange_weak(&job->shown, &most, now)) continue;
    return (double)MAX(most, now) / PROGRESS_FULL;
}
