/* The MSMs of a job whose scalars are a caller's vectors. Each call points their terms at the copy
 * that will be read, and passes over the other MSMs. */
#ifndef WMSM_MSM_JOBS_VECTORS_H
#define WMSM_MSM_JOBS_VECTORS_H

#include "msm/batch.h"
#include "runtime/vector.h"

wmsm_status msm_vectors_hold(const struct msm_batch *batch, wmsm_job *job, wmsm_error *error);

/* When the job begins. Scalars that are only on the GPU keep the job there. */
wmsm_status msm_vectors_locate(const struct msm_batch *batch, struct demand *demand,
                               wmsm_error *error);

/* Before the sum, on a GPU and on the CPU. `*moving` is as for scalar_vector_upload. */
wmsm_status msm_vectors_upload(const struct msm_batch *batch, wmsm_job *job, struct gpu *gpu,
                               struct task **moving, wmsm_error *error);
wmsm_status msm_vectors_fetch(const struct msm_batch *batch, wmsm_job *job, struct task **moving,
                              wmsm_error *error);

#endif
