/* Fills upload buffers from the caller's memory, on all threads: one alone would be the slowest
 * stage of a large MSM. */
#ifndef WMSM_MSM_GPU_STAGING_H
#define WMSM_MSM_GPU_STAGING_H

#include "base/pool.h"
#include "curve/point_codec.h"
#include "msm/plan/plan.h"

/* Points first .. first + count - 1 as they are, without the gaps between them. */
void stage_points(struct pool *pool, const struct point_source *source, uint64_t first,
                  size_t count, void *out);

struct staged_chunk {
    const struct msm_batch *batch;
    const struct plan *plan;
    const struct pass *pass;
    const struct chunk *chunk;
    const struct piece *pieces;
};

wmsm_status stage_scalars(struct pool *pool, const struct staged_chunk *staged, void *out,
                          wmsm_error *error);

#endif
