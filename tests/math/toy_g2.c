/* y^2 = x^3 + 2 + 3u over F7[u] / (u^2 + 1): 52 points, three of order 2, and a subgroup of 13. */
#include "curve/group.h"

#define GROUP group_toy_g2
#define GROUP_ID ((wmsm_curve)102)
#define GROUP_NAME "toy-g2"
#define GROUP_PRIME_ORDER false
#define GROUP_BASE_FIELD FIELD
#define FIELD field_toy_g2
#define FIELD_NAME GROUP_NAME
#define FP_WORDS 2
#define FP_MODULUS 7, 0
#define FP2_NONRESIDUE 1

static const struct group_definition definition = {
    .order = "d",
    .coefficient = {"2", "3"},
    .generator_x = {"5", "4"},
    .generator_y = {"6", "3"},
    .lattice = {"4", "1"},
};

#include "field/template/field.h"

#include "curve/template/group.h"
