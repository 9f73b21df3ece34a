/* The sort by bins has a verdict of its own, one for each device: its kernels serve all groups, and
 * a job can always be sorted by levels instead. */
#ifndef WMSM_MSM_GPU_BINS_VERDICT_H
#define WMSM_MSM_GPU_BINS_VERDICT_H

#include "gpu/gpu.h"

/* Its verdict has LOADER_MULTIPLES among its extras once the sort has passed on multiples too. */
extern const struct kernel_set bins_kernel_set;

/* Whether the sort has passed its test for bases with so many copies. */
bool bins_have_passed(const struct gpu *gpu, uint32_t copies);

/* Why it has failed, or NULL. */
const char *bins_refusal(const struct gpu *gpu);

#endif
