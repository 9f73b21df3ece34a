#include "runtime/vector.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

wmsm_status scalars_allocate(uint64_t count, uint8_t **scalars, wmsm_error *error) {
    *scalars =
        count <= SIZE_MAX / SCALAR_BYTES ? calloc(MAX((size_t)count, 1), SCALAR_BYTES) : NULL;
    return *scalars ? WMSM_OK : fail_memory(error);
}

static void drop_gpu_copy(wmsm_vector *vector) {
    gpu_detach(&vector->resident);
    vector_return(&vector->on_gpu);
    vector->gpu = NULL;
}

static void evict(struct resident *resident) {
    drop_gpu_copy((wmsm_vector *)((char *)resident - offsetof(wmsm_vector, resident)));
}

static void free_vector(struct resource *resource) {
    wmsm_vector *vector = (wmsm_vector *)resource;
    drop_gpu_copy(vector);
    free(vector->host);
    free(vector);
}

wmsm_status scalar_vector_create(wmsm_context *context, const struct field *field, uint64_t count,
                                 const struct scalar_source *source, wmsm_vector **vector,
                                 wmsm_error *error) {
    uint8_t *values;
    TRY(scalars_allocate(count, &values, error));
    const uint64_t good = source->bytes ? residues_decode(source, 0, (size_t)count, values) : count;
    wmsm_vector *made = good == count ? calloc(1, sizeof *made) : NULL;
    if (!made) {
        free(values);
        if (good == count) return fail_memory(error);
        return scalars_fail_range(&source->layout, NULL, 0, good, error);
    }
    *made = (wmsm_vector){.field = field, .count = count, .host = values, .resident.evict = evict};
    resource_init(&made->resource, context, free_vector);
    *vector = made;
    return WMSM_OK;
}

wmsm_status scalar_vector_check(const wmsm_vector *vector, wmsm_error *error) {
    if (vector->host || vector->on_gpu) return WMSM_OK;
    return fail(error, WMSM_ERROR_DEVICE,
                "the vector's values were lost with the GPU that held them; compute them again");
}

static void add_gpu_copy(wmsm_vector *vector, struct gpu *gpu, struct gpu_vector **values) {
    vector->on_gpu = *values;
    *values = NULL;
    vector->gpu = gpu;
    gpu_attach(gpu, &vector->resident);
}

void scalar_vector_set_on_host(wmsm_vector *vector, uint8_t **values) {
    drop_gpu_copy(vector);
    free(vector->host);
    vector->host = *values;
    *values = NULL;
}

void scalar_vector_set_on_gpu(wmsm_vector *vector, struct gpu *gpu, struct gpu_vector **values) {
    scalar_vector_set_on_host(vector, &(uint8_t *){NULL});
    add_gpu_copy(vector, gpu, values);
}

void scalar_vector_spare_memory(wmsm_vector *vector) {
    if (vector->host && vector->resource.context->options.max_memory) drop_gpu_copy(vector);
}

/* Moving between the host and the GPU */

/* The new copy is the task's own until it is whole. */
struct move {
    struct task task;
    wmsm_vector *vector;
    uint8_t *host;
    struct gpu_vector *on_gpu;
    struct transfer transfer;
};

static wmsm_status move_step(struct task *task, wmsm_error *error) {
    struct move *move = (struct move *)task;
    if (move->on_gpu && move->transfer.phase == TRANSFER_OPENING)
        TRY(vector_confirm(move->on_gpu, error));
    TRY(transfer_step(&move->transfer, error));
    if (move->on_gpu) {
        add_gpu_copy(move->vector, move->transfer.gpu, &move->on_gpu);
    } else {
        move->vector->host = move->host;
        move->host = NULL;
    }
    return WMSM_OK;
}

static void move_destroy(struct task *task) {
    struct move *move = (struct move *)task;
    transfer_close(&move->transfer);
    vector_return(&move->on_gpu);
    free(move->host);
    free(move);
}

/* Towards the side that has no copy. */
static wmsm_status move_start(wmsm_vector *vector, struct gpu *gpu, struct task **task,
                              wmsm_error *error) {
    struct move *move = calloc(1, sizeof *move);
    if (!move) return fail_memory(error);
    move->task = (struct task){.step = move_step, .destroy = move_destroy};
    move->vector = vector;
    struct transfer *transfer = &move->transfer;
    transfer->gpu = gpu;
    wmsm_status status;
    if (vector->host) {
        status = vector_create(&gpu->memory, "values", vector->count, SCALAR_BYTES,
                               vector_segment_items(gpu_limits(gpu), SCALAR_BYTES), &move->on_gpu,
                               error);
        transfer->up = (struct transfer_range){move->on_gpu, 0, vector->count, 0};
        transfer->source = scalars_source(vector->host);
    } else {
        status = scalars_allocate(vector->count, &move->host, error);
        transfer->down = (struct transfer_range){vector->on_gpu, 0, vector->count, 0};
        transfer->sink = scalars_sink(move->host);
    }
    *task = &move->task;
    if (status != WMSM_OK) task_drop(task);
    return status;
}

wmsm_status scalar_vector_upload(wmsm_vector *vector, struct gpu *gpu, struct task **moving,
                                 wmsm_error *error) {
    if (vector->on_gpu) return WMSM_OK;
    TRY(scalar_vector_check(vector, error));
    if (!*moving) TRY(move_start(vector, gpu, moving, error));
    return task_advance(moving, error);
}

wmsm_status scalar_vector_fetch(wmsm_vector *vector, wmsm_job *job, struct task **moving,
                                wmsm_error *error) {
    if (vector->host) return WMSM_OK;
    TRY(scalar_vector_check(vector, error));
    if (!*moving) TRY(move_start(vector, vector->gpu, moving, error));
    const wmsm_status status = task_advance(moving, error);
    job->waiting = status == WMSM_PENDING; /* for the first adapter */
    return status;
}

/* Reading */

static void encode(const void *target, uint64_t first, size_t count, const void *values) {
    residues_encode(target, first, count, values);
}

struct item_sink residue_sink(const struct residue_target *target) {
    return (struct item_sink){encode, target};
}

struct read_job {
    wmsm_job job;
    wmsm_vector *vector;
    uint64_t first, count;
    struct residue_target target;
    struct transfer transfer;
};

static wmsm_status read_from_host(wmsm_job *job, wmsm_error *error) {
    const struct read_job *read = (struct read_job *)job;
    const struct item_sink sink = residue_sink(&read->target);
    (void)error;
    sink_fill(&sink, job->context->pool, 0, (size_t)read->count, SCALAR_BYTES,
              read->vector->host + read->first * SCALAR_BYTES);
    return WMSM_OK;
}

static wmsm_status read_from_gpu(wmsm_job *job, struct adapter *adapter, double *progress,
                                 wmsm_error *error) {
    struct read_job *read = (struct read_job *)job;
    struct transfer *transfer = &read->transfer;
    *progress = 0;
    transfer->gpu = adapter->gpu;
    transfer->down = (struct transfer_range){read->vector->on_gpu, read->first, read->count, 0};
    transfer->sink = residue_sink(&read->target);
    return transfer_step(transfer, error);
}

static void stop_reading(wmsm_job *job) { transfer_close(&((struct read_job *)job)->transfer); }

/* Where the values lie is known only when the job's turn has come, and neither side can stand in
 * for the other. */
static wmsm_status begin_reading(wmsm_job *job, struct demand *demand, wmsm_error *error) {
    static const struct operation from_host = {.cpu_step = read_from_host};
    static const struct operation from_gpu = {.gpu_step = read_from_gpu, .gpu_stop = stop_reading};
    const wmsm_vector *vector = ((struct read_job *)job)->vector;
    job->operation = vector->host ? &from_host : &from_gpu;
    demand->one_adapter = true;
    demand->reason = vector->host ? "the vector is on the host" : "the vector is on the GPU";
    return scalar_vector_check(vector, error);
}

wmsm_status read_job_create(wmsm_vector *vector, uint64_t first, uint64_t count,
                            const struct residue_target *target, wmsm_job **job,
                            wmsm_error *error) {
    static const struct operation reading = {.begin = begin_reading};
    struct read_job *read = job_create(vector->resource.context, &reading, sizeof *read);
    if (!read) return fail_memory(error);
    read->vector = vector;
    read->first = first;
    read->count = count;
    read->target = *target;
    return job_hand_out(&read->job, job_hold(&read->job, &vector->resource, "vector", error), job);
}
