/* The prover's own two kernels. The transforms and the MSMs bring theirs. */
#ifndef WMSM_GROTH16_GPU_KERNELS_H
#define WMSM_GROTH16_GPU_KERNELS_H

#include "field/field.h"
#include "gpu/shader.h"

enum { PROVER_ROWS, PROVER_PRODUCTS, PROVER_KERNELS };

/* `layout` is not WMSM_FIELD_AUTO. */
void prover_shaders(const wmsm_limits *limits, const struct field *field, wmsm_field layout,
                    struct shader shaders[PROVER_KERNELS]);

#endif
