/* A group's WGSL library: its base field, its constants and its formulas. */
#ifndef WMSM_CURVE_LIBRARY_H
#define WMSM_CURVE_LIBRARY_H

#include "base/text.h"
#include "curve/group.h"
#include "field/emitter/limbs.h"

/* How many products of base-field elements one component of a product of coordinates sums. */
static inline unsigned group_limb_products(const struct group *group) {
    return group->degree == 2 ? 1 + group->nonresidue : 1;
}

/* The limbs of the group's base field, with room for the products of its coordinates. */
wmsm_status group_limbs(const struct group *group, wmsm_field layout, struct limbs *limbs,
                        wmsm_error *error);

enum formulas {
    FORMULAS_LOOPED, /* around one multiplication */
    /* Each product of an addition has its own call site; over Fp2, only the two components of one
     * product. */
    FORMULAS_UNROLLED,
    /* For groups with a `small_b`: bases are summed by wgsl/anchored.wgsl, and sums by
     * wgsl/projective.wgsl. Kernels that pass points to each other must agree on this. */
    FORMULAS_PROJECTIVE,
};

wmsm_status group_print_library(struct text *out, const struct group *group,
                                const struct limbs *limbs, enum formulas formulas,
                                wmsm_error *error);

#endif
