/* One set of bases on one GPU. */
#ifndef WMSM_MSM_PLACEMENT_H
#define WMSM_MSM_PLACEMENT_H

#include "msm/edwards_copy.h"
#include "msm/gpu/load.h"

struct placement {
    struct resident resident;
    struct gpu_bases bases; /* none if they must be streamed */
    struct edwards_copy edwards;
    bool streamed;    /* they did not fit when last tried */
    bool crowded_out; /* the device itself ran out of memory, so they are not tried again */
    bool multiples_would_lose;
};

/* The state of a placement_fill that is under way, which starts zeroed. Its owner drops the task if
 * it gives up. */
struct placing {
    struct task *task;
    uint32_t copies; /* that are being tried */
    bool tested;
};

/* Makes the bases resident in the variant's layout, with one copy of each point if more do not fit
 * or cannot pay. If that does not fit either, it gives WMSM_OK and leaves them to be streamed.
 * Kernels that the load is first to use are tested first, and the variant may fail that. */
wmsm_status placement_fill(struct placement *placement, struct gpu *gpu,
                           const struct gpu_load *load, struct placing *placing, wmsm_error *error);
void placement_release(struct placement *placement);

#endif
