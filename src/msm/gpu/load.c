/* The task that makes bases resident. */
#include "msm/gpu/load.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/integer.h"
#include "gpu/memory.h"
#include "gpu/submit.h"
#include "msm/gpu/staging.h"

enum { UPLOADS = 2 };

enum phase { COMPILING, ALLOCATING, UPLOADING, READING };

struct load_task {
    struct gpu_task task;
    struct gpu *gpu;
    struct point_source source;
    struct load_plan plan;
    struct device_kernel *kernels[KERNELS];
    enum phase phase;
    bool retried;
    uint64_t segment_points, points_done;
    uint32_t chunk_points;
    struct gpu_bases *bases, **result;
};

kernel_set kernels_for_load(const struct load_plan *plan) {
    struct steps steps;
    const wmsm_limits limits = wmsm_limits_portable();
    steps_begin(&steps, &limits, NULL);
    load_steps(plan, 1, 0, 0, &steps);
    kernel_set kernels = 0;
    for (unsigned i = 0; i < steps.count; i++) kernels |= 1U << steps.steps[i].kernel;
    return kernels;
}

wmsm_status load_range(struct gpu *gpu, const struct load_plan *plan,
                       const struct point_source *source, const struct point_range *range,
                       struct device_kernel *const kernels[KERNELS], wmsm_error *error) {
    void *memory = NULL;
    const size_t bytes = (size_t)range->count * source->layout.bytes;
    TRY(upload_map(gpu, bytes, &memory, error));
    stage_points(gpu->pool, source, range->first_point, range->count, memory);
    struct steps steps;
    steps_begin(&steps, &gpu->device->adapter.limits, error);
    steps.segment = range->segment;
    load_steps(plan, range->count, (uint32_t)range->first_point, range->first_base, &steps);
    return submit_upload(gpu, bytes, false, &(struct submission){&steps, kernels, range->bases},
                         error);
}

bool gpu_can_hold(const struct gpu *gpu, const struct gpu_load *load) {
    const uint64_t bytes = load->source.count * load->copies * base_bytes(load->variant.group);
    return bases_fit(gpu->resident_bytes + bytes, gpu->budget);
}

static wmsm_status allocate(struct load_task *load, wmsm_error *error) {
    struct gpu *gpu = load->gpu;
    const struct load_plan *plan = &load->plan;
    const uint64_t count = load->source.count;
    const uint64_t point_bytes = (uint64_t)base_bytes(plan->variant.group) * plan->copies;
    if (gpu->workspace_bytes + count * point_bytes > workspace_budget(gpu)) workspace_release(gpu);
    load->segment_points =
        segment_points(plan->variant.group, &gpu->device->adapter.limits, plan->copies);
    TRY(bases_allocate(gpu, count, point_bytes, load->segment_points, &load->bases, error));
    load->bases->copies = plan->copies;
    load->bases->in_subgroup = plan->in_subgroup;

    load->chunk_points = load_chunk_points(plan, gpu_submission_additions(gpu, &plan->variant),
                                           workspace_budget(gpu));
    const uint64_t input = round_up(MIN(load->chunk_points, count) * plan->layout.bytes, 16);
    const uint64_t bytes[BUFFERS] = {
        [BUFFER_PARAMS] = sizeof(uint32_t) * MAX_STEPS * STEP_PARAMS_WORDS,
        [BUFFER_TALLY] = sizeof(struct tally),
        [BUFFER_RESULTS] = sizeof(struct tally),
        [BUFFER_UPLOAD_0] = input,
        [BUFFER_UPLOAD_1] = input,
        [BUFFER_INPUT] = input,
    };
    return workspace_reserve(gpu, bytes, error);
}

static wmsm_status upload(struct load_task *load, wmsm_error *error) {
    while (load->points_done < load->source.count) {
        const uint64_t first_base = load->points_done % load->segment_points;
        const uint64_t left =
            MIN(load->source.count - load->points_done, load->segment_points - first_base);
        const struct point_range range = {
            load->points_done, (uint32_t)MIN(left, load->chunk_points), (uint32_t)first_base,
            (uint32_t)(load->points_done / load->segment_points), load->bases};
        TRY(load_range(load->gpu, &load->plan, &load->source, &range, load->kernels, error));
        load->points_done += range.count;
        load->task.progress = (double)load->points_done / (double)load->source.count;
    }
    struct steps none;
    steps_begin(&none, NULL, error);
    return submit_last(load->gpu, 0, &(struct submission){.steps = &none}, error);
}

/* The GPU knows which point is bad, and the host can say why. */
static wmsm_status explain(const struct load_task *load, uint32_t index, wmsm_error *error) {
    if (index < load->source.count)
        TRY(points_decode(&load->source, index, 1, load->plan.check, NULL, error));
    return fail(error, WMSM_ERROR_DEVICE, "the GPU refused point %" PRIu32 ", which is not bad",
                index);
}

static wmsm_status advance(struct load_task *load, wmsm_error *error) {
    struct gpu *gpu = load->gpu;
    if (load->phase == COMPILING) {
        TRY(pipelines_get(gpu, &load->plan.variant, kernels_for_load(&load->plan), load->kernels,
                          error));
        TRY(allocate(load, error));
        load->phase = ALLOCATING;
    }
    if (load->phase == ALLOCATING) {
        TRY(workspace_settle(gpu, error));
        TRY(tally_open(gpu, UPLOADS, error));
        load->phase = UPLOADING;
    }
    if (load->phase == UPLOADING) {
        TRY(upload(load, error));
        load->phase = READING;
    }
    struct tally tally;
    const uint32_t *nothing = NULL;
    TRY(tally_read(gpu, 0, &tally, &nothing, error));
    tally_close(gpu);
    if (tally.first_bad != UINT32_MAX) return explain(load, tally.first_bad, error);
    *load->result = load->bases;
    load->bases = NULL;
    return WMSM_OK;
}

/* What earlier jobs left in the workspace may be all that is in the way. */
static wmsm_status step(struct gpu_task *task, wmsm_error *error) {
    struct load_task *load = (struct load_task *)task;
    const wmsm_status status = advance(load, error);
    if (status != WMSM_ERROR_MEMORY || load->phase > ALLOCATING || load->retried) return status;
    workspace_release(load->gpu);
    gpu_bases_destroy(load->bases);
    load->bases = NULL;
    load->phase = COMPILING;
    load->retried = true;
    return advance(load, error);
}

static void destroy(struct gpu_task *task) {
    struct load_task *load = (struct load_task *)task;
    tally_abandon(load->gpu);
    if (load->phase == ALLOCATING) workspace_release(load->gpu); /* one may yet turn out unusable */
    gpu_bases_destroy(load->bases);
    free(load);
}

wmsm_status gpu_load_start(struct gpu *gpu, const struct gpu_load *load, struct gpu_bases **bases,
                           struct gpu_task **task, wmsm_error *error) {
    const struct limbs *limbs = NULL;
    TRY(pipelines_limbs(gpu, &load->variant, &limbs, error));
    struct load_task *made = malloc(sizeof *made);
    if (!made) return fail_memory(error);
    *made = (struct load_task){
        .task = {step, destroy, 0},
        .gpu = gpu,
        .source = load->source,
        .plan = {load->variant, limbs, load->source.layout, load->check, load->in_subgroup,
                 load->copies},
        .result = bases,
    };
    *task = &made->task;
    return WMSM_OK;
}
