#include "msm/gpu/staging.h"

#include <stdatomic.h>
#include <string.h>

#include "base/error.h"
#include "base/integer.h"

enum { BLOCK_BYTES = 64 << 10 };

/* A lone thread takes everything at once, so that a caller's reader is called least. */
static size_t block_items(const struct pool *pool, size_t count, size_t item_bytes) {
    return pool_size(pool) == 1 ? MAX(count, 1) : BLOCK_BYTES / item_bytes;
}

struct point_work {
    const struct point_layout *layout;
    const uint8_t *points;
    uint8_t *out;
    size_t count, block;
};

static void copy_points(void *argument, size_t task, unsigned worker) {
    (void)worker;
    const struct point_work *work = argument;
    const size_t bytes = work->layout->bytes;
    const size_t stride = work->layout->stride;
    const size_t first = task * work->block;
    const size_t end = MIN(first + work->block, work->count);
    const size_t run = stride == bytes ? end - first : 1;
    for (size_t i = first; i < end; i += run)
        memcpy(work->out + i * bytes, work->points + i * stride, run * bytes);
}

void stage_points(struct pool *pool, const struct point_source *source, uint64_t first,
                  size_t count, void *out) {
    struct point_work work = {&source->layout, source->bytes + first * source->layout.stride, out,
                              count, block_items(pool, count, source->layout.bytes)};
    pool_run(pool, copy_points, &work, (size_t)divide_up(count, work.block));
}

struct scalar_work {
    const struct staged_chunk *staged;
    uint8_t *out;
    size_t block;
    atomic_bool failed;
};

/* Scalars first .. end - 1 of the chunk. */
static wmsm_status read_range(const struct scalar_work *work, size_t first, size_t end,
                              wmsm_error *error) {
    const struct staged_chunk *staged = work->staged;
    const struct piece *piece = staged->pieces;
    for (size_t span = staged->chunk->piece_count; span > 1; span -= span / 2)
        if (piece[span / 2].first_scalar <= first) piece += span / 2;

    for (; first < end; piece++) {
        const size_t skipped = first - piece->first_scalar;
        const size_t count = MIN(piece->count - skipped, end - first);
        TRY(scalars_read(staged->batch, piece_msm(staged->plan, staged->pass, piece),
                         piece_first_term(staged->plan, staged->pass, staged->chunk, piece) +
                             skipped,
                         count, work->out + first * SCALAR_BYTES, error));
        first += count;
    }
    return WMSM_OK;
}

static void read_block(void *argument, size_t task, unsigned worker) {
    (void)worker;
    struct scalar_work *work = argument;
    const size_t first = task * work->block;
    const size_t end = MIN(first + work->block, work->staged->chunk->scalar_count);
    if (read_range(work, first, end, NULL) != WMSM_OK) atomic_store(&work->failed, true);
}

wmsm_status stage_scalars(struct pool *pool, const struct staged_chunk *staged, void *out,
                          wmsm_error *error) {
    const size_t count = staged->chunk->scalar_count;
    struct scalar_work work = {staged, out, block_items(pool, count, SCALAR_BYTES), false};
    pool_run(pool, read_block, &work, (size_t)divide_up(count, work.block));
    /* In order this time, so that the error names the first bad scalar. */
    return atomic_load(&work.failed) ? read_range(&work, 0, count, error) : WMSM_OK;
}
