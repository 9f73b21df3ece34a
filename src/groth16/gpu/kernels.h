/* The prover's own two kernels. The transforms and the MSMs bring theirs. */
#ifndef WMSM_GROTH16_GPU_KERNELS_H
#define WMSM_GROTH16_GPU_KERNELS_H

#include "field/field.h"
#include "gpu/shader.h"

enum { PROVER_ROWS, PROVER_PRODUCTS, PROVER_KERNELS };

/* `layout` is not WMSM_FIELD_AUTO. */
void prover_shaders(const wmsm_limits *limits, const struct field *field, wmsm_field layout,
                    struct shader shaders[PROVER_KERNELS]);

/* A `Row` of rows.wgsl. */
struct gpu_row {
    uint32_t place;                /* of its value, in that value's segment */
    uint32_t first_term, end_term; /* in its block */
};

/* The Params of products.wgsl, after their Launch. */
enum operand_place { OPERAND_APART, OPERAND_IN_OUT, OPERAND_ABSENT };

struct products_params {
    uint32_t scale[8], firsts[4], places[3], count;
};

#endif
