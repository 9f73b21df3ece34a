/* Choosing the limbs of a field, with the proof that their products are exact. */
#ifndef WMSM_FIELD_EMITTER_LIMBS_H
#define WMSM_FIELD_EMITTER_LIMBS_H

#include "field/emitter/shape.h"

/* Refuses, with WMSM_ERROR_LIMIT, a shape whose arithmetic it cannot prove exact. R must leave room
 * for `products` times PRODUCT_BUDGET: 1 in the field itself, more under an extension. */
wmsm_status limbs_prove(const struct field *field, wmsm_field layout, unsigned products,
                        unsigned count, unsigned bits, struct limbs *limbs, wmsm_error *error);

/* The proven shape with the fewest limbs. */
wmsm_status limbs_choose(const struct field *field, wmsm_field layout, unsigned products,
                         struct limbs *limbs, wmsm_error *error);

/* The limbs of `value`, or of its negative. */
void limbs_split(const struct limbs *limbs, const natural *value, bool negate,
                 int32_t out[MAX_LIMBS]);

#endif
