/* A field's WGSL library: the unrolled limb arithmetic, its constants, and wgsl/fp.wgsl on top. */
#ifndef WMSM_FIELD_EMITTER_LIBRARY_H
#define WMSM_FIELD_EMITTER_LIBRARY_H

#include "base/text.h"
#include "field/emitter/limbs.h"

/* Appends the type Fp and all of its arithmetic but the inversion, which is wgsl/invert.wgsl. */
void field_print_library(struct text *out, const struct limbs *limbs);

/* Appends `const name = Fp(...)` for the plain `value`, below p, in the shader's Montgomery form.
 */
void field_print_element(struct text *out, const struct limbs *limbs, const char *name,
                         const natural *value);

#endif
