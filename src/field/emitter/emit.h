/* The unrolled limb arithmetic that the .wgsl files build on. */
#ifndef WMSM_FIELD_EMITTER_EMIT_H
#define WMSM_FIELD_EMITTER_EMIT_H

#include "base/text.h"
#include "field/emitter/columns.h"
#include "field/emitter/limbs.h"

/* False, with nothing printed, if these limbs cannot be proven to give the sum exactly. */
bool emit_sum(struct text *out, const struct limbs *limbs, const struct sum *sum);

/* The types Fp, FpWords and FpQuad, and all that is linear on them. */
void emit_linear(struct text *out, const struct limbs *limbs);

void emit_times(struct text *out, const struct limbs *limbs);

#endif
