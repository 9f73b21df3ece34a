/* MSMs on one open device. Work is a task: a state machine that never waits. A GPU runs one task
 * at a time, and a task borrows all that its starting call was given. */
#ifndef WMSM_GPU_GPU_H
#define WMSM_GPU_GPU_H

#include "base/pool.h"
#include "curve/point_codec.h"
#include "device/device.h"
#include "gpu/family.h"
#include "msm/batch.h"

struct gpu;
struct gpu_bases;

/* Borrows the device, which may still be opening, and the pool. `max_memory` 0 is no budget. */
wmsm_status gpu_create(struct device *device, struct pool *pool, uint64_t max_memory,
                       struct gpu **gpu, wmsm_error *error);
void gpu_destroy(struct gpu *gpu);

uint64_t gpu_peak_bytes(const struct gpu *gpu);

struct gpu_task {
    /* Does what can be done now. After WMSM_PENDING, call the device's `wait` and step again. */
    wmsm_status (*step)(struct gpu_task *, wmsm_error *);
    /* At any moment: it cancels a task that has not ended, and the GPU stays usable. */
    void (*destroy)(struct gpu_task *);
    double progress; /* 0 to 1 */
};

/* Starts compiling, side by side, what loading and summing with this variant need. Tasks compile
 * whatever they lack, so this only saves time. */
void gpu_precompile(struct gpu *gpu, const struct variant *variant);

struct gpu_load {
    struct variant variant;
    struct point_source source;
    wmsm_check check;
    bool in_subgroup; /* known beforehand, or once the check has passed */
    uint32_t copies;  /* of each point: 1, or more to precompute multiples */
};

/* Whether these bases fit the budget beside those already resident, with room left to work. */
bool gpu_can_hold(const struct gpu *gpu, const struct gpu_load *load);

/* Decodes and checks the points on the GPU. `*bases` is set when the task ends with WMSM_OK. */
wmsm_status gpu_load_start(struct gpu *gpu, const struct gpu_load *load, struct gpu_bases **bases,
                           struct gpu_task **task, wmsm_error *error);
void gpu_bases_destroy(struct gpu_bases *bases);

struct gpu_msm {
    struct variant variant; /* with the field layout that resident bases were loaded in */
    struct msm_batch batch;
    double density;                   /* from scalars_density */
    const struct gpu_bases *resident; /* or NULL, to stream: */
    struct point_source streamed;     /* points that are known to decode */
};

struct gpu_outcome {
    group_point *sums; /* the caller's array, one for each MSM */
    uint32_t window;
    double stage_ms[WMSM_STAGE_SLOTS];
};

/* Ends with WMSM_OK only if the GPU proved that all its work was done, and every sum is on the
 * curve. Otherwise WMSM_ERROR_DEVICE, which need not mean that the device is lost. */
wmsm_status gpu_msm_start(struct gpu *gpu, const struct gpu_msm *msm, struct gpu_outcome *outcome,
                          struct gpu_task **task, wmsm_error *error);

#endif
