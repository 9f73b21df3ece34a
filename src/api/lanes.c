/* All the lanes of a context together. */
#include "api/lane.h"

#include <stdio.h>
#include <string.h>

#include "api/context.h"
#include "api/job.h"
#include "api/selftest.h"
#include "base/integer.h"

/* One device's `wait` would leave the others idle, so several are polled, this often. */
static const double POLL_MS = 0.1;

enum { MAX_FAILURES_IN_A_ROW = 3 };

wmsm_status lanes_find(wmsm_context *context, wmsm_error *error) {
    if (context->lane_count) return WMSM_OK;
    if (context->options.device == WMSM_DEVICE_CPU)
        return fail(error, WMSM_ERROR_NO_GPU, "the context was created for the CPU");
    struct platform *platform;
    TRY(context_platform(context, &platform, error));
    if (platform->adapter_count == 0)
        return fail(error, WMSM_ERROR_NO_GPU, "there is no GPU: WebGPU lists no adapter");

    const uint32_t asked = MAX(context->options.adapter_count, 1);
    const wmsm_adapter *adapter = NULL;
    for (uint32_t i = 0; i < asked; i++)
        TRY(context_adapter(context, context->lanes[i].index, &adapter, error));

    for (uint32_t i = 0; i < asked; i++) {
        const uint32_t index = context->lanes[i].index;
        adapter = &platform->adapters[index];
        if (adapter->software && context->options.device == WMSM_DEVICE_AUTO) continue;
        struct lane *lane = &context->lanes[context->lane_count++];
        lane->context = context;
        lane->index = index;
        lane->adapter = adapter_restrict(adapter, context->options.limits);
    }
    if (context->lane_count) return WMSM_OK;
    return fail(error, WMSM_ERROR_NO_GPU, "there is no GPU, only the software adapter %s",
                adapter->name);
}

static wmsm_status advance(wmsm_job *job, struct lane *lane, lane_work work, wmsm_error *error) {
    if (lane->stage == LANE_DONE) return WMSM_OK;
    if (lane->bad_scalar.status != WMSM_OK) {
        *error = lane->bad_scalar;
        return WMSM_ERROR_SCALAR;
    }
    TRY(lane_open(lane, error));
    wmsm_status status = work(job, lane, error);
    /* The kernels of a load are tested only when it begins, and may send us back to choose again.
     */
    while (status == WMSM_ERROR_DEVICE && lane->stage == LANE_PLACING &&
           selftest_refusal(lane, &lane->selection.variant)) {
        lane->stage = LANE_SELECTING;
        status = work(job, lane, error);
    }
    if (status == WMSM_OK) lane->stage = LANE_DONE;
    if (status == WMSM_ERROR_SCALAR) lane->bad_scalar = *error;
    return status;
}

wmsm_status lanes_run(wmsm_job *job, lane_work work, enum lane_stage counted, wmsm_error *error) {
    wmsm_context *context = job->context;
    TRY(lanes_find(context, error));
    wmsm_status overall = WMSM_OK;
    double progress = 0;
    for (uint32_t i = 0; i < context->lane_count; i++) {
        struct lane *lane = &context->lanes[i];
        const wmsm_status status = advance(job, lane, work, error);
        /* A lane before this one may yet meet an earlier bad scalar. */
        if (status == WMSM_ERROR_SCALAR && overall == WMSM_PENDING) break;
        if (status > WMSM_PENDING) return status;
        if (status == WMSM_PENDING) overall = status;
        if (lane->stage > counted) progress += 1;
        if (lane->stage == counted && lane->task && !lane->selftest)
            progress += lane->task->progress;
    }
    job_set_progress(job, progress / context->lane_count);
    return overall;
}

void lanes_wait(wmsm_context *context) {
    struct device *awaited = NULL;
    uint32_t waiting = 0;
    for (uint32_t i = 0; i < context->lane_count; i++) {
        struct lane *lane = &context->lanes[i];
        if (lane->waiting) awaited = lane->device;
        waiting += lane->waiting;
        lane->waiting = false;
    }
    if (waiting > 1)
        thread_sleep(POLL_MS);
    else if (awaited)
        awaited->ops->wait(awaited);
}

/* Under WMSM_DEVICE_GPU the next job opens a lost lane anew. Under AUTO there is the CPU, and to
 * lose a GPU again and again does harm: a browser then bars the site from it. */
static void close_if_broken(struct lane *lane) {
    const bool automatic = lane->context->options.device == WMSM_DEVICE_AUTO;
    const bool lost = lane_is_lost(lane);
    if (!lost && !(automatic && lane->failures_in_a_row >= MAX_FAILURES_IN_A_ROW)) return;
    lane_close(lane);
    if (automatic)
        error_describe(&lane->given_up, WMSM_ERROR_DEVICE, "the GPU is out of use: it %s",
                       lost ? "was lost in an earlier job" : "failed several jobs in a row");
}

void lanes_settle(wmsm_context *context, wmsm_status status) {
    for (uint32_t i = 0; i < context->lane_count; i++) {
        lane_abandon(&context->lanes[i]);
        if (status == WMSM_ERROR_DEVICE) close_if_broken(&context->lanes[i]);
    }
}

bool lanes_hand_over(wmsm_job *job, wmsm_status status, const wmsm_error *error) {
    const bool failed =
        status == WMSM_ERROR_DEVICE || status == WMSM_ERROR_MEMORY || status == WMSM_ERROR_LIMIT;
    if (job->context->options.device != WMSM_DEVICE_AUTO) return false;
    if (!failed && status != WMSM_ERROR_NO_GPU) return false;

    lanes_settle(job->context, status);
    job_restart_progress(job);
    job->report.fell_back = failed;
    job->report.note[0] = '\0';
    job_note(job, "%s%s", failed ? "the CPU took over: " : "", error->message);
    return true;
}

void lanes_report(wmsm_job *job, uint32_t lane_count) {
    wmsm_report *report = &job->report;
    const struct lane *lanes = job->context->lanes;
    const struct variant *variant = &lanes[0].selection.variant;
    report->device = WMSM_DEVICE_GPU;
    report->accumulator = variant->accumulator;
    report->field = variant->field;
    report->coop_g = variant->coop_g;
    report->stream_s = variant->stream_s;

    for (uint32_t i = 0; i < lane_count; i++) {
        const wmsm_adapter *adapter = &lanes[i].adapter;
        const size_t length = strlen(report->adapter);
        /* Browsers leave the name empty. */
        if (snprintf(report->adapter + length, sizeof report->adapter - length, "%s%s%s%s",
                     i ? " + " : "", adapter->name[0] ? adapter->name : adapter->vendor,
                     !adapter->name[0] && adapter->architecture[0] ? " " : "",
                     adapter->name[0] ? "" : adapter->architecture) < 0)
            break;
        if (lanes[i].selection.refusal && !report->fell_back) {
            report->fell_back = 1;
            job_note(job, "narrow took over: %s", lanes[i].selection.refusal);
        }
    }
    if (!report->note[0]) job_note(job, "the GPU was asked for");
}

uint64_t lanes_peak_bytes(const wmsm_context *context) {
    uint64_t peak = 0;
    for (uint32_t i = 0; i < context->lane_count; i++)
        if (context->lanes[i].gpu) peak = MAX(peak, gpu_peak_bytes(context->lanes[i].gpu));
    return peak;
}
