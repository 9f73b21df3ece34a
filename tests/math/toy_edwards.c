/* -x^2 + y^2 = 1 + 6 x^2 y^2 over F41: 44 points, and a subgroup of 11. */
#include "curve/group.h"

#define GROUP group_toy_edwards
#define GROUP_ID ((wmsm_curve)103)
#define GROUP_NAME "toy-edwards"
#define GROUP_PRIME_ORDER false
#define GROUP_BASE_FIELD FIELD
#define FIELD field_toy_edwards
#define FIELD_NAME GROUP_NAME
#define FP_WORDS 2
#define FP_MODULUS 41, 0
#define GROUP_EDWARDS

static const struct group_definition definition = {
    .order = "b",
    .coefficient = {"6"},
    .generator_x = {"2"},
    .generator_y = {"b"},
};

#include "field/template/field.h"

#include "curve/template/group.h"
