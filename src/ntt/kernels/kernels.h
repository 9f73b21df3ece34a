/* The transform's two kernels. One module of each serves every size, order and direction. */
#ifndef WMSM_NTT_KERNELS_KERNELS_H
#define WMSM_NTT_KERNELS_KERNELS_H

#include "field/emitter/limbs.h"
#include "gpu/shader.h"

enum { NTT_PASS, NTT_REVERSE, NTT_KERNELS };

/* `layout` is not WMSM_FIELD_AUTO. */
void ntt_shaders(const wmsm_limits *limits, const struct field *field, wmsm_field layout,
                 struct shader shaders[NTT_KERNELS]);

/* The bytes of an FpVectors, which is an entry of a table and a lane's slot in workgroup memory. A
 * field of 256 bits has at most 12 limbs, or 24 under `narrow`. */
enum { ENTRY_BYTES = 48, MOST_ENTRY_BYTES = 96 };

static inline uint32_t entry_bytes(const struct limbs *limbs) {
    return (uint32_t)round_up(limbs->count, 4) * 4;
}

#endif
