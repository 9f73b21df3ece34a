/* Decoding and checking points on a GPU. */
#ifndef WMSM_MSM_GPU_LOAD_H
#define WMSM_MSM_GPU_LOAD_H

#include "curve/point_codec.h"
#include "gpu/task.h"
#include "msm/gpu/recorder.h"
#include "msm/plan/bases.h"

struct gpu_load {
    struct variant variant;
    struct point_source source;
    wmsm_check check;
    bool in_subgroup; /* known beforehand, or once the check has passed */
    uint32_t copies;  /* stored per point: 1, or more with precomputed multiples */
    uint32_t chunk;   /* points in each submission; 0 sizes them by the device's speed and memory */
};

/* The kernels that only some loads use. */
enum { LOADER_DECOMPRESS = 1, LOADER_SUBGROUP = 2, LOADER_MULTIPLES = 4 };
typedef unsigned loader_set;

loader_set loaders_of(const struct gpu_load *load);

/* Bases that stay on a GPU. Zeroed, there are none. */
struct gpu_bases {
    struct gpu_vector *points; /* an item is a point with its multiples */
    wmsm_field layout;
    uint32_t copies;
    bool in_subgroup;
    uint32_t identities; /* among the points themselves, and not their multiples */
};

/* Whether these bases fit the budget beside all that is resident, with room left to work. */
bool gpu_can_hold(const struct gpu *gpu, const struct gpu_load *load);

/* `*bases` is set when the task ends with WMSM_OK. The task borrows only the points' bytes. */
wmsm_status gpu_load_start(struct gpu *gpu, const struct gpu_load *load, struct gpu_bases *bases,
                           struct task **task, wmsm_error *error);
void gpu_bases_release(struct gpu_bases *bases);

/* The rest is for an MSM that streams its bases, and so loads each segment for itself. */

kernel_mask kernels_for_load(const struct load_plan *plan);

/* Submits the decoding of `count` points from `first_point` on, to the recorder's segment from
 * `first_base` on. After WMSM_PENDING, ask again. */
wmsm_status load_range(struct recorder *recorder, const struct load_plan *plan,
                       const struct point_source *source, uint64_t first_point, uint32_t count,
                       uint32_t first_base, wmsm_error *error);

#endif
