/* Grumpkin: y^2 = x^3 - 17, with the p and r of BN254 exchanged. */
#include "curve/group.h"
#include "field/moduli.h"

#define GROUP group_grumpkin
#define GROUP_ID WMSM_GRUMPKIN
#define GROUP_NAME "grumpkin"
#define GROUP_PRIME_ORDER true
#define GROUP_SMALL_B (-17)
#define GROUP_BASE_FIELD field_bn254_r
#define GROUP_SCALAR_FIELD field_bn254_p
#define FP_WORDS 4
#define FP_MODULUS BN254_R

static const struct group_definition definition = {
    .order = "30644e72e131a029b85045b68181585d97816a916871ca8d3c208c16d87cfd47",
    .coefficient = {"30644e72e131a029b85045b68181585d2833e84879b9709143e1f593effffff0"},
    .generator_x = {"1"},
    .generator_y = {"2cf135e7506a45d632d270d45f1181294833fc48d823f272c"},
    .lattice = {"6f4d8248eeb859fd0be4e1541221250b", "89d3256894d213e2"},
};

#include "curve/template/group.h"
