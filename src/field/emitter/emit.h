/* The unrolled limb arithmetic that the .wgsl files build on. */
#ifndef WMSM_FIELD_EMITTER_EMIT_H
#define WMSM_FIELD_EMITTER_EMIT_H

#include "base/text.h"
#include "field/emitter/limbs.h"

/* The functions of montgomery_sums. */
void emit_products(struct text *out, const struct limbs *limbs);

/* The types Fp, FpWords and FpQuad, and all that is linear on them. */
void emit_linear(struct text *out, const struct limbs *limbs);

#endif
