/* The operation that sums a batch: on the CPU, or cut into one share for each adapter. */
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/integer.h"
#include "msm/cpu/cpu.h"
#include "msm/forecast.h"
#include "msm/jobs/jobs.h"
#include "msm/jobs/vectors.h"
#include "msm/montgomery.h"

/* A result costs an inversion: this many are worth waking a thread for. */
enum { RESULTS_PER_TASK = 16 };

/* The part of the batch that one adapter sums. */
struct share {
    struct readiness readiness;
    struct msm_terms *terms; /* one entry for each MSM */
    struct task *task;
    struct gpu_sums sums;
    double started_ms;
    bool summed, in_edwards_form;
    double stage_ms[WMSM_STAGE_SLOTS];
};

struct compute_job {
    wmsm_job job;
    struct request request;
    struct scalar_sample sample;
    bool sums_montgomery;  /* a GPU sums the scalars in their Montgomery form */
    struct task *moving;   /* a vector of scalars, to the device that sums */
    struct share shares[]; /* for each adapter; the CPU uses the first one's sums */
};

static wmsm_status begin(wmsm_job *job, struct demand *demand, wmsm_error *error) {
    struct compute_job *compute = (struct compute_job *)job;
    const struct request *request = &compute->request;
    const struct msm_batch *batch = &request->batch;
    const wmsm_error *failure = &request->bases->failure;
    if (failure->status != WMSM_OK) {
        error_describe(error, failure->status, "the bases did not load: %s", failure->message);
        error->index = failure->index;
        return failure->status;
    }
    TRY(msm_vectors_locate(batch, demand, error));
    compute->shares->sums.points = malloc(batch->count * sizeof(group_point));
    if (!compute->shares->sums.points) return fail_memory(error);

    const wmsm_device device = job->context->options.device;
    if (device != WMSM_DEVICE_CPU) compute->sample = scalars_sample(batch);
    compute->sums_montgomery =
        montgomery_sum_pays(batch, compute->sample.density, pool_size(job->context->pool));
    if (device == WMSM_DEVICE_AUTO)
        demand->work = (struct work){
            work_class_of(WORK_MSM, batch->group->element_bytes, batch->group->degree,
                          (double)request->terms * compute->sample.density),
            cpu_forecast_ms(pool_size(job->context->pool), batch, compute->sample.density)};
    return WMSM_OK;
}

static wmsm_status gpu_forecast(wmsm_job *job, struct adapter *adapter, struct prospect *prospect,
                                wmsm_error *error) {
    const struct compute_job *compute = (struct compute_job *)job;
    const struct request *request = &compute->request;
    const struct msm_sizes sizes = msm_sizes_of(&request->batch, compute->sample.density);
    return base_set_forecast(&request->bases->set, adapter, &request->tuning, &sizes, prospect,
                             error);
}

static void gpu_precompile(wmsm_job *job, struct adapter *adapter) {
    const struct request *request = &((struct compute_job *)job)->request;
    base_set_precompile(&request->bases->set, adapter, &request->tuning);
}

/* Where the share of the adapter at `position` starts among all the batch's terms. Shares follow
 * the speeds of the adapters' families. */
static uint64_t share_start(const struct compute_job *compute, uint32_t position) {
    const wmsm_job *job = &compute->job;
    double before = 0, all = 0;
    for (uint32_t i = 0; i < job->adapter_count; i++) {
        all += job->context->adapters[i].family->additions_per_ms;
        if (i < position) before = all;
    }
    return (uint64_t)((double)compute->request.terms * (before / all));
}

static wmsm_status cut_share(struct compute_job *compute, uint32_t position, wmsm_error *error) {
    const struct msm_batch *batch = &compute->request.batch;
    struct share *share = &compute->shares[position];
    share->terms = malloc(batch->count * sizeof *share->terms);
    if (!share->sums.points) share->sums.points = malloc(batch->count * sizeof(group_point));
    if (!share->terms || !share->sums.points) return fail_memory(error);
    /* Sparse scalars vary too much for their times to be compared. */
    if (compute->job.adapter_count == 1 && is_dense(compute->sample.density))
        share->readiness.measurement.shape =
            (struct job_shape){compute->request.terms, batch->count};
    batch_cut(batch, share_start(compute, position), share_start(compute, position + 1),
              share->terms);
    return WMSM_OK;
}

/* A window was tuned on one MSM of uniform scalars, and holds within a factor of 2 of its size. */
static bool tuned_window_holds(const struct selection *selection, const struct gpu_msm *msm) {
    if (!selection->tuned_window || selection->variant.window) return false;
    const uint64_t count = msm->batch.msms[0].count, tuned = 1ULL << selection->tuned_log_count;
    return msm->batch.count == 1 && msm->resident.copies <= 1 && is_dense(msm->sample.density) &&
           2 * count > tuned && count < 2 * tuned;
}

static wmsm_status start_sum(struct compute_job *compute, struct adapter *adapter,
                             wmsm_error *error) {
    struct share *share = &compute->shares[adapter->position];
    struct selection *selection = &share->readiness.selection;
    struct gpu_msm msm = base_set_msm(&compute->request.bases->set, adapter, &share->readiness,
                                      &compute->request.batch, compute->sample);
    msm.batch.msms = share->terms;
    share->in_edwards_form = msm.form != NULL;
    if (compute->sums_montgomery) msm.batch.layout.montgomery_bits = 0;
    if (tuned_window_holds(selection, &msm))
        msm.variant.window = selection->tuned_window;
    else
        selection->tuned_window = 0;
    TRY(gpu_take_times(adapter->gpu, NULL, error)); /* those of self-tests and loads */
    share->started_ms = clock_ms();
    return gpu_msm_start(adapter->gpu, &msm, &share->sums, &share->task, error);
}

static wmsm_status sum_share(struct compute_job *compute, struct adapter *adapter,
                             wmsm_error *error) {
    struct request *request = &compute->request;
    struct share *share = &compute->shares[adapter->position];
    TRY(base_set_make_ready(&request->bases->set, adapter, &request->tuning, NULL,
                            &share->readiness, error));
    if (!share->task) TRY(start_sum(compute, adapter, error));
    TRY(task_advance(&share->task, error));
    autotune_observe(&share->readiness.measurement, clock_ms() - share->started_ms, 1,
                     &compute->job);
    return WMSM_OK;
}

static wmsm_status gpu_step(wmsm_job *job, struct adapter *adapter, double *progress,
                            wmsm_error *error) {
    struct compute_job *compute = (struct compute_job *)job;
    struct request *request = &compute->request;
    struct share *share = &compute->shares[adapter->position];
    if (!share->terms) {
        TRY(msm_vectors_upload(&request->batch, job, adapter->gpu, &compute->moving, error));
        TRY(cut_share(compute, adapter->position, error));
    }
    while (!share->summed) {
        const wmsm_status status = sum_share(compute, adapter, error);
        if (share->task) *progress = share->task->progress;
        if (status == WMSM_ERROR_LIMIT && share->readiness.selection.tuned_window) {
            share->readiness.selection.tuned_window = 0; /* it was tuned under a larger budget */
            continue;
        }
        if (readiness_retry(&share->readiness, status)) continue;
        TRY(status);
        share->summed = true;
    }
    return gpu_take_times(adapter->gpu, share->stage_ms, error);
}

static void write_results(void *argument, size_t task, unsigned worker) {
    (void)worker;
    const struct compute_job *compute = argument;
    const struct request *request = &compute->request;
    const size_t end = MIN((task + 1) * RESULTS_PER_TASK, request->batch.count);
    for (size_t i = task * RESULTS_PER_TASK; i < end; i++) {
        uint64_t point[MAX_POINT_WORDS];
        request->batch.group->to_host_point(&compute->shares->sums.points[i], point);
        points_encode(request->batch.group, &request->result_layout, point, 1, request->results[i]);
    }
}

static wmsm_status conclude(struct compute_job *compute) {
    compute->job.report.window = compute->shares->sums.window;
    pool_run(compute->job.context->pool, write_results, compute,
             (size_t)divide_up(compute->request.batch.count, RESULTS_PER_TASK));
    return WMSM_OK;
}

static wmsm_status gpu_finish(wmsm_job *job, wmsm_error *error) {
    (void)error;
    struct compute_job *compute = (struct compute_job *)job;
    const struct msm_batch *batch = &compute->request.batch;
    for (uint32_t i = 0; i < job->adapter_count; i++) {
        const struct share *share = &compute->shares[i];
        selection_report(&share->readiness.selection, job);
        for (uint32_t msm = 0; i > 0 && msm < batch->count; msm++)
            batch->group->add(&compute->shares->sums.points[msm], &share->sums.points[msm]);
        for (size_t stage = 0; job->context->options.time_stages && stage < WMSM_STAGE_SLOTS;
             stage++)
            job->report.stage_ms[stage] = fmax(job->report.stage_ms[stage], share->stage_ms[stage]);
    }
    if (compute->sums_montgomery)
        montgomery_divide_sums(job->context->pool, batch, compute->shares->sums.points);
    if (compute->shares->in_edwards_form) job_note(job, "summed in Edwards form");
    base_set_report(&compute->request.bases->set, job);
    return conclude(compute);
}

static void gpu_stop(wmsm_job *job) {
    struct compute_job *compute = (struct compute_job *)job;
    for (uint32_t i = 0; i < job->adapter_count; i++) {
        task_drop(&compute->shares[i].readiness.placing.task);
        task_drop(&compute->shares[i].task);
    }
    task_drop(&compute->moving);
}

static wmsm_status cpu_step(wmsm_job *job, wmsm_error *error) {
    struct compute_job *compute = (struct compute_job *)job;
    const struct request *request = &compute->request;
    unsigned window = request->tuning.window;
    TRY(msm_vectors_fetch(&request->batch, job, &compute->moving, error));
    TRY(cpu_msm(job->context->pool, &request->batch, request->bases->set.host_points, &window,
                compute->shares->sums.points, job_control(job), error));
    compute->shares->sums.window = window;
    return conclude(compute);
}

static void end(wmsm_job *job, wmsm_status status) {
    (void)status;
    task_drop(&((struct compute_job *)job)->moving);
}

void request_free(struct request *request) {
    free((void *)request->batch.msms);
    free((void *)request->results);
}

static void release(wmsm_job *job) {
    struct compute_job *compute = (struct compute_job *)job;
    request_free(&compute->request);
    for (uint32_t i = 0; i < context_most_adapters(job->context); i++) {
        free(compute->shares[i].terms);
        free(compute->shares[i].sums.points);
    }
}

static const struct operation computing = {
    .begin = begin,
    .gpu_forecast = gpu_forecast,
    .gpu_precompile = gpu_precompile,
    .gpu_step = gpu_step,
    .gpu_finish = gpu_finish,
    .gpu_stop = gpu_stop,
    .cpu_step = cpu_step,
    .end = end,
    .release = release,
};

wmsm_status compute_job_create(wmsm_context *context, struct request *request, wmsm_job **job,
                               wmsm_error *error) {
    struct compute_job *compute =
        job_create(context, &computing,
                   sizeof *compute + context_most_adapters(context) * sizeof *compute->shares);
    if (!compute) {
        request_free(request);
        return fail_memory(error);
    }
    compute->request = *request;
    wmsm_status status = job_hold(&compute->job, &request->bases->resource, "bases", error);
    if (status == WMSM_OK) status = msm_vectors_hold(&request->batch, &compute->job, error);
    return job_hand_out(&compute->job, status, job);
}
