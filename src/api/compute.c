/* The job that sums a batch: on the CPU, or cut into one share for each lane. */
#include <math.h>
#include <stdlib.h>

#include "api/bases.h"
#include "api/context.h"
#include "api/job.h"
#include "api/request.h"
#include "api/route.h"
#include "api/selection.h"
#include "api/sized.h"
#include "base/integer.h"
#include "msm/cpu/cpu.h"

/* A result costs an inversion: this many are worth waking a thread for. */
enum { RESULTS_PER_TASK = 16 };

struct compute {
    wmsm_job job;
    struct request request;
    double density;
    struct route route;
    /* For each lane in turn, one entry for each MSM. */
    struct msm_terms *shares;
    group_point *sums;
};

/* Shares follow the speeds that the adapters' profiles give. */
static void cut_shares(struct compute *compute) {
    const wmsm_context *context = compute->job.context;
    const struct request *request = &compute->request;
    double speed_left = 0;
    for (uint32_t i = 0; i < context->lane_count; i++)
        speed_left += profile_find(&context->lanes[i].adapter)->additions_per_ms;

    uint64_t from = 0;
    for (uint32_t i = 0; i < context->lane_count; i++) {
        const double speed = profile_find(&context->lanes[i].adapter)->additions_per_ms;
        const uint64_t left = request->terms - from;
        const uint64_t share =
            i + 1 == context->lane_count ? left : (uint64_t)((double)left * (speed / speed_left));
        request_cut(request, from, from + share,
                    compute->shares + (size_t)i * request->batch.count);
        from += share;
        speed_left -= speed;
    }
}

static wmsm_status begin(struct compute *compute, wmsm_error *error) {
    wmsm_job *job = &compute->job;
    const struct request *request = &compute->request;
    const wmsm_error *failure = &job->bases->failure;
    if (failure->status != WMSM_OK) {
        error_describe(error, failure->status, "the bases did not load: %s", failure->message);
        error->index = failure->index;
        return failure->status;
    }
    if (job->context->options.device != WMSM_DEVICE_CPU)
        compute->density = scalars_density(&request->batch);
    TRY(route_sum(job, &request->batch, request->terms, compute->density, &compute->route, error));

    const size_t parts = compute->route.to_gpu ? job->context->lane_count : 1;
    compute->sums = malloc(parts * request->batch.count * sizeof *compute->sums);
    compute->shares = malloc(parts * request->batch.count * sizeof *compute->shares);
    if (!compute->sums || !compute->shares) return fail_memory(error);
    if (compute->route.to_gpu) cut_shares(compute);
    return WMSM_OK;
}

/* A window was tuned on one MSM of uniform scalars, and holds within a factor of 2 of its size. */
static bool tuned_window_holds(const struct compute *compute, const struct selection *selection,
                               const struct gpu_msm *msm) {
    if (!selection->tuned_window || selection->variant.window) return false;
    const uint64_t count = msm->batch.msms[0].count, tuned = 1ULL << selection->tuned_log_count;
    return msm->batch.count == 1 && compute->job.bases->copies == 1 && msm->density > 0.9 &&
           2 * count > tuned && count < 2 * tuned;
}

static wmsm_status sum_share(struct compute *compute, struct lane *lane, wmsm_error *error) {
    wmsm_bases *bases = compute->job.bases;
    const size_t first = (size_t)(lane - lane->context->lanes) * compute->request.batch.count;
    struct gpu_msm msm = {.variant = lane->selection.variant,
                          .batch = compute->request.batch,
                          .density = compute->density,
                          .resident = bases_placement(bases, lane)->resident,
                          .streamed = bases_on_host(bases)};
    msm.batch.msms = compute->shares + first;

    if (tuned_window_holds(compute, &lane->selection, &msm)) {
        struct gpu_msm tuned = msm;
        tuned.variant.window = lane->selection.tuned_window;
        const wmsm_status status = lane_sum(lane, &tuned, compute->sums + first, error);
        if (status != WMSM_ERROR_LIMIT) return status;
        lane->selection.tuned_window = 0; /* it was tuned under a larger budget */
    }
    return lane_sum(lane, &msm, compute->sums + first, error);
}

static wmsm_status run_lane(wmsm_job *job, struct lane *lane, wmsm_error *error) {
    struct compute *compute = (struct compute *)job;
    const wmsm_field loaded = bases_placement(job->bases, lane)->field;
    TRY(selection_settle(lane, job->bases->group, &compute->request.tuning, loaded, error));
    TRY(bases_provide(job->bases, lane, error));

    const wmsm_status status = sum_share(compute, lane, error);
    if (status == WMSM_OK) lane->failures_in_a_row = 0;
    if (status == WMSM_ERROR_DEVICE) lane->failures_in_a_row++;
    return status;
}

static wmsm_status run_on_lanes(struct compute *compute, wmsm_error *error) {
    wmsm_job *job = &compute->job;
    const wmsm_context *context = job->context;
    TRY(lanes_run(job, run_lane, LANE_SUMMING, error));

    const struct msm_batch *batch = &compute->request.batch;
    for (size_t i = batch->count; i < (size_t)context->lane_count * batch->count; i++)
        batch->group->add(&compute->sums[i % batch->count], &compute->sums[i]);

    lanes_report(job, context->lane_count);
    bases_report(job);
    job->report.window = context->lanes[0].outcome.window;
    for (uint32_t i = 0; context->options.time_stages && i < context->lane_count; i++)
        for (size_t stage = 0; stage < WMSM_STAGE_SLOTS; stage++)
            job->report.stage_ms[stage] =
                fmax(job->report.stage_ms[stage], context->lanes[i].outcome.stage_ms[stage]);
    return WMSM_OK;
}

static wmsm_status run_on_cpu(struct compute *compute, wmsm_error *error) {
    wmsm_job *job = &compute->job;
    unsigned window = compute->request.tuning.window;
    TRY(cpu_msm(job->context->pool, &compute->request.batch, job->bases->host_points, &window,
                compute->sums, &job->control, error));
    job->report.window = window;
    return WMSM_OK;
}

static void write_results(void *argument, size_t task, unsigned worker) {
    (void)worker;
    const struct compute *compute = argument;
    const struct request *request = &compute->request;
    const size_t end = MIN((task + 1) * RESULTS_PER_TASK, request->batch.count);
    for (size_t i = task * RESULTS_PER_TASK; i < end; i++) {
        uint64_t point[MAX_POINT_WORDS];
        request->batch.group->to_host_point(&compute->sums[i], point);
        points_encode(request->batch.group, &request->result_layout, point, 1, request->results[i]);
    }
}

static wmsm_status step(wmsm_job *job, wmsm_error *error) {
    struct compute *compute = (struct compute *)job;
    if (!compute->route.chosen) TRY(begin(compute, error));

    if (compute->route.to_gpu) {
        const wmsm_status status = run_on_lanes(compute, error);
        if (status != WMSM_OK && !lanes_hand_over(job, status, error)) return status;
    }
    if (job->report.device == WMSM_DEVICE_CPU) TRY(run_on_cpu(compute, error));
    if (!job->report.fell_back) route_observe(job->context, &compute->route);

    pool_run(job->context->pool, write_results, compute,
             (size_t)divide_up(compute->request.batch.count, RESULTS_PER_TASK));
    return WMSM_OK;
}

static void release(wmsm_job *job) {
    struct compute *compute = (struct compute *)job;
    request_free(&compute->request);
    free(compute->shares);
    free(compute->sums);
}

static const struct job_kind computing = {.step = step, .release = release};

static wmsm_status create(wmsm_context *context, const wmsm_request *request, wmsm_job **job,
                          wmsm_error *error) {
    REQUIRE(job, error);
    *job = NULL;
    REQUIRE(context, error);
    struct compute *compute = job_create(context, &computing, sizeof *compute);
    if (!compute) return fail_memory(error);
    const wmsm_status status = request_read(&compute->request, context, request, error);
    compute->job.bases = compute->request.bases;
    if (status == WMSM_OK)
        *job = &compute->job;
    else
        job_free(&compute->job);
    return status;
}

wmsm_status wmsm_compute(wmsm_context *context, const wmsm_request *request, wmsm_report *report,
                         wmsm_error *error) {
    if (report) TRY(sized_check("wmsm_report", report, error));
    wmsm_job *job;
    TRY(create(context, request, &job, error));
    return job_run(job, report, error);
}

wmsm_status wmsm_compute_start(wmsm_context *context, const wmsm_request *request, wmsm_job **job,
                               wmsm_error *error) {
    TRY(create(context, request, job, error));
    queue_start(*job);
    return WMSM_OK;
}
