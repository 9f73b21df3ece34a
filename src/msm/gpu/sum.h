/* A batch of MSMs on one GPU. */
#ifndef WMSM_MSM_GPU_SUM_H
#define WMSM_MSM_GPU_SUM_H

#include "curve/edwards_form.h"
#include "msm/batch.h"
#include "msm/gpu/load.h"
#include "msm/plan/plan.h"

struct gpu_msm {
    struct variant variant; /* with the limb layout that resident bases were loaded in */
    struct msm_batch batch;
    struct scalar_sample sample;
    struct gpu_bases resident;    /* or none, and then the bases are streamed: */
    struct point_source streamed; /* points that are known to decode */
    struct plan_caps caps;
    const struct edwards_form *form; /* NULL, or the form of `resident`; sums are mapped back */
};

struct gpu_sums {
    group_point *points; /* the caller's array, one for each MSM */
    uint32_t window;     /* bits in the widest window */
    double additions;    /* about how much work it was, as gpu_observe counts it */
};

/* The task copies `msm`, and borrows what that points to. It ends with WMSM_OK only if the GPU
 * proved that all its work was done, and every sum is on the curve. Otherwise it ends with
 * WMSM_ERROR_DEVICE, which need not mean that the device is lost. */
wmsm_status gpu_msm_start(struct gpu *gpu, const struct gpu_msm *msm, struct gpu_sums *sums,
                          struct task **task, wmsm_error *error);

#endif
