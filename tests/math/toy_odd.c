/* y^2 = x^3 + 6 over F43: 39 points, two of order 3, and a subgroup of 13. */
#include "curve/group.h"

#define GROUP group_toy_odd
#define GROUP_ID ((wmsm_curve)104)
#define GROUP_NAME "toy-odd"
#define GROUP_PRIME_ORDER false
#define GROUP_SMALL_B 6
#define GROUP_BASE_FIELD FIELD
#define FIELD field_toy_odd
#define FIELD_NAME GROUP_NAME
#define FP_WORDS 2
#define FP_MODULUS 43, 0

static const struct group_definition definition = {
    .order = "d",
    .coefficient = {"6"},
    .generator_x = {"d"},
    .generator_y = {"f"},
    .lattice = {"4", "1"},
};

#include "field/template/field.h"

#include "curve/template/group.h"
