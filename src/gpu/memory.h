/* Every buffer of a GPU, and the budget that they never exceed. */
#ifndef WMSM_GPU_MEMORY_H
#define WMSM_GPU_MEMORY_H

#include "gpu/state.h"

/* What the budget leaves for the workspace. */
uint64_t workspace_budget(const struct gpu *gpu);

/* Makes each workspace buffer at least this large. Buffers stay for later tasks while the budget
 * allows, so a job that repeats allocates nothing. */
wmsm_status workspace_reserve(struct gpu *gpu, const uint64_t bytes[BUFFERS], wmsm_error *error);

/* WMSM_PENDING until the device has said whether the new buffers exist. */
wmsm_status workspace_settle(struct gpu *gpu, wmsm_error *error);

void workspace_drop(struct gpu *gpu, enum buffer buffer);
void workspace_release(struct gpu *gpu);

/* Room for `count` points of `point_bytes`, in segments of `segment_points`. */
wmsm_status bases_allocate(struct gpu *gpu, uint64_t count, uint64_t point_bytes,
                           uint64_t segment_points, struct gpu_bases **bases, wmsm_error *error);

#endif
