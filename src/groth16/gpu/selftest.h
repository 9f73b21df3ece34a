/* The known-answer test of all that comes before a proof's MSMs. */
#ifndef WMSM_GROTH16_GPU_SELFTEST_H
#define WMSM_GROTH16_GPU_SELFTEST_H

#include "gpu/selftest.h"

/* selftest_require for the transforms and for the prover's kernels. `layout` is not AUTO. */
wmsm_status quotient_require(struct gpu *gpu, const struct field *field, wmsm_field layout,
                             struct task **running, wmsm_error *error);

/* Why they have failed on this device, or NULL. */
const char *quotient_refusal(const struct gpu *gpu, const struct field *field, wmsm_field layout);

/* Starts their compiles, side by side, and says how far those have come. */
void quotient_precompile(struct gpu *gpu, const struct field *field, wmsm_field layout);
enum compile_state quotient_compile_state(struct gpu *gpu, const struct field *field,
                                          wmsm_field layout);

#endif
