/* The task that runs a plan. */
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/integer.h"
#include "gpu/memory.h"
#include "gpu/submit.h"
#include "msm/gpu/finish.h"
#include "msm/gpu/load.h"
#include "msm/gpu/staging.h"
#include "msm/plan/shapes.h"

enum { MOST_RETRIES = 6 };

enum phase {
    COMPILING,
    ALLOCATING,
    NEXT_PASS,
    NEXT_CHUNK,
    SENDING_POINTS,
    SENDING_SCALARS,
    READING,
    DONE
};

struct msm_task {
    struct gpu_task task;
    struct gpu *gpu;
    struct gpu_msm msm;
    struct gpu_outcome *outcome;
    struct load_plan stream; /* how streamed points are decoded */
    struct device_kernel *kernels[KERNELS];
    struct plan plan;

    enum phase phase;
    uint64_t cap; /* on the workspace, once the device has refused it */
    unsigned retries;
    struct pass pass;
    struct chunk chunk;
    double started_ms;
    double digits_done, digits, additions;
    struct piece pieces[];
};

static wmsm_status prepare(struct msm_task *t, wmsm_error *error) {
    struct gpu *gpu = t->gpu;
    const struct gpu_msm *msm = &t->msm;
    const kernel_set decoders = msm->resident ? 0 : kernels_for_load(&t->stream);
    TRY(pipelines_get(gpu, &msm->variant, kernels_for_msm(&msm->variant) | decoders, t->kernels,
                      error));
    const bool precomputed = msm->resident && msm->resident->copies > 1;
    const struct plan_input input = {
        .variant = msm->variant,
        .limbs = t->stream.limbs,
        .limits = gpu->device->adapter.limits,
        .budget = MIN(workspace_budget(gpu), t->cap),
        .additions = gpu_submission_additions(gpu, &msm->variant),
        .msms = msm->batch.msms,
        .msm_count = msm->batch.count,
        .density = msm->density,
        .in_subgroup = precomputed ? msm->resident->in_subgroup : msm->batch.in_subgroup,
        .copies = precomputed ? msm->resident->copies : 1,
        .streamed_point_bytes = msm->resident ? 0 : msm->streamed.layout.bytes,
        .kernels_read_uploads = gpu->device->kernels_read_uploads,
        .lone_thread = pool_size(gpu->pool) == 1,
    };
    const wmsm_status status = plan_make(&input, &t->plan, error);
    if (status == WMSM_ERROR_LIMIT && t->cap < workspace_budget(gpu))
        return fail(error, WMSM_ERROR_MEMORY, "out of GPU memory, and no smaller plan fits");
    TRY(status);
    t->outcome->window = plan_window(&t->plan);
    t->pass = (struct pass){0};
    t->digits = t->digits_done = t->additions = 0;
    for (uint32_t i = 0; i < msm->batch.count; i++) {
        msm->variant.group->set_identity(&t->outcome->sums[i]);
        t->digits += (double)msm->batch.msms[i].count * t->plan.windows.count;
    }
    TRY(workspace_reserve(gpu, t->plan.bytes, error));
    t->phase = ALLOCATING;
    return WMSM_OK;
}

static wmsm_status start(struct msm_task *t, wmsm_error *error) {
    double earlier_work[WMSM_STAGE_SLOTS] = {0};
    TRY(workspace_settle(t->gpu, error));
    TRY(t->gpu->device->ops->stage_times(t->gpu->device, earlier_work, error));
    t->started_ms = clock_ms();
    t->phase = NEXT_PASS;
    return WMSM_OK;
}

static wmsm_status next_pass(struct msm_task *t, wmsm_error *error) {
    if (!plan_next_pass(&t->plan, &t->pass)) {
        gpu_observe(t->gpu, &t->msm.variant, t->additions, clock_ms() - t->started_ms);
        t->phase = DONE;
        return t->gpu->device->ops->stage_times(t->gpu->device, t->outcome->stage_ms, error);
    }
    t->chunk = (struct chunk){0};
    t->phase = NEXT_CHUNK;
    return tally_open(t->gpu, t->plan.uploads, error);
}

static size_t exported_bytes(const struct msm_task *t) {
    return (size_t)t->pass.msm_count * t->pass.rows_per_msm * reduction_of(&t->plan).results *
           element_bytes(&t->plan).exported;
}

static wmsm_status next_chunk(struct msm_task *t, wmsm_error *error) {
    if (plan_next_chunk(&t->plan, &t->pass, &t->chunk, t->pieces)) {
        const bool new_segment = t->chunk.first || t->chunk.segment != t->chunk.previous_segment;
        t->phase = new_segment && !t->msm.resident ? SENDING_POINTS : SENDING_SCALARS;
        return WMSM_OK;
    }
    struct steps steps;
    steps_begin(&steps, &t->plan.input.limits, error);
    plan_reduce_steps(&t->plan, &t->pass, t->gpu->seal, &steps);
    t->phase = READING;
    TRY(submit_last(t->gpu, exported_bytes(t), &(struct submission){&steps, t->kernels, NULL},
                    error));
    pool_stand_by(t->gpu->pool, t->gpu->profile->polling_ms);
    return WMSM_OK;
}

static wmsm_status send_points(struct msm_task *t, wmsm_error *error) {
    const uint64_t segment_first = t->chunk.segment * t->plan.segment_points;
    const uint64_t first = MAX(segment_first, t->pass.first_base);
    const uint64_t end = MIN(segment_first + t->plan.segment_points, t->pass.end_base);
    const struct point_range range = {first, (uint32_t)(end - first),
                                      (uint32_t)(first - segment_first), 0, NULL};
    TRY(load_range(t->gpu, &t->stream, &t->msm.streamed, &range, t->kernels, error));
    t->phase = SENDING_SCALARS;
    return WMSM_OK;
}

static wmsm_status send_scalars(struct msm_task *t, wmsm_error *error) {
    struct gpu *gpu = t->gpu;
    const struct chunk *chunk = &t->chunk;
    void *memory = NULL;
    const size_t bytes = (size_t)chunk->scalar_count * SCALAR_BYTES;
    TRY(upload_map(gpu, bytes, &memory, error));
    const double before = clock_ms();
    const wmsm_status status = stage_scalars(
        gpu->pool, &(struct staged_chunk){&t->msm.batch, &t->plan, &t->pass, chunk, t->pieces},
        memory, error);
    t->outcome->stage_ms[WMSM_STAGE_STAGING] += clock_ms() - before;
    if (status != WMSM_OK) {
        upload_abandon(gpu);
        return status;
    }

    struct steps steps;
    steps_begin(&steps, &t->plan.input.limits, error);
    plan_chunk_steps(&t->plan, &t->pass, chunk, BUFFER_UPLOAD_0 + gpu->next_upload, &steps);
    TRY(gpu->device->ops->write(gpu->device, gpu->workspace[BUFFER_PIECES].buffer, 0, t->pieces,
                                chunk->piece_count * sizeof *t->pieces, error));
    if (is_sparse(&t->plan.input)) TRY(tally_count_digits(gpu, error));
    TRY(submit_upload(gpu, bytes, chunk_is_fetched(&t->plan, chunk),
                      &(struct submission){&steps, t->kernels, t->msm.resident}, error));
    pool_stand_by(gpu->pool, gpu->profile->polling_ms);
    t->digits_done += (double)chunk->scalar_count * t->pass.window_count;
    t->task.progress = t->digits_done / t->digits;
    t->phase = NEXT_CHUNK;
    return WMSM_OK;
}

/* The sample of the scalars misled us. */
static wmsm_status start_over_as_dense(struct msm_task *t, wmsm_error *error) {
    if (!is_sparse(&t->plan.input))
        return fail(error, WMSM_ERROR_DEVICE, "the GPU counted more digits than there are");
    tally_close(t->gpu);
    t->msm.density = 1;
    t->phase = COMPILING;
    return WMSM_OK;
}

static wmsm_status read_pass(struct msm_task *t, wmsm_error *error) {
    struct gpu *gpu = t->gpu;
    struct tally tally;
    const uint32_t *exported = NULL;
    TRY(tally_read(gpu, exported_bytes(t), &tally, &exported, error));
    if (tally.first_bad != UINT32_MAX)
        return fail(error, WMSM_ERROR_DEVICE, "the GPU refused a point that is not bad");
    if (tally.overflowed) return start_over_as_dense(t, error);

    const double before = clock_ms();
    TRY(finish_pass(gpu->pool, &t->plan, &t->pass, exported, gpu->seal, t->outcome->sums, error));
    t->outcome->stage_ms[WMSM_STAGE_FINISH] += clock_ms() - before;
    tally_close(gpu);
    t->additions +=
        (double)t->pass.terms * t->pass.window_count * t->plan.input.copies * t->msm.density;
    t->phase = NEXT_PASS;
    return WMSM_OK;
}

/* WebGPU does not say how much memory a device has, so we learn it by running out. The first new
 * try differs only in being rid of what earlier jobs left; each later one has half the memory. */
static bool plan_again(struct msm_task *t) {
    if (t->retries == MOST_RETRIES) return false;
    if (t->retries++ && plan_bytes(&t->plan)) t->cap = plan_bytes(&t->plan) / 2;
    workspace_release(t->gpu);
    t->phase = COMPILING;
    return true;
}

static wmsm_status step(struct gpu_task *task, wmsm_error *error) {
    static wmsm_status (*const phases[DONE])(struct msm_task *, wmsm_error *) = {
        [COMPILING] = prepare,     [ALLOCATING] = start,           [NEXT_PASS] = next_pass,
        [NEXT_CHUNK] = next_chunk, [SENDING_POINTS] = send_points, [SENDING_SCALARS] = send_scalars,
        [READING] = read_pass,
    };
    struct msm_task *t = (struct msm_task *)task;
    while (t->phase != DONE) {
        const wmsm_status status = phases[t->phase](t, error);
        if (status == WMSM_ERROR_MEMORY && t->phase <= ALLOCATING && plan_again(t)) continue;
        TRY(status);
    }
    return WMSM_OK;
}

static void destroy(struct gpu_task *task) {
    struct msm_task *t = (struct msm_task *)task;
    tally_abandon(t->gpu);
    if (t->phase == ALLOCATING) workspace_release(t->gpu); /* one may yet turn out unusable */
    free(t);
}

wmsm_status gpu_msm_start(struct gpu *gpu, const struct gpu_msm *msm, struct gpu_outcome *outcome,
                          struct gpu_task **task, wmsm_error *error) {
    const struct limbs *limbs = NULL;
    TRY(pipelines_limbs(gpu, &msm->variant, &limbs, error));
    struct msm_task *t = malloc(sizeof *t + msm->batch.count * sizeof *t->pieces);
    if (!t) return fail_memory(error);
    *t = (struct msm_task){
        .task = {step, destroy, 0},
        .gpu = gpu,
        .msm = *msm,
        .outcome = outcome,
        .cap = UINT64_MAX,
        .stream = {msm->variant, limbs, msm->streamed.layout, WMSM_CHECK_NONE, false, 1},
    };
    memset(outcome->stage_ms, 0, sizeof outcome->stage_ms);
    *task = &t->task;
    return WMSM_OK;
}
