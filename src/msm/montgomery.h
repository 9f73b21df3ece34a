/* Sums of scalars that are in Montgomery form, as provers keep them. In the subgroup, the sum of
 * (s R) P is R times the sum of s P. So the host may copy such scalars as they are and divide each
 * sum by R, in place of dividing every scalar while the GPU waits for it. */
#ifndef WMSM_MSM_MONTGOMERY_H
#define WMSM_MSM_MONTGOMERY_H

#include "base/pool.h"
#include "msm/batch.h"

/* Whether summing this batch in Montgomery form is correct, and faster than converting its scalars
 * on `threads` host threads. */
bool montgomery_sum_pays(const struct msm_batch *batch, double density, unsigned threads);

/* Divides the sum of each MSM by the R of the batch's layout. */
void montgomery_divide_sums(struct pool *pool, const struct msm_batch *batch, group_point *sums);

#endif
