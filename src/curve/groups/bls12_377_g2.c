/* BLS12-377 G2: y^2 = x^3 + 1 / u, with u^2 = -5. Parameters from EIP-2539. */
#include "curve/group.h"
#include "field/moduli.h"

#define GROUP group_bls12_377_g2
#define GROUP_ID WMSM_BLS12_377_G2
#define GROUP_NAME "bls12-377-g2"
#define GROUP_PRIME_ORDER false
#define GROUP_BASE_FIELD field_bls12_377_p
#define GROUP_SCALAR_FIELD field_bls12_377_r
#define FP_WORDS 6
#define FP_MODULUS BLS12_377_P
#define FP2_NONRESIDUE 5

static const struct group_definition definition = {
    .order = "12ab655e9a2ca55660b44d1e5c37b00159aa76fed00000010a11800000000001",
    .coefficient = {"0", "10222f6db0fd6f343bd03737460c589dc7b4f91cd5fd889"
                         "129207b63c6bf8000dd39e5c1ccccccd1c9ed9999999999a"},
    .generator_x = {"18480be71c785fec89630a2a3841d01c565f071203e5031"
                    "7ea501f557db6b9b71889f52bb53540274e3e48f7c005196",
                    "ea6040e700403170dc5a51b1b140d5532777ee6651cecb"
                    "e7223ece0799c9de5cf89984bff76fe6b26bfefa6ea16afe"},
    .generator_y = {"690d665d446f7bd960736bcbb2efb4de03ed7274b49a58"
                    "e458c282f832d204f2cf88886d8c7c2ef094094409fd4ddf",
                    "f8169fd28355189e549da3151a70aa61ef11ac3d591bf1"
                    "2463b01acee304c24279b83f5e52270bd9a1cdd185eb8f93"},
    .lattice = {"452217cc900000010a11800000000001", "1"},
};

#include "curve/template/group.h"
