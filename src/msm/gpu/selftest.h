/* The known-answer test that a variant must pass before its sums are believed. */
#ifndef WMSM_MSM_GPU_SELFTEST_H
#define WMSM_MSM_GPU_SELFTEST_H

#include "msm/gpu/known_answer.h"

/* The name under which the variant's verdict is kept. */
struct kernel_set variant_kernel_set(const struct variant *variant);

/* selftest_require for the variant's kernels and those of `loaders`. */
wmsm_status variant_require(struct gpu *gpu, const struct variant *variant, loader_set loaders,
                            struct task **running, wmsm_error *error);

/* selftest_require for the kernels of the variant's Edwards form. The variant itself has passed. */
wmsm_status edwards_require(struct gpu *gpu, const struct variant *variant, struct task **running,
                            wmsm_error *error);

/* Why the variant has failed on this device, or NULL. */
const char *variant_refusal(const struct gpu *gpu, const struct variant *variant);

/* Starts the compiles that the test needs, side by side, and says how far they have come. */
void variant_precompile(struct gpu *gpu, const struct variant *variant);
enum compile_state variant_compile_state(struct gpu *gpu, const struct variant *variant);

#endif
