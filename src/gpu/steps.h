/* The dispatches of one submission: kernels, grids, buffers and parameters. */
#ifndef WMSM_GPU_STEPS_H
#define WMSM_GPU_STEPS_H

#include <wmsm/wmsm.h>

#include "msm/kernels/kernels.h"
#include "msm/plan/buffers.h"

enum { MAX_STEPS = 48, STEP_PARAMS_WORDS = 64, STEP_MAX_BUFFERS = 6 };

struct step {
    enum kernel kernel;
    wmsm_stage stage;
    wmsm_extent grid;
    enum buffer buffers[STEP_MAX_BUFFERS]; /* after the tally */
    uint32_t segment;                      /* of the bases */
};

struct steps {
    const wmsm_limits *limits;
    wmsm_status status; /* the first failure: callers check once, at the end */
    wmsm_error *error;
    uint32_t segment; /* of the bases, for the steps to come */
    unsigned count;
    struct step steps[MAX_STEPS];
    uint32_t params[MAX_STEPS][STEP_PARAMS_WORDS]; /* as the uniform buffer holds them */
};

/* What a step is made from. `params` are the words of the kernel's Params after its Launch. */
struct launch {
    enum kernel kernel;
    wmsm_stage stage;
    uint64_t threads;
    uint32_t rows; /* 0 for a 1-D dispatch */
    enum buffer buffers[STEP_MAX_BUFFERS];
    uint32_t params[STEP_PARAMS_WORDS - 4];
};

void steps_begin(struct steps *steps, const wmsm_limits *limits, wmsm_error *error);
void steps_add(struct steps *steps, const struct launch *launch);

#endif
