/* BN254 G1 (alt_bn128): y^2 = x^3 + 3. Parameters from EIP-196. */
#include "curve/group.h"
#include "field/moduli.h"

#define GROUP group_bn254
#define GROUP_ID WMSM_BN254
#define GROUP_NAME "bn254"
#define GROUP_PRIME_ORDER true
#define GROUP_SMALL_B 3
#define GROUP_BASE_FIELD field_bn254_p
#define GROUP_SCALAR_FIELD field_bn254_r
#define FP_WORDS 4
#define FP_MODULUS BN254_P

static const struct group_definition definition = {
    .order = "30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001",
    .coefficient = {"3"},
    .generator_x = {"1"},
    .generator_y = {"2"},
    .lattice = {"6f4d8248eeb859fd0be4e1541221250b", "89d3256894d213e3"},
};

#include "curve/template/group.h"
