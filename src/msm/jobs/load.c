/* The operation that decodes and checks a caller's points. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/integer.h"
#include "curve/presets.h"
#include "msm/cpu/cpu.h"
#include "msm/forecast.h"
#include "msm/jobs/jobs.h"

/* A subgroup check costs about as much as this many terms of an MSM. */
enum { TERMS_PER_CHECK = 8 };

struct load_job {
    wmsm_job job;
    wmsm_bases *bases;
    struct first_load points;
    struct readiness readiness[]; /* for each adapter */
};

/* The host needs its own copy anyway, so only a subgroup check can be worth a GPU. */
static wmsm_status begin(wmsm_job *job, struct demand *demand, wmsm_error *error) {
    (void)error;
    const struct load_job *load = (struct load_job *)job;
    const struct base_set *set = &load->bases->set;
    if (load->points.check != WMSM_CHECK_SUBGROUP || set->group->prime_order) {
        demand->device = WMSM_DEVICE_CPU;
        demand->reason = "the bases stay on the host until a job needs them on a GPU";
        return WMSM_OK;
    }
    const struct msm_terms like = {.count = TERMS_PER_CHECK * set->count};
    const struct msm_batch batch = {.group = set->group, .msms = &like, .count = 1};
    demand->work = (struct work){
        work_class_of(WORK_LOAD, set->group->element_bytes, set->group->degree, (double)like.count),
        cpu_forecast_ms(pool_size(job->context->pool), &batch, 1)};
    return WMSM_OK;
}

static wmsm_status gpu_forecast(wmsm_job *job, struct adapter *adapter, struct prospect *prospect,
                                wmsm_error *error) {
    const wmsm_bases *bases = ((struct load_job *)job)->bases;
    const double terms = TERMS_PER_CHECK * (double)bases->set.count;
    return base_set_forecast(&bases->set, adapter, &bases->tuning,
                             &(struct msm_sizes){1, terms, terms, terms}, prospect, error);
}

static void gpu_precompile(wmsm_job *job, struct adapter *adapter) {
    const wmsm_bases *bases = ((struct load_job *)job)->bases;
    base_set_precompile(&bases->set, adapter, &bases->tuning);
}

static wmsm_status gpu_step(wmsm_job *job, struct adapter *adapter, double *progress,
                            wmsm_error *error) {
    struct load_job *load = (struct load_job *)job;
    struct readiness *readiness = &load->readiness[adapter->position];
    const wmsm_status status = base_set_make_ready(&load->bases->set, adapter, &load->bases->tuning,
                                                   &load->points, readiness, error);
    if (readiness->placing.task) *progress = readiness->placing.task->progress;
    return status;
}

/* Points that a GPU holds have been checked there. */
static wmsm_status load_on_host(wmsm_job *job, wmsm_error *error) {
    struct load_job *load = (struct load_job *)job;
    struct base_set *set = &load->bases->set;
    wmsm_check check = load->points.check;
    for (uint32_t i = 0; i < job->adapter_count; i++)
        if (set->placements[i].bases.points) check = WMSM_CHECK_NONE;

    const uint64_t bytes = set->count * group_host_point_bytes(set->group);
    void *points = bytes == (size_t)bytes ? malloc(MAX((size_t)bytes, 1)) : NULL;
    if (!points)
        return fail(error, WMSM_ERROR_MEMORY,
                    "out of host memory: the bases need %" PRIu64 " bytes", bytes);
    set->host_points = points;
    job_restart_progress(job);
    return cpu_load(job->context->pool, &load->points.source, check, points, job_control(job),
                    error);
}

static wmsm_status gpu_finish(wmsm_job *job, wmsm_error *error) {
    const struct load_job *load = (struct load_job *)job;
    bool needs_host_copy =
        job->context->options.device != WMSM_DEVICE_GPU || load->bases->keeps_host_copy;
    for (uint32_t i = 0; i < job->adapter_count; i++) {
        selection_report(&load->readiness[i].selection, job);
        needs_host_copy |= !load->bases->placements[i].bases.points;
    }
    base_set_report(&load->bases->set, job);
    return needs_host_copy ? load_on_host(job, error) : WMSM_OK;
}

static void gpu_stop(wmsm_job *job) {
    for (uint32_t i = 0; i < job->adapter_count; i++)
        task_drop(&((struct load_job *)job)->readiness[i].placing.task);
}

static void end(wmsm_job *job, wmsm_status status) {
    struct load_job *load = (struct load_job *)job;
    load->bases->failure.status = WMSM_OK;
    atomic_store(&load->bases->loaded, status == WMSM_OK);
    if (status == WMSM_OK) return;
    preset_suggest(&load->points.source, &job->error);
    load->bases->failure = job->error;
    bases_unload(load->bases);
}

static const struct operation loading = {
    .begin = begin,
    .gpu_forecast = gpu_forecast,
    .gpu_precompile = gpu_precompile,
    .gpu_step = gpu_step,
    .gpu_finish = gpu_finish,
    .gpu_stop = gpu_stop,
    .cpu_step = load_on_host,
    .end = end,
};

wmsm_status load_job_create(wmsm_bases *bases, const struct first_load *points, wmsm_job **job,
                            wmsm_error *error) {
    wmsm_context *context = bases->set.context;
    struct load_job *load = job_create(
        context, &loading, sizeof *load + context_most_adapters(context) * sizeof *load->readiness);
    if (!load) return fail_memory(error);
    load->bases = bases;
    load->points = *points;
    return job_hand_out(&load->job, job_hold(&load->job, &bases->resource, "bases", error), job);
}
