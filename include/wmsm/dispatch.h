/* Workgroup and grid arithmetic under WebGPU's limits. Pure functions: no GPU is needed. */
#ifndef WMSM_DISPATCH_H
#define WMSM_DISPATCH_H

#include <wmsm/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The limits that planning needs, under WebGPU's names. This struct never changes. */
typedef struct wmsm_limits {
    uint32_t max_workgroup_size_x;
    uint32_t max_workgroup_size_y;
    uint32_t max_workgroup_size_z;
    uint32_t max_invocations_per_workgroup;
    uint32_t max_workgroups_per_dimension;
    uint32_t max_workgroup_storage_size;
    uint32_t max_storage_buffers_per_stage;
    uint32_t max_uniform_binding_size;
    uint64_t max_storage_binding_size;
    uint64_t max_buffer_size;
} wmsm_limits;

typedef struct wmsm_extent {
    uint32_t x, y, z;
} wmsm_extent;

typedef struct wmsm_row_layout {
    uint32_t unpadded_bytes_per_row;
    uint32_t padded_bytes_per_row; /* a multiple of 256, as texture copies require */
    uint64_t total_bytes;
} wmsm_row_layout;

/* What every WebGPU device guarantees: 256 invocations, 16 KiB, 128 MiB bindings. */
WMSM_API wmsm_limits wmsm_limits_portable(void);
/* The same in compatibility mode: 128 invocations. */
WMSM_API wmsm_limits wmsm_limits_compat(void);
/* A typical discrete GPU: 1,024 invocations, 32 KiB, 1 GiB bindings. */
WMSM_API wmsm_limits wmsm_limits_desktop(void);

/* The largest power of two that is at most `preferred` and fits the limits; at least 1. */
WMSM_API uint32_t wmsm_workgroup_1d(const wmsm_limits *limits, uint32_t preferred);
/* The same for the side of a square workgroup. */
WMSM_API wmsm_extent wmsm_workgroup_square(const wmsm_limits *limits, uint32_t preferred_side);

/* A grid for `threads` items. Past the limit of one axis it folds into rows: the shader takes
 * `workgroup_id.y * grid.x + workgroup_id.x` as its workgroup and skips items past the end. */
WMSM_API wmsm_status wmsm_dispatch_1d(const wmsm_limits *limits, uint64_t threads,
                                      uint32_t workgroup_size, wmsm_extent *grid,
                                      wmsm_error *error);

/* A grid of tiles over `batch` matrices: columns along x, rows along y, the batch along z.
 * A batch of 0 counts as 1. */
WMSM_API wmsm_status wmsm_dispatch_2d(const wmsm_limits *limits, uint32_t rows, uint32_t columns,
                                      wmsm_extent tile, uint32_t batch, wmsm_extent *grid,
                                      wmsm_error *error);

WMSM_API wmsm_status wmsm_row_pitch(uint32_t width, uint32_t height, uint32_t bytes_per_texel,
                                    wmsm_row_layout *layout, wmsm_error *error);

#ifdef __cplusplus
}
#endif
#endif
