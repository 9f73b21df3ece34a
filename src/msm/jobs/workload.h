/* One MSM of uniform scalars whose sum is known without computing it: what tuning times. */
#ifndef WMSM_MSM_JOBS_WORKLOAD_H
#define WMSM_MSM_JOBS_WORKLOAD_H

#include "base/control.h"
#include "base/pool.h"
#include "curve/point_codec.h"
#include "msm/batch.h"

/* It points into itself, so it must not move. */
struct workload {
    struct point_source points;
    struct msm_batch batch;
    struct msm_terms terms;
    uint8_t *scalars;
    uint64_t sum[MAX_POINT_WORDS]; /* a host point */
};

/* The caller frees it whatever the status. */
wmsm_status workload_create(struct workload *workload, const struct group *group, size_t count,
                            struct pool *pool, const struct control *control, wmsm_error *error);
void workload_free(struct workload *workload);

bool workload_sums_to(const struct workload *workload, const group_point *sum);

#endif
