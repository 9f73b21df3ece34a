/* BLS12-381 G1: y^2 = x^3 + 4. Parameters from EIP-2537. */
#include "curve/group.h"
#include "field/moduli.h"

#define GROUP group_bls12_381
#define GROUP_ID WMSM_BLS12_381
#define GROUP_NAME "bls12-381"
#define GROUP_PRIME_ORDER false
#define GROUP_SMALL_B 4
#define GROUP_BASE_FIELD field_bls12_381_p
#define GROUP_SCALAR_FIELD field_bls12_381_r
#define FP_WORDS 6
#define FP_MODULUS BLS12_381_P

static const struct group_definition definition = {
    .order = "73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001",
    .coefficient = {"4"},
    .generator_x = {"17f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905"
                    "a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb"},
    .generator_y = {"8b3f481e3aaa0f1a09e30ed741d8ae4fcf5e095d5d00af6"
                    "00db18cb2c04b3edd03cc744a2888ae40caa232946c5e7e1"},
    .lattice = {"ac45a4010001a4020000000100000000", "1"},
};

#include "curve/template/group.h"
