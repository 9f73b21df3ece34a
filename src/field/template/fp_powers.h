/* Template: fp.h with inverses, powers and square roots, and the constants that they need. */
#include "field/inverse.h"
#include "field/natural.h"
#include "field/template/fp.h"

/* Set by fp_derive. With p - 1 = 2^two_adicity * odd: */
static fp fp_one, fp_r_squared;
static fp fp_root_of_unity; /* of order 2^two_adicity */
static natural fp_half_odd; /* (odd - 1) / 2 */
static unsigned fp_two_adicity;

static void fp_invert(fp *r, const fp *a) {
    modular_divide(r->words, fp_r_squared.words, a->words, fp_modulus.words, FP_WORDS);
}

static fp fp_from_natural(const natural *value) {
    fp a;
    natural_to_words(a.words, FP_WORDS, value);
    fp_mul(&a, &a, &fp_r_squared);
    return a;
}

static natural fp_to_natural(const fp *a) {
    fp plain = {{1}};
    fp_mul(&plain, &plain, a);
    return natural_from_words(plain.words, FP_WORDS);
}

static fp fp_power(const fp *a, const natural *exponent) {
    fp powers[16] = {fp_one}, result = fp_one;
    for (unsigned i = 1; i < 16; i++) fp_mul(&powers[i], &powers[i - 1], a);
    for (unsigned nibble = (natural_bits(exponent) + 3) / 4; nibble-- > 0;) {
        const uint32_t digit = natural_field(exponent, 4 * nibble, 4);
        for (unsigned i = 0; i < 4; i++) fp_sqr(&result, &result);
        if (digit) fp_mul(&result, &result, &powers[digit]);
    }
    return result;
}

/* The k for which `a` has order 2^k; it must have such an order. */
static unsigned fp_log_order(fp a) {
    unsigned k = 0;
    for (; !fp_equal(&a, &fp_one); k++) fp_sqr(&a, &a);
    return k;
}

/* Tonelli and Shanks: root^2 = a * excess throughout, and the order of the excess falls. False,
 * with `r` untouched, if `a` is no square. */
static bool fp_sqrt(fp *r, const fp *a) {
    fp root, excess = fp_power(a, &fp_half_odd), unity = fp_root_of_unity;
    fp_mul(&root, &excess, a);
    fp_mul(&excess, &excess, &root);
    for (unsigned unity_order = fp_two_adicity; !fp_is_zero(a) && !fp_equal(&excess, &fp_one);) {
        const unsigned order = fp_log_order(excess);
        if (order == unity_order) return false;
        for (; unity_order > order + 1; unity_order--) fp_sqr(&unity, &unity);
        fp_mul(&root, &root, &unity);
        fp_sqr(&unity, &unity);
        fp_mul(&excess, &excess, &unity);
        unity_order = order;
    }
    *r = root;
    return true;
}

static void fp_derive(void) {
    fp_choose_instructions();
    fp_r_squared = (fp){{1}};
    for (unsigned doublings = 1; doublings <= 128 * FP_WORDS; doublings++) {
        fp_add(&fp_r_squared, &fp_r_squared, &fp_r_squared);
        if (doublings == 64 * FP_WORDS) fp_one = fp_r_squared;
    }
    const natural p = natural_from_words(fp_modulus.words, FP_WORDS);
    for (fp_two_adicity = 1; !natural_field(&p, fp_two_adicity, 1);) fp_two_adicity++;
    const natural odd = natural_shift_right(&p, fp_two_adicity);
    fp_half_odd = natural_shift_right(&odd, 1);
    fp candidate = fp_one;
    do {
        fp_add(&candidate, &candidate, &fp_one);
        fp_root_of_unity = fp_power(&candidate, &odd);
    } while (fp_log_order(fp_root_of_unity) < fp_two_adicity);
}
