#include "ntt/gpu/task.h"

#include <stdlib.h>

#include "base/error.h"
#include "ntt/gpu/transform.h"

struct ntt_task {
    struct task task;
    struct ntt_work work;
    struct gpu_transform *transform;
    struct gpu_vector *target;
    struct gpu_vector *uploaded; /* NULL where the host's values can go straight to the target */
    struct transfer transfer;
};

static uint64_t values_of(const struct ntt_work *work) {
    return work->batch << work->transform.log_count;
}

static bool uploads_apart(const struct ntt_work *work) {
    return !work->input && work->transform.input_reversed == work->transform.output_reversed;
}

uint64_t ntt_work_bytes(const struct ntt_work *work) {
    const uint64_t bytes = values_of(work) * SCALAR_BYTES;
    const bool gathers = (uint64_t)1 << work->transform.log_count > work->segment_items;
    return (uploads_apart(work) ? 2 : 1) * bytes +
           (gathers ? work->segment_items * SCALAR_BYTES : 0) +
           transfer_needed_bytes(work->input ? 0 : bytes, work->output ? 0 : bytes);
}

static wmsm_status record(void *argument, struct run *run, wmsm_error *error) {
    struct ntt_task *self = argument;
    const struct gpu_vector *source =
        self->work.input ? self->work.input : self->transfer.up.vector;
    return gpu_transform_record(self->transform, run, WMSM_STAGE_TRANSFORM, source, self->target,
                                self->work.batch, error);
}

static wmsm_status step(struct task *task, wmsm_error *error) {
    struct ntt_task *self = (struct ntt_task *)task;
    if (self->transfer.phase == TRANSFER_OPENING) {
        TRY(gpu_transform_ready(self->transform, error));
        TRY(vector_confirm(self->target, error));
        if (self->uploaded) TRY(vector_confirm(self->uploaded, error));
    }
    const wmsm_status status = transfer_step(&self->transfer, error);
    task->progress = transfer_progress(&self->transfer);
    if (status == WMSM_OK && self->work.output) {
        *self->work.output = self->target;
        self->target = NULL;
    }
    return status;
}

static void destroy(struct task *task) {
    struct ntt_task *self = (struct ntt_task *)task;
    transfer_close(&self->transfer);
    gpu_transform_close(&self->transform);
    vector_return(&self->uploaded);
    vector_return(&self->target);
    free(self);
}

static wmsm_status borrow(struct ntt_task *self, struct gpu *gpu, wmsm_error *error) {
    const struct ntt_work *work = &self->work;
    TRY(gpu_transform_open(gpu, &work->transform, work->layout, work->segment_items,
                           &self->transform, error));
    TRY(vector_create(&gpu->memory, "values", values_of(work), SCALAR_BYTES, work->segment_items,
                      &self->target, error));
    if (!uploads_apart(work)) return WMSM_OK;
    return vector_create(&gpu->memory, "values", values_of(work), SCALAR_BYTES, work->segment_items,
                         &self->uploaded, error);
}

wmsm_status ntt_task_start(struct gpu *gpu, const struct ntt_work *work, struct task **task,
                           wmsm_error *error) {
    struct ntt_task *self = calloc(1, sizeof *self);
    if (!self) return fail_memory(error);
    self->task = (struct task){.step = step, .destroy = destroy};
    self->work = *work;
    const wmsm_status status = borrow(self, gpu, error);
    if (status != WMSM_OK) {
        destroy(&self->task);
        return status;
    }
    struct transfer *transfer = &self->transfer;
    const struct gpu_vector *filled = self->uploaded ? self->uploaded : self->target;
    transfer->gpu = gpu;
    transfer->up =
        (struct transfer_range){work->input ? NULL : filled, 0, values_of(work), work->first};
    transfer->down = (struct transfer_range){work->output ? NULL : self->target, 0, values_of(work),
                                             work->first};
    transfer->source = work->source;
    transfer->sink = work->sink;
    transfer->record = record;
    transfer->argument = self;
    *task = &self->task;
    return WMSM_OK;
}
