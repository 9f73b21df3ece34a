/* The known-answer test that the transform's kernels pass on each device before they are believed.
 */
#ifndef WMSM_NTT_GPU_SELFTEST_H
#define WMSM_NTT_GPU_SELFTEST_H

#include "field/field.h"
#include "gpu/selftest.h"

/* The name of their verdict. */
struct kernel_set ntt_kernel_set(const struct field *field, wmsm_field layout);

/* selftest_require for the kernels of this field and layout, which is not WMSM_FIELD_AUTO. */
wmsm_status ntt_require(struct gpu *gpu, const struct field *field, wmsm_field layout,
                        struct task **running, wmsm_error *error);

#endif
