/* The last, serial steps of the bucket reduction, which a CPU core runs faster than a GPU thread: a
 * few additions for each row of buckets, and one doubling for each bit. */
#ifndef WMSM_MSM_GPU_FINISH_H
#define WMSM_MSM_GPU_FINISH_H

#include "base/pool.h"
#include "msm/plan/plan.h"

/* Adds what one pass exported to `sums`, which has one point for each MSM of the batch. */
wmsm_status finish_pass(struct pool *pool, const struct plan *plan, const struct pass *pass,
                        const uint32_t *exported, uint32_t seal, group_point *sums,
                        wmsm_error *error);

#endif
