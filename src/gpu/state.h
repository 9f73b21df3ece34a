/* What the files of this folder share. */
#ifndef WMSM_GPU_STATE_H
#define WMSM_GPU_STATE_H

#include "gpu/gpu.h"
#include "gpu/steps.h"

struct pipeline;
struct known_limbs;

struct gpu {
    struct device *device;
    struct pool *pool;
    const struct profile *profile;
    double additions_per_ms; /* of cost 1: the profile's guess, then what jobs have shown */

    struct pipeline *pipelines;
    struct known_limbs *limbs;

    uint64_t budget, resident_bytes, workspace_bytes, peak_bytes;
    struct {
        struct device_buffer *buffer;
        uint64_t bytes;
    } workspace[BUFFERS];

    /* The running task's. */
    unsigned uploads, next_upload;
    uint32_t seal;       /* new for each tally */
    uint32_t workgroups; /* what the tally should come to */
    bool reading;        /* the results buffer is mapped, or about to be */
};

struct gpu_bases {
    struct gpu *gpu;
    uint32_t copies;
    bool in_subgroup;
    uint64_t bytes;
    size_t segment_count;
    struct device_buffer *segments[];
};

/* How many of this variant's additions one submission has time for. */
double gpu_submission_additions(const struct gpu *gpu, const struct variant *variant);

/* Corrects the device's speed by work that took `ms`. */
void gpu_observe(struct gpu *gpu, const struct variant *variant, double additions, double ms);

#endif
