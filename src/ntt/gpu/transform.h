/* A transform that is ready on a GPU, for any task to record among its own commands:
 *
 *     ntt_require (selftest.h), gpu_transform_open, gpu_transform_ready,
 *         gpu_transform_record ...,
 *     gpu_transform_close
 *
 * A closed one leaves its tables on the GPU for the next that is equal, unless memory has a budget.
 */
#ifndef WMSM_NTT_GPU_TRANSFORM_H
#define WMSM_NTT_GPU_TRANSFORM_H

#include "gpu/run.h"
#include "ntt/ntt.h"

struct gpu_transform;

/* For vectors in segments of `segment_items`, a power of two. It borrows at most 4 MiB for tables
 * (8 under `narrow`), and one segment more if the transform is longer than that. */
wmsm_status gpu_transform_open(struct gpu *gpu, const struct transform *transform,
                               wmsm_field layout, uint64_t segment_items,
                               struct gpu_transform **opened, wmsm_error *error);
/* Accepts a NULL `*transform`, and leaves one. What it recorded must have been submitted. */
void gpu_transform_close(struct gpu_transform **transform);

/* WMSM_PENDING until its kernels are compiled and its tables written. */
wmsm_status gpu_transform_ready(struct gpu_transform *transform, wmsm_error *error);

/* Records the transforms of the first `batch` vectors that lie one after another in `source`, into
 * `target`. Values are 32-byte words below p, before and after. The two may be the same vector if
 * one order is natural and the other bit-reversed; otherwise `source` is only read. Work that is
 * too long for one submission is submitted in several. */
wmsm_status gpu_transform_record(struct gpu_transform *transform, struct run *run, wmsm_stage stage,
                                 const struct gpu_vector *source, const struct gpu_vector *target,
                                 uint64_t batch, wmsm_error *error);

#endif
