/* Compiled kernels, kept for the life of the GPU. Sizes are uniforms, so none depends on n. */
#ifndef WMSM_GPU_PIPELINES_H
#define WMSM_GPU_PIPELINES_H

#include "gpu/state.h"

/* Bit k stands for kernel k. */
typedef uint32_t kernel_set;

kernel_set kernels_for_msm(const struct variant *variant);

/* Starts every compile that `wanted` lacks. WMSM_PENDING until all have ended; then `kernels` has
 * them, or if it is NULL nothing waits. A failed compile is forgotten, so that a later task may
 * try again. */
wmsm_status pipelines_get(struct gpu *gpu, const struct variant *variant, kernel_set wanted,
                          struct device_kernel *kernels[KERNELS], wmsm_error *error);

/* The variant's limbs. Their proof takes longer than a small MSM, so it is kept too. */
wmsm_status pipelines_limbs(struct gpu *gpu, const struct variant *variant,
                            const struct limbs **limbs, wmsm_error *error);

void pipelines_release(struct gpu *gpu);

#endif
