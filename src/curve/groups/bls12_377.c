/* BLS12-377 G1: y^2 = x^3 + 1. Parameters from EIP-2539. */
#include "curve/group.h"
#include "field/moduli.h"

#define GROUP group_bls12_377
#define GROUP_ID WMSM_BLS12_377
#define GROUP_NAME "bls12-377"
#define GROUP_PRIME_ORDER false
#define GROUP_BASE_FIELD field_bls12_377_p
#define GROUP_SCALAR_FIELD field_bls12_377_r
#define FP_WORDS 6
#define FP_MODULUS BLS12_377_P

static const struct group_definition definition = {
    .order = "12ab655e9a2ca55660b44d1e5c37b00159aa76fed00000010a11800000000001",
    .coefficient = {"1"},
    .generator_x = {"8848defe740a67c8fc6225bf87ff5485951e2caa9d41bb"
                    "188282c8bd37cb5cd5481512ffcd394eeab9b16eb21be9ef"},
    .generator_y = {"1914a69c5102eff1f674f5d30afeec4bd7fb348ca3e52d9"
                    "6d182ad44fb82305c2fe3d3634a9591afd82de55559c8ea6"},
    .lattice = {"452217cc900000010a11800000000001", "1"},
};

#include "curve/template/group.h"
