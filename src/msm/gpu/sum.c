/* The task that runs a plan: pass after pass, and in each pass chunk after chunk. */
#include "msm/gpu/sum.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/integer.h"
#include "msm/gpu/bins_verdict.h"
#include "msm/gpu/finish.h"
#include "msm/gpu/staging.h"
#include "msm/plan/planner.h"
#include "msm/plan/shapes.h"

enum { MOST_RETRIES = 6 };

enum sum_phase {
    COMPILING,
    ALLOCATING,
    NEXT_PASS,
    NEXT_CHUNK,
    SENDING_POINTS,
    SENDING_SCALARS,
    READING,
    DONE
};

struct sum_task {
    struct task task;
    struct gpu *gpu;
    struct gpu_msm msm;
    struct gpu_sums *sums;
    struct load_plan stream; /* how streamed points are decoded */
    struct plan plan;
    struct recorder recorder;

    enum sum_phase phase;
    uint64_t cap; /* on the bytes of its buffers, once the device has refused more */
    unsigned retries;
    struct pass pass;
    struct chunk chunk;
    double started_ms, staging_ms, staged_bytes;
    double digits_done, digits, additions;
    struct piece pieces[];
};

static wmsm_status make_plan(struct sum_task *t, wmsm_error *error) {
    const struct gpu *gpu = t->gpu;
    const struct gpu_msm *msm = &t->msm;
    const struct gpu_bases *resident = &msm->resident;
    const uint64_t available = memory_available(&gpu->memory);
    struct plan_input input = {
        .variant = msm->variant,
        .limbs = t->stream.limbs,
        .limits = *gpu_limits(gpu),
        .budget = MIN(available, t->cap),
        .additions = gpu_submission_additions(gpu) / variant_addition_cost(&msm->variant),
        .msms = msm->batch.msms,
        .msm_count = msm->batch.count,
        .sample = msm->sample,
        .in_subgroup = resident->copies > 1 ? resident->in_subgroup : msm->batch.in_subgroup,
        .points_are_finite = resident->points && !resident->identities,
        .copies = MAX(resident->copies, 1),
        .streamed_point_bytes = resident->points ? 0 : msm->streamed.layout.bytes,
        .kernels_read_uploads = gpu->device->kernels_read_uploads,
        .caps = msm->caps,
        .lone_thread = pool_size(gpu->pool) == 1,
        .staging_ms_a_mib = gpu->staging_ms_a_mib,
    };
    input.variant.sorts_by_bins &= bins_have_passed(gpu, input.copies);
    const wmsm_status status = plan_make(&input, &t->plan, error);
    if (status == WMSM_ERROR_LIMIT && t->cap < available)
        return fail(error, WMSM_ERROR_MEMORY, "out of GPU memory, and no smaller plan fits");
    return status;
}

static wmsm_status prepare(struct sum_task *t, wmsm_error *error) {
    const struct gpu_msm *msm = &t->msm;
    const kernel_mask decoders = msm->resident.points ? 0 : kernels_for_load(&t->stream);
    TRY(kernels_compile(t->gpu, &msm->variant, kernels_for_sums(&msm->variant) | decoders,
                        t->recorder.pipelines, error));
    TRY(make_plan(t, error));
    if (t->plan.sorts_by_bins)
        TRY(kernels_compile(t->gpu, &msm->variant, KERNELS_FOR_BINS, t->recorder.pipelines, error));
    t->sums->window = windows_widest(&t->plan.windows);
    t->pass = (struct pass){0};
    t->digits = t->digits_done = t->additions = 0;
    for (uint32_t i = 0; i < msm->batch.count; i++) {
        msm->variant.group->set_identity(&t->sums->points[i]);
        t->digits += (double)msm->batch.msms[i].count * t->plan.windows.count;
    }
    TRY(recorder_open(&t->recorder, t->gpu, t->plan.bytes, error));
    t->phase = ALLOCATING;
    return WMSM_OK;
}

static wmsm_status start(struct sum_task *t, wmsm_error *error) {
    TRY(run_confirm(&t->recorder.run, error));
    t->started_ms = clock_ms();
    t->phase = NEXT_PASS;
    return WMSM_OK;
}

static wmsm_status next_pass(struct sum_task *t, wmsm_error *error) {
    if (plan_next_pass(&t->plan, &t->pass)) {
        t->chunk = (struct chunk){0};
        t->phase = NEXT_CHUNK;
        return recorder_begin(&t->recorder, error);
    }
    for (uint32_t i = 0; t->msm.form && i < t->msm.batch.count; i++)
        t->msm.form->to_weierstrass(&t->sums->points[i]);
    t->sums->additions = t->additions * variant_addition_cost(&t->msm.variant);
    /* Scalars on the device may have been queued behind the work that makes them. */
    if (!t->plan.vectors) {
        gpu_observe(t->gpu, t->sums->additions, clock_ms() - t->started_ms);
        gpu_observe_staging(t->gpu, t->staged_bytes, t->staging_ms);
    }
    t->phase = DONE;
    return WMSM_OK;
}

static wmsm_status reduce(struct sum_task *t, wmsm_error *error) {
    struct recorder *recorder = &t->recorder;
    const size_t exported_bytes = (size_t)t->pass.msm_count * t->pass.rows_per_msm *
                                  reduction_of(&t->plan).results * element_bytes(&t->plan).exported;
    plan_reduce_steps(&t->plan, &t->pass, recorder->run.seal, &recorder->steps);
    t->phase = READING;
    TRY(run_finish(&recorder->run, WMSM_STAGE_REDUCE, recorder_buffer(recorder, BUFFER_EXPORTED),
                   exported_bytes, error));
    pool_stand_by(t->gpu->pool, t->gpu->family->polling_ms);

    struct pass next = t->pass;
    t->task.submitted = !plan_next_pass(&t->plan, &next);
    if (t->task.submitted) run_return_buffers(&recorder->run);
    return WMSM_OK;
}

static wmsm_status next_chunk(struct sum_task *t, wmsm_error *error) {
    if (!plan_next_chunk(&t->plan, &t->pass, &t->chunk, t->pieces)) return reduce(t, error);
    const bool new_segment = t->chunk.first || t->chunk.segment != t->chunk.previous_segment;
    t->phase = new_segment && !t->msm.resident.points ? SENDING_POINTS : SENDING_SCALARS;
    return WMSM_OK;
}

static wmsm_status send_points(struct sum_task *t, wmsm_error *error) {
    const uint64_t segment_first = t->chunk.segment * t->plan.segment_points;
    const uint64_t first = MAX(segment_first, t->pass.first_base);
    const uint64_t end = MIN(segment_first + t->plan.segment_points, t->pass.end_base);
    TRY(load_range(&t->recorder, &t->stream, &t->msm.streamed, first, (uint32_t)(end - first),
                   (uint32_t)(first - segment_first), error));
    t->phase = SENDING_SCALARS;
    return WMSM_OK;
}

static wmsm_status send_scalars(struct sum_task *t, wmsm_error *error) {
    struct recorder *recorder = &t->recorder;
    const struct chunk *chunk = &t->chunk;
    const enum buffer_role upload = BUFFER_UPLOAD_0 + recorder->run.next_upload;
    const double before = clock_ms();
    TRY(stage_scalars(recorder,
                      &(struct staged_chunk){&t->msm.batch, &t->plan, &t->pass, chunk, t->pieces},
                      error));
    t->staging_ms += clock_ms() - before;
    t->staged_bytes += (double)chunk->scalar_count * SCALAR_BYTES;
    TRY(run_write(&recorder->run, recorder_buffer(recorder, BUFFER_PIECES), 0, t->pieces,
                  chunk->piece_count * sizeof *t->pieces, error));
    if (is_sparse(&t->plan.input)) TRY(recorder_count_digits(recorder, error));
    plan_chunk_steps(&t->plan, &t->pass, chunk, t->pieces, upload, &recorder->steps);
    TRY(run_submit(&recorder->run, error));

    pool_stand_by(t->gpu->pool, t->gpu->family->polling_ms);
    t->digits_done += (double)chunk->scalar_count * t->pass.window_count;
    t->task.progress = t->digits_done / t->digits;
    t->phase = NEXT_CHUNK;
    return WMSM_OK;
}

/* The scalars had more digits than their sample suggested. */
static wmsm_status start_over_as_dense(struct sum_task *t, wmsm_error *error) {
    if (!is_sparse(&t->plan.input))
        return fail(error, WMSM_ERROR_DEVICE, "the GPU counted more digits than there are");
    run_done_reading(&t->recorder.run);
    run_close(&t->recorder.run);
    t->msm.sample.density = 1;
    t->task.submitted = false;
    t->phase = COMPILING;
    return WMSM_OK;
}

static wmsm_status read_pass(struct sum_task *t, wmsm_error *error) {
    struct gpu *gpu = t->gpu;
    struct msm_counters counters;
    const void *exported = NULL;
    TRY(recorder_read(&t->recorder, &counters, &exported, error));
    if (counters.first_bad != UINT32_MAX)
        return fail(error, WMSM_ERROR_DEVICE, "the GPU refused a point that is valid");
    if (counters.overflowed) return start_over_as_dense(t, error);

    const double before = clock_ms();
    TRY(finish_pass(gpu->pool, &t->plan, &t->pass, exported, t->recorder.run.seal, t->sums->points,
                    error));
    gpu->host_ms[WMSM_STAGE_FINISH] += clock_ms() - before;
    run_done_reading(&t->recorder.run);
    t->additions +=
        (double)t->pass.terms * t->pass.window_count * t->plan.copies * t->msm.sample.density;
    t->phase = NEXT_PASS;
    return WMSM_OK;
}

/* WebGPU does not say how much memory a device has, so we learn it by running out. The first new
 * try only frees what earlier jobs left idle; each later one has half the memory. */
static bool plan_again(struct sum_task *t) {
    if (t->retries == MOST_RETRIES) return false;
    if (t->retries++ && plan_bytes(&t->plan)) t->cap = plan_bytes(&t->plan) / 2;
    run_close(&t->recorder.run);
    memory_trim(&t->gpu->memory);
    t->phase = COMPILING;
    return true;
}

static wmsm_status step(struct task *task, wmsm_error *error) {
    static wmsm_status (*const phases[DONE])(struct sum_task *, wmsm_error *) = {
        [COMPILING] = prepare,     [ALLOCATING] = start,           [NEXT_PASS] = next_pass,
        [NEXT_CHUNK] = next_chunk, [SENDING_POINTS] = send_points, [SENDING_SCALARS] = send_scalars,
        [READING] = read_pass,
    };
    struct sum_task *t = (struct sum_task *)task;
    while (t->phase != DONE) {
        const wmsm_status status = phases[t->phase](t, error);
        if (status == WMSM_ERROR_MEMORY && t->phase <= ALLOCATING && plan_again(t)) continue;
        TRY(status);
    }
    return WMSM_OK;
}

static void destroy(struct task *task) {
    run_close(&((struct sum_task *)task)->recorder.run);
    free(task);
}

wmsm_status gpu_msm_start(struct gpu *gpu, const struct gpu_msm *msm, struct gpu_sums *sums,
                          struct task **task, wmsm_error *error) {
    const struct limbs *limbs = NULL;
    TRY(variant_limbs(gpu, &msm->variant, &limbs, error));
    struct sum_task *t = calloc(1, sizeof *t + msm->batch.count * sizeof *t->pieces);
    if (!t) return fail_memory(error);
    t->task = (struct task){.step = step, .destroy = destroy};
    t->gpu = gpu;
    t->msm = *msm;
    t->sums = sums;
    t->cap = UINT64_MAX;
    t->stream =
        (struct load_plan){msm->variant, limbs, msm->streamed.layout, WMSM_CHECK_NONE, false, 1};
    t->recorder.bases = msm->resident.points;
    *task = &t->task;
    return WMSM_OK;
}
