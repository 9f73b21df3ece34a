/* The dispatches of one submission, with their buffers named by role. */
#ifndef WMSM_MSM_PLAN_STEPS_H
#define WMSM_MSM_PLAN_STEPS_H

#include "gpu/run.h"
#include "msm/kernels/kernels.h"
#include "msm/kernels/params.h"
#include "msm/plan/buffers.h"

enum { STEP_MAX_BUFFERS = 7 };

struct launch {
    enum kernel_id kernel;
    wmsm_stage stage;
    uint64_t threads;
    uint32_t rows;                              /* 0 for a 1-D dispatch */
    enum buffer_role buffers[STEP_MAX_BUFFERS]; /* after the tally */
    union msm_params params;
};

/* Where the planner sends its launches: to a GPU, or into a list for people to read. It is the
 * first member of the receiver's own struct. */
struct steps {
    void (*add)(struct steps *, const struct launch *);
    uint32_t segment; /* the segment of the bases that the next launches bind */
};

static inline void steps_add(struct steps *steps, const struct launch *launch) {
    steps->add(steps, launch);
}

#endif
