/* The sizes of the sort by bins: the partition and gather kernels. */
#ifndef WMSM_MSM_PLAN_BINS_H
#define WMSM_MSM_PLAN_BINS_H

#include "msm/plan/plan.h"

struct binning {
    uint32_t tile_scalars;
    uint32_t columns, rows; /* of the partition kernel's grid */
    uint32_t bins;          /* in each window */
};

/* For a piece of `scalars` scalars. Fewer scalars never get more tiles or more bins. */
struct binning binning_of(const struct plan *plan, uint32_t scalars);

/* The most scalars in a piece that the two kernels can sort under the plan's windows; 0 if none. */
uint32_t binning_most_scalars(const struct plan *plan);

/* Whether even uniform scalars would put far more digits into some bin than its workgroup holds. */
bool binning_is_crowded(const struct plan *plan);

#endif
