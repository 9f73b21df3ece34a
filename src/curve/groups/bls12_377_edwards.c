/* BLS12-377 G1 in the twisted Edwards form of edwards_form.h. The generator is the image of that
 * group's. */
#include "curve/edwards_form.h"
#include "field/moduli.h"

#define GROUP group_bls12_377_edwards
#define GROUP_ID WMSM_BLS12_377
#define GROUP_NAME "bls12-377-edwards"
#define GROUP_PRIME_ORDER false
#define GROUP_BASE_FIELD field_bls12_377_p
#define FP_WORDS 6
#define FP_MODULUS BLS12_377_P
#define GROUP_EDWARDS

static const struct group_definition definition = {
    .order = "12ab655e9a2ca55660b44d1e5c37b00159aa76fed00000010a11800000000001",
    .coefficient = {"cb5d5818b4d2796505bb385732fe3a1bbc34cc60d19690bf"
                    "8b2d97f059909cb9aeca3c3871e9f27016092b426b700b"},
    .generator_x = {"767648b9422dde72206f349d4f065b8894aa243d552959b0"
                    "f23fb9c732ef3fc6585971d2e97493734952a8decc5f31"},
    .generator_y = {"a4629e5e925541c842f6662836666f31a521893f198babf9"
                    "55b78a541ff7376d4a72116b634a98e04f356c761573b"},
};

#include "curve/template/group.h"

static void to_weierstrass(group_point *sum);

static const struct edwards_form form = {
    .group = &GROUP,
    .root = "32d756062d349e59416ece15ccbf8e86ef0d33183465a42f"
            "e2cb65fc1664272e6bb28f0e1c7a7c9c05824ad09adc01",
    .scale = "272fd56ac5c6690cec22e65036018380d743e1f6c15c7cab"
             "82b31405cf8a307af39509df5027b6450ae9206343e6e4",
    .to_weierstrass = to_weierstrass,
};

static fe fe_from_hex(const char *hex) {
    const natural value = natural_from_hex(hex);
    return fe_from_naturals(&value);
}

/* x + 1 = r (Z + Y) / (Z - Y) and y = s (x + 1) Z / X. Their common denominator (Z - Y) X is zero
 * for the identity, and so then is ZZ. */
static void to_weierstrass(group_point *sum) {
    const point a = *(point *)sum;
    const fe root = fe_from_hex(form.root), scale = fe_from_hex(form.scale);
    fe above, below, denominator, x, y, zz, zzz;
    fe_add(&above, &a.z, &a.y);
    fe_mul(&above, &above, &root);
    fe_sub(&below, &a.z, &a.y);
    fe_mul(&denominator, &below, &a.x);
    fe_sqr(&zz, &denominator);
    fe_mul(&zzz, &zz, &denominator);

    fe_sub(&x, &above, &below);
    fe_mul(&x, &x, &a.x);
    fe_mul(&x, &x, &denominator);
    fe_mul(&y, &above, &scale);
    fe_mul(&y, &y, &a.z);
    fe_mul(&y, &y, &zz);
    memcpy(sum, (fe[]){x, y, zz, zzz}, 4 * sizeof(fe));
}

const struct edwards_form *edwards_form_of(const struct group *group) {
    if (group->id != GROUP_ID || group == &GROUP) return NULL;
    GROUP.constants();
    return &form;
}
