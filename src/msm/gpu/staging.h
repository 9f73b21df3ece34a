/* Brings one chunk's scalars to the kernels, from the host or from vectors on the device. */
#ifndef WMSM_MSM_GPU_STAGING_H
#define WMSM_MSM_GPU_STAGING_H

#include "msm/gpu/recorder.h"
#include "msm/plan/plan.h"

struct staged_chunk {
    const struct msm_batch *batch;
    const struct plan *plan;
    const struct pass *pass;
    const struct chunk *chunk;
    const struct piece *pieces;
};

/* Fills the run's next upload buffer, and records the copies to the input buffer, unless the chunk
 * is fetched. After WMSM_PENDING, ask again. */
wmsm_status stage_scalars(struct recorder *recorder, const struct staged_chunk *staged,
                          wmsm_error *error);

#endif
