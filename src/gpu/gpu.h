/* One open device, with what outlasts a job on it: compiled kernels, buffers, self-test verdicts
 * and resident data. The other files of this folder each manage one of those. */
#ifndef WMSM_GPU_GPU_H
#define WMSM_GPU_GPU_H

#include "base/pool.h"
#include "device/device.h"
#include "gpu/family.h"
#include "gpu/memory.h"
#include "gpu/pipelines.h"
#include "gpu/verdicts.h"

/* The time that one submission should take: far below the watchdogs' two seconds. */
enum { SUBMISSION_MS = 100 };

/* The head of anything that stays on a GPU between jobs, and must let go when the device closes. */
struct resident {
    void (*evict)(struct resident *); /* frees its buffers and calls gpu_detach */
    struct resident *next, **link;
};

struct gpu {
    struct device *device;
    struct pool *pool;
    const struct family *family;
    struct memory memory;
    struct pipelines pipelines;
    struct verdict *verdicts;
    struct resident *residents;

    double additions_per_ms;          /* on BN254: a cautious guess, then what jobs have shown */
    double staging_ms_a_mib;          /* the host's speed at filling uploads, learnt likewise */
    double host_ms[WMSM_STAGE_SLOTS]; /* the host's stages since gpu_take_times */
    uint32_t seal;                    /* of the latest tally: see run.h */
};

/* Borrows the device, which may still be opening, and the pool. `max_memory` 0 is no budget. */
wmsm_status gpu_create(struct device *device, struct pool *pool, uint64_t max_memory,
                       struct gpu **gpu, wmsm_error *error);
/* Evicts every resident. No task may be left. */
void gpu_destroy(struct gpu *gpu);

static inline const wmsm_limits *gpu_limits(const struct gpu *gpu) {
    return &gpu->device->adapter.limits;
}

/* WMSM_PENDING while the device opens, and WMSM_ERROR_DEVICE once it is lost. */
wmsm_status gpu_state(struct gpu *gpu, wmsm_error *error);
/* After WMSM_ERROR_DEVICE: whether the device itself is gone. */
bool gpu_is_lost(struct gpu *gpu);

void gpu_attach(struct gpu *gpu, struct resident *resident);
/* Does nothing unless it is attached. */
void gpu_detach(struct resident *resident);

/* Work is counted in point additions on BN254, of ten field multiplications each. This is how many
 * one submission has time for. */
double gpu_submission_additions(const struct gpu *gpu);
/* Corrects the device's speed by so many additions that took `ms`. */
void gpu_observe(struct gpu *gpu, double additions, double ms);

/* Corrects the host's speed by so many bytes of scalars that it staged in `ms`. */
void gpu_observe_staging(struct gpu *gpu, double bytes, double ms);

/* Writes the time of each stage since the last call, unless `ms` is NULL. The GPU's own stages are
 * zero unless the device was opened to time them. */
wmsm_status gpu_take_times(struct gpu *gpu, double ms[WMSM_STAGE_SLOTS], wmsm_error *error);

#endif
