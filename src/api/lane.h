/* A lane is one of the adapters that a context spreads its jobs over, with the device opened on it.
 * All of this belongs to the thread that has the queue's turn.
 *
 * A call that gives WMSM_PENDING is made again, with the same arguments, after lanes_wait. */
#ifndef WMSM_API_LANE_H
#define WMSM_API_LANE_H

#include "base/error.h"
#include "gpu/gpu.h"

/* How far the running job has come on one lane. Each job takes the stages that it needs. */
enum lane_stage { LANE_SELECTING, LANE_PLACING, LANE_SUMMING, LANE_DONE };

/* The variant that the running job uses on one lane. */
struct selection {
    struct variant variant;
    const char *reason;
    const char *refusal; /* why the first choice was given up; NULL if it stands */
    uint32_t tuned_window, tuned_log_count; /* 0 unless a window was tuned for this variant */
};

struct lane {
    wmsm_context *context;
    uint32_t index;
    wmsm_adapter adapter; /* under the context's limits */

    struct device *device; /* NULL until a job needs it, and again after its loss */
    struct gpu *gpu;
    bool open;
    struct verdict *verdicts; /* of the self-tests on this device */
    struct placement *placements;

    /* Under WMSM_DEVICE_AUTO a lane is given up for good once it is lost or keeps failing. */
    wmsm_error given_up;
    unsigned failures_in_a_row;

    /* Of the running job. */
    enum lane_stage stage;
    bool waiting;
    wmsm_error bad_scalar; /* held back until the lanes before this one have finished */
    struct selection selection;
    struct selftest *selftest;
    uint32_t copies_placed; /* by the placement that is under way; 0 if there is none */
    struct gpu_task *task;
    struct gpu_load load; /* what the task borrows */
    struct gpu_msm msm;
    struct gpu_outcome outcome;
};

/* lane.c */

wmsm_status lane_open(struct lane *lane, wmsm_error *error);
/* Drops what the running job has on the lane. */
void lane_abandon(struct lane *lane);
void lane_close(struct lane *lane);
/* After WMSM_ERROR_DEVICE: whether the device itself is gone. */
bool lane_is_lost(struct lane *lane);

/* Runs the MSMs. `lane->outcome` then has their window and their stage times. */
wmsm_status lane_sum(struct lane *lane, const struct gpu_msm *msm, group_point *sums,
                     wmsm_error *error);

/* Decodes and checks points on the GPU, and leaves them there. */
wmsm_status lane_load(struct lane *lane, const struct gpu_load *load, struct gpu_bases **resident,
                      wmsm_error *error);

/* lanes.c: all the lanes of a context together. */

/* Sets lane_count. WMSM_ERROR_NO_GPU if no adapter may be used. */
wmsm_status lanes_find(wmsm_context *context, wmsm_error *error);

/* Opens every lane and has `work` advance on each, side by side, until all are done or one fails.
 * The job's progress follows the tasks of the stage `counted`. */
typedef wmsm_status (*lane_work)(wmsm_job *job, struct lane *lane, wmsm_error *error);
wmsm_status lanes_run(wmsm_job *job, lane_work work, enum lane_stage counted, wmsm_error *error);

void lanes_wait(wmsm_context *context);
/* Makes the lanes ready for the next job, after GPU work that ended with `status`. */
void lanes_settle(wmsm_context *context, wmsm_status status);

/* After GPU work failed with `status`, which `error` describes: whether the CPU takes the job over.
 * If so, the job's report says why. */
bool lanes_hand_over(wmsm_job *job, wmsm_status status, const wmsm_error *error);

/* Names the adapters and the variant in the job's report. */
void lanes_report(wmsm_job *job, uint32_t lane_count);
uint64_t lanes_peak_bytes(const wmsm_context *context);

#endif
