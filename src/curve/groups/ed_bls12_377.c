/* Edwards-BLS12: -x^2 + y^2 = 1 + 3021 x^2 y^2 over the scalar field of BLS12-377, with cofactor 4.
 * The generator is that of arkworks. */
#include "curve/group.h"
#include "field/moduli.h"

#define GROUP group_ed_bls12_377
#define GROUP_ID WMSM_ED_BLS12_377
#define GROUP_NAME "ed-bls12-377"
#define GROUP_PRIME_ORDER false
#define GROUP_BASE_FIELD field_bls12_377_r
#define FP_WORDS 4
#define FP_MODULUS BLS12_377_R
#define GROUP_EDWARDS

static const struct group_definition definition = {
    .order = "4aad957a68b2955982d1347970dec005293a3afc43c8afeb95aee9ac33fd9ff",
    .coefficient = {"bcd"},
    .generator_x = {"9f1b5a5baf6acf06fed91c9ae9ebfa06068dd2835790980894e2328f3ebca05"},
    .generator_y = {"9a20df36571ac3cd906b256080ba8454453c177aaf3131bb50a67bf1a806781"},
};

#include "curve/template/group.h"
