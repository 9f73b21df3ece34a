/* A group's WGSL library: its base field, its constants and its formulas. */
#ifndef WMSM_CURVE_LIBRARY_H
#define WMSM_CURVE_LIBRARY_H

#include "base/text.h"
#include "curve/group.h"
#include "field/emitter/limbs.h"

/* The limbs of the group's base field, with room for the products of its coordinates. */
wmsm_status group_limbs(const struct group *group, wmsm_field layout, struct limbs *limbs,
                        wmsm_error *error);

/* `unrolled` gives each product of a mixed addition its own call site. */
void group_print_library(struct text *out, const struct group *group, const struct limbs *limbs,
                         bool unrolled);

#endif
