/* y^2 = x^3 + 2 over F43: 52 points, three of order 2, and a subgroup of 13. */
#include "curve/group.h"

#define GROUP group_toy
#define GROUP_ID ((wmsm_curve)101)
#define GROUP_NAME "toy"
#define GROUP_PRIME_ORDER false
#define GROUP_BASE_FIELD FIELD
#define FIELD field_toy
#define FIELD_NAME GROUP_NAME
#define FP_WORDS 2
#define FP_MODULUS 43, 0

static const struct group_definition definition = {
    .order = "d",
    .coefficient = {"2"},
    .generator_x = {"18"},
    .generator_y = {"12"},
    .lattice = {"4", "1"},
};

#include "field/template/field.h"

#include "curve/template/group.h"
