/* BN254 G2: y^2 = x^3 + 3 / (9 + u), with u^2 = -1. Parameters from EIP-197. */
#include "curve/group.h"
#include "field/moduli.h"

#define GROUP group_bn254_g2
#define GROUP_ID WMSM_BN254_G2
#define GROUP_NAME "bn254-g2"
#define GROUP_PRIME_ORDER false
#define GROUP_BASE_FIELD field_bn254_p
#define GROUP_SCALAR_FIELD field_bn254_r
#define FP_WORDS 4
#define FP_MODULUS BN254_P
#define FP2_NONRESIDUE 1

static const struct group_definition definition = {
    .order = "30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001",
    .coefficient = {"2b149d40ceb8aaae81be18991be06ac3b5b4c5e559dbefa33267e6dc24a138e5",
                    "9713b03af0fed4cd2cafadeed8fdf4a74fa084e52d1852e4a2bd0685c315d2"},
    .generator_x = {"1800deef121f1e76426a00665e5c4479674322d4f75edadd46debd5cd992f6ed",
                    "198e9393920d483a7260bfb731fb5d25f1aa493335a9e71297e485b7aef312c2"},
    .generator_y = {"12c85ea5db8c6deb4aab71808dcb408fe3d1e7690c43d37b4ce6cc0166fa7daa",
                    "90689d0585ff075ec9e99ad690c3395bc4b313370b38ef355acdadcd122975b"},
    .lattice = {"6f4d8248eeb859fd0be4e1541221250b", "89d3256894d213e3"},
};

#include "curve/template/group.h"

#define PAIRING pairing_bn254
#define PAIRING_G1 WMSM_BN254
#define PAIRING_IS_BN true
#define PAIRING_X 0x44e992b44a6909f1
#define PAIRING_XI 9
#define PAIRING_TWIST_DIVIDES true

#include "curve/pairing/ate.h"
