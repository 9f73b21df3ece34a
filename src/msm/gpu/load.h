/* The part of loading that a streaming MSM repeats for each segment. */
#ifndef WMSM_MSM_GPU_LOAD_H
#define WMSM_MSM_GPU_LOAD_H

#include "gpu/pipelines.h"
#include "msm/plan/bases.h"

kernel_set kernels_for_load(const struct load_plan *plan);

struct point_range {
    uint64_t first_point;
    uint32_t count, first_base;
    uint32_t segment;
    const struct gpu_bases *bases; /* NULL for the workspace's own */
};

/* One submission, within an open tally. After WMSM_PENDING, ask again. */
wmsm_status load_range(struct gpu *gpu, const struct load_plan *plan,
                       const struct point_source *source, const struct point_range *range,
                       struct device_kernel *const kernels[KERNELS], wmsm_error *error);

#endif
