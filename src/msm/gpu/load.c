#include "msm/gpu/load.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/integer.h"
#include "gpu/upload.h"

enum load_phase { COMPILING, ALLOCATING, UPLOADING, READING };

struct load_task {
    struct task task;
    struct gpu *gpu;
    struct point_source source;
    struct load_plan plan;
    struct recorder recorder;
    enum load_phase phase;
    bool retried;
    uint64_t points_done;
    uint32_t chunk_points, fixed_chunk_points;
    struct gpu_vector *points;
    struct gpu_bases *result;
};

struct kernel_census {
    struct steps steps;
    kernel_mask kernels;
};

static void note_kernel(struct steps *steps, const struct launch *launch) {
    ((struct kernel_census *)steps)->kernels |= 1U << launch->kernel;
}

kernel_mask kernels_for_load(const struct load_plan *plan) {
    struct kernel_census census = {.steps.add = note_kernel};
    load_steps(plan, 1, 0, 0, &census.steps);
    return census.kernels;
}

/* Points go as they are, without the gaps between them. */
static wmsm_status write_points(const void *argument, uint64_t first, size_t count, void *out,
                                wmsm_error *error) {
    (void)error;
    const struct point_source *source = argument;
    const size_t bytes = source->layout.bytes, stride = source->layout.stride;
    const size_t run = stride == bytes ? count : 1;
    for (size_t i = 0; i < count; i += run)
        memcpy((uint8_t *)out + i * bytes, source->bytes + (first + i) * stride, run * bytes);
    return WMSM_OK;
}

wmsm_status load_range(struct recorder *recorder, const struct load_plan *plan,
                       const struct point_source *source, uint64_t first_point, uint32_t count,
                       uint32_t first_base, wmsm_error *error) {
    const struct item_source points = {write_points, source, source->layout.bytes};
    const struct buffer *upload = NULL;
    TRY(upload_items(&recorder->run, &points, first_point, count, &upload, error));
    run_copy(&recorder->run, WMSM_STAGE_UPLOAD, upload, 0, recorder_buffer(recorder, BUFFER_INPUT),
             0, round_up((uint64_t)count * source->layout.bytes, 4));
    load_steps(plan, count, (uint32_t)first_point, first_base, &recorder->steps);
    return run_submit(&recorder->run, error);
}

loader_set loaders_of(const struct gpu_load *load) {
    const bool subgroup = load->check == WMSM_CHECK_SUBGROUP && !load->variant.group->prime_order;
    return (load->source.layout.compressed ? LOADER_DECOMPRESS : 0U) |
           (subgroup ? LOADER_SUBGROUP : 0U) | (load->copies > 1 ? LOADER_MULTIPLES : 0U);
}

bool gpu_can_hold(const struct gpu *gpu, const struct gpu_load *load) {
    const uint64_t bytes = load->source.count * load->copies * base_bytes(load->variant.group);
    return bases_fit(gpu->memory.used_bytes + bytes, gpu->memory.budget);
}

static wmsm_status allocate(struct load_task *load, wmsm_error *error) {
    struct gpu *gpu = load->gpu;
    const struct load_plan *plan = &load->plan;
    const struct group *group = plan->variant.group;
    TRY(vector_create(&gpu->memory, "resident_bases", load->source.count,
                      base_bytes(group) * plan->copies,
                      segment_points(group, gpu_limits(gpu), plan->copies), &load->points, error));
    load->recorder.bases = load->points;

    const double additions = gpu_submission_additions(gpu) / variant_addition_cost(&plan->variant);
    load->chunk_points = load->fixed_chunk_points
                             ? load->fixed_chunk_points
                             : load_chunk_points(plan, additions, memory_available(&gpu->memory));
    const uint64_t input =
        round_up(MIN(load->chunk_points, load->source.count) * plan->layout.bytes, 16);
    const uint64_t bytes[BUFFERS] = {
        [BUFFER_UPLOAD_0] = input, [BUFFER_UPLOAD_0 + 1] = input, [BUFFER_INPUT] = input};
    return recorder_open(&load->recorder, gpu, bytes, error);
}

static wmsm_status upload(struct load_task *load, wmsm_error *error) {
    const uint64_t count = load->source.count;
    while (load->points_done < count) {
        const struct vector_range range = vector_range_at(
            load->points, load->points_done, MIN(count - load->points_done, load->chunk_points));
        load->recorder.steps.segment = (uint32_t)(range.segment - load->points->segments);
        TRY(load_range(&load->recorder, &load->plan, &load->source, load->points_done,
                       (uint32_t)range.count, (uint32_t)range.first, error));
        load->points_done += range.count;
        load->task.progress = (double)load->points_done / (double)count;
    }
    return run_finish(&load->recorder.run, WMSM_STAGE_UPLOAD, NULL, 0, error);
}

/* The GPU reports only the index of a bad point. Decoding it on the host gives the cause. */
static wmsm_status explain(const struct load_task *load, uint32_t index, wmsm_error *error) {
    if (index < load->source.count)
        TRY(points_decode(&load->source, index, 1, load->plan.check, NULL, error));
    return fail(error, WMSM_ERROR_DEVICE, "the GPU refused point %" PRIu32 ", which is valid",
                index);
}

static wmsm_status advance(struct load_task *load, wmsm_error *error) {
    struct recorder *recorder = &load->recorder;
    const struct load_plan *plan = &load->plan;
    if (load->phase == COMPILING) {
        TRY(kernels_compile(load->gpu, &plan->variant, kernels_for_load(plan), recorder->pipelines,
                            error));
        TRY(allocate(load, error));
        load->phase = ALLOCATING;
    }
    if (load->phase == ALLOCATING) {
        TRY(vector_confirm(load->points, error));
        TRY(run_confirm(&recorder->run, error));
        TRY(recorder_begin(recorder, error));
        load->phase = UPLOADING;
    }
    if (load->phase == UPLOADING) {
        TRY(upload(load, error));
        load->phase = READING;
    }
    struct msm_counters counters;
    TRY(recorder_read(recorder, &counters, NULL, error));
    run_done_reading(&recorder->run);
    if (counters.first_bad != UINT32_MAX) return explain(load, counters.first_bad, error);
    *load->result = (struct gpu_bases){load->points, plan->variant.field, plan->copies,
                                       plan->in_subgroup, counters.identities};
    load->points = NULL;
    return WMSM_OK;
}

static void let_go(struct load_task *load) {
    run_close(&load->recorder.run);
    vector_release(&load->points);
}

/* The idle buffers of earlier jobs may be all that is in the way. */
static wmsm_status step(struct task *task, wmsm_error *error) {
    struct load_task *load = (struct load_task *)task;
    const wmsm_status status = advance(load, error);
    if (status != WMSM_ERROR_MEMORY || load->phase > ALLOCATING || load->retried) return status;
    let_go(load);
    memory_trim(&load->gpu->memory);
    load->phase = COMPILING;
    load->retried = true;
    return advance(load, error);
}

static void destroy(struct task *task) {
    let_go((struct load_task *)task);
    free(task);
}

wmsm_status gpu_load_start(struct gpu *gpu, const struct gpu_load *load, struct gpu_bases *bases,
                           struct task **task, wmsm_error *error) {
    const struct limbs *limbs = NULL;
    TRY(variant_limbs(gpu, &load->variant, &limbs, error));
    struct load_task *made = calloc(1, sizeof *made);
    if (!made) return fail_memory(error);
    made->task = (struct task){.step = step, .destroy = destroy};
    made->gpu = gpu;
    made->source = load->source;
    made->plan = (struct load_plan){
        load->variant, limbs, load->source.layout, load->check, load->in_subgroup, load->copies};
    made->fixed_chunk_points = load->chunk;
    made->result = bases;
    *task = &made->task;
    return WMSM_OK;
}

void gpu_bases_release(struct gpu_bases *bases) {
    vector_release(&bases->points);
    *bases = (struct gpu_bases){0};
}
