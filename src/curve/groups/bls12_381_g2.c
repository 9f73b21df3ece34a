/* BLS12-381 G2: y^2 = x^3 + 4 (1 + u), with u^2 = -1. Parameters from EIP-2537. */
#include "curve/group.h"
#include "field/moduli.h"

#define GROUP group_bls12_381_g2
#define GROUP_ID WMSM_BLS12_381_G2
#define GROUP_NAME "bls12-381-g2"
#define GROUP_PRIME_ORDER false
#define GROUP_BASE_FIELD field_bls12_381_p
#define GROUP_SCALAR_FIELD field_bls12_381_r
#define FP_WORDS 6
#define FP_MODULUS BLS12_381_P
#define FP2_NONRESIDUE 1

static const struct group_definition definition = {
    .order = "73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001",
    .coefficient = {"4", "4"},
    .generator_x = {"24aa2b2f08f0a91260805272dc51051c6e47ad4fa403b02"
                    "b4510b647ae3d1770bac0326a805bbefd48056c8c121bdb8",
                    "13e02b6052719f607dacd3a088274f65596bd0d09920b61a"
                    "b5da61bbdc7f5049334cf11213945d57e5ac7d055d042b7e"},
    .generator_y = {"ce5d527727d6e118cc9cdc6da2e351aadfd9baa8cbdd3a7"
                    "6d429a695160d12c923ac9cc3baca289e193548608b82801",
                    "606c4a02ea734cc32acd2b02bc28b99cb3e287e85a763af"
                    "267492ab572e99ab3f370d275cec1da1aaa9075ff05f79be"},
    .lattice = {"ac45a4010001a4020000000100000000", "1"},
};

#include "curve/template/group.h"

#define PAIRING pairing_bls12_381
#define PAIRING_G1 WMSM_BLS12_381
#define PAIRING_IS_BN false
#define PAIRING_X 0xd201000000010000
#define PAIRING_XI 1
#define PAIRING_TWIST_DIVIDES false

#include "curve/pairing/ate.h"
