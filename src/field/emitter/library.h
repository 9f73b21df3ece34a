/* A field's WGSL library: the unrolled limb arithmetic, its constants, and wgsl/fp.wgsl on top. */
#ifndef WMSM_FIELD_EMITTER_LIBRARY_H
#define WMSM_FIELD_EMITTER_LIBRARY_H

#include "base/text.h"
#include "field/emitter/limbs.h"

/* Appends the type Fp and all of its arithmetic but the inversion, which is wgsl/invert.wgsl. */
void field_print_library(struct text *out, const struct limbs *limbs);

/* Appends two functions that few kernels need:
 * - fp_mul_add_sqr(a, b, c, d, e) = a b + c d + e^2, under the rules of fp_mul_add;
 * - fp_times(a, k) = k a, of magnitude 1, where |k| (1 + a's magnitude) <= 250. */
wmsm_status field_print_extras(struct text *out, const struct limbs *limbs, wmsm_error *error);

/* Appends `const name = Fp(...)` for the plain `value`, below p, in the shader's Montgomery form.
 */
void field_print_element(struct text *out, const struct limbs *limbs, const char *name,
                         const natural *value);

#endif
