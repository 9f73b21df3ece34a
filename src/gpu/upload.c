#include "gpu/upload.h"

#include <stdatomic.h>
#include <string.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/integer.h"

enum { BLOCK_BYTES = 64 << 10 };

struct staging {
    const struct item_source *source;
    uint64_t first;
    size_t count, block;
    uint8_t *out;
    atomic_bool failed;
};

static void stage_block(void *argument, size_t task, unsigned worker) {
    (void)worker;
    struct staging *staging = argument;
    const struct item_source *source = staging->source;
    const size_t skipped = task * staging->block;
    if (source->write(source->argument, staging->first + skipped,
                      MIN(staging->block, staging->count - skipped),
                      staging->out + skipped * source->item_bytes, NULL) != WMSM_OK)
        atomic_store(&staging->failed, true);
}

wmsm_status upload_items(struct run *run, const struct item_source *source, uint64_t first,
                         size_t count, const struct buffer **upload, wmsm_error *error) {
    struct gpu *gpu = run->gpu;
    void *memory = NULL;
    TRY(run_map_upload(run, count * source->item_bytes, &memory, error));

    /* A single thread takes the whole range at once, to call the caller's reader less often. */
    const size_t block = pool_size(gpu->pool) == 1 ? count : BLOCK_BYTES / source->item_bytes;
    struct staging staging = {source, first, count, MAX(block, 1), memory, false};
    const double before = clock_ms();
    pool_run(gpu->pool, stage_block, &staging, (size_t)divide_up(count, staging.block));
    /* Again and in order, so that the error names the first bad item. */
    const wmsm_status status = atomic_load(&staging.failed)
                                   ? source->write(source->argument, first, count, memory, error)
                                   : WMSM_OK;
    gpu->host_ms[WMSM_STAGE_STAGING] += clock_ms() - before;
    *upload = run_take_upload(run, status == WMSM_OK ? count * source->item_bytes : 0);
    return status;
}

wmsm_status upload_vector(struct run *run, const struct item_source *source,
                          const struct gpu_vector *vector, uint64_t *done, uint64_t end,
                          wmsm_error *error) {
    const uint64_t item_bytes = vector->item_bytes;
    while (*done < end) {
        TRY(run_submit(run, error));
        const struct vector_range range =
            vector_range_at(vector, *done, MIN(end - *done, run->upload_bytes / item_bytes));
        const struct buffer *upload = NULL;
        TRY(upload_items(run, source, *done, (size_t)range.count, &upload, error));
        run_copy(run, WMSM_STAGE_UPLOAD, upload, 0, range.segment, range.first * item_bytes,
                 range.count * item_bytes);
        *done += range.count;
    }
    return WMSM_OK;
}

static wmsm_status write_zeros(const void *argument, uint64_t first, size_t count, void *out,
                               wmsm_error *error) {
    (void)argument, (void)first, (void)error;
    memset(out, 0, count);
    return WMSM_OK;
}

wmsm_status upload_wipe(struct run *run, unsigned *wiped, wmsm_error *error) {
    const struct item_source zeros = {write_zeros, NULL, 1};
    for (const struct buffer *upload; *wiped < run->uploads; ++*wiped)
        TRY(upload_items(run, &zeros, 0, (size_t)run->upload_bytes, &upload, error));
    return WMSM_OK;
}

void upload_wipe_now(struct run *run, unsigned wiped) {
#ifdef WMSM_NO_THREADS
    const double deadline = 0; /* the device makes no progress until we return */
#else
    const double deadline = clock_ms() + 2000;
#endif
    struct device *device = run->gpu->device;
    wmsm_status status;
    while ((status = upload_wipe(run, &wiped, NULL)) == WMSM_PENDING && clock_ms() < deadline)
        device->ops->wait(device);
    if (status != WMSM_OK)
        buffers_release(&run->gpu->memory, &run->buffers[RUN_UPLOADS], run->uploads);
}
