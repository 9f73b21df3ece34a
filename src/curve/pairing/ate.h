/* Template: a whole pairing. The file of its G2 includes this after curve/template/group.h, so that
 * the two share one copy of the field's code. It first defines:
 *
 *   PAIRING                 the name of the `const struct pairing` to export
 *   PAIRING_G1              the id of G1
 *   PAIRING_IS_BN           true for a BN curve with x > 0, false for a BLS12 curve with x < 0
 *   PAIRING_X               |x|, the curve's parameter
 *   PAIRING_XI              see tower.h
 *   PAIRING_TWIST_DIVIDES   true if the twist's coefficient is b / xi, false if it is b xi
 *
 * The value is a fixed power of the textbook pairing, which is as good for comparing with 1. */
#include "curve/pairing/pairing.h"
#include "curve/pairing/tower.h"
#include "curve/signed_digits.h"

#include "curve/pairing/lines.h"

/* Set by pairing_derive. A BLS12 curve's x is sparse already, so wider digits gain nothing. */
enum { X_WIDTH = PAIRING_IS_BN ? 4 : 2 };
static struct signed_digits loop_digits, x_digits;

/* The loop ends at a multiple of q that also decides whether q is in the subgroup:
 *
 *   BN      (6x + 2) q + psi(q) - psi^2(q) = -psi^3(q)
 *   BLS12   |x| q = -psi(q)
 *
 * Each says that an endomorphism kills q. On our curves the greatest common divisor of its degree
 * and the twist's order is r, so it kills the subgroup and no other point. */
static bool pairing_prepare(struct miller_lines *lines, const void *host_point) {
    affine q = *(const affine *)host_point, minus_q = q;
    lines->is_infinity = fe_is_zero(&q.x) && fe_is_zero(&q.y);
    if (lines->is_infinity) return true;
    fe_negate(&minus_q.y, &q.y);
    twist_point t = {q.x, q.y, fe_one};
    line *next = (line *)lines->words;
    for (unsigned i = loop_digits.count - 1; i-- > 0;) {
        line_of_doubling(next++, &t);
        if (loop_digits.at[i]) line_of_addition(next++, &t, loop_digits.at[i] > 0 ? &q : &minus_q);
    }
    if (PAIRING_IS_BN) {
        q = minus_q;
        for (unsigned i = 0; i < 2; i++) {
            affine_minus_psi(&q);
            line_of_addition(next++, &t, &q);
        }
        fe_negate(&q.y, &q.y);
    }
    affine_minus_psi(&q);
    return twist_point_equals(&t, &q);
}

static NEVER_INLINE void fp12_mul_step(fp12 *f, const struct miller_term *terms, size_t count,
                                       unsigned step) {
    for (size_t i = 0; i < count; i++)
        if (!terms[i].q->is_infinity && !words_are_zero(terms[i].p, 2 * FP_WORDS))
            fp12_mul_line(f, (const line *)terms[i].q->words + step, terms[i].p);
}

static void pairing_miller_loop(struct miller_value *value, const struct miller_term *terms,
                                size_t count) {
    fp12 *f = (fp12 *)value;
    unsigned step = 0;
    *f = fp12_one();
    for (unsigned i = loop_digits.count - 1; i-- > 0;) {
        if (step > 0) fp12_sqr(f, f);
        fp12_mul_step(f, terms, count, step++);
        if (loop_digits.at[i]) fp12_mul_step(f, terms, count, step++);
    }
    if (PAIRING_IS_BN)
        for (unsigned i = 0; i < 2; i++) fp12_mul_step(f, terms, count, step++);
}

static void pairing_multiply(struct miller_value *f, const struct miller_value *factor) {
    fp12_mul((fp12 *)f, (const fp12 *)f, (const fp12 *)factor);
}

/* a / b in the cyclotomic subgroup. */
static NEVER_INLINE void cyclotomic_divide(fp12 *r, const fp12 *a, const fp12 *b) {
    fp12 inverse;
    fp12_conjugate(&inverse, b);
    fp12_mul(r, a, &inverse);
}

/* a^x in the cyclotomic subgroup. */
static NEVER_INLINE void cyclotomic_power_x(fp12 *r, const fp12 *a) {
    fp12 odd_powers[1 << (X_WIDTH - 2)] = {*a}, square = *a;
    cyclotomic_sqr(&square);
    for (size_t i = 1; i < COUNT_OF(odd_powers); i++)
        fp12_mul(&odd_powers[i], &odd_powers[i - 1], &square);
    *r = odd_powers[x_digits.at[x_digits.count - 1] / 2];
    for (unsigned i = x_digits.count - 1; i-- > 0;) {
        const int digit = x_digits.at[i];
        cyclotomic_sqr(r);
        if (digit > 0) fp12_mul(r, r, &odd_powers[digit / 2]);
        if (digit < 0) cyclotomic_divide(r, r, &odd_powers[-digit / 2]);
    }
    if (!PAIRING_IS_BN) fp12_conjugate(r, r);
}

/* Fuentes-Castaneda, Knapp and Rodriguez-Henriquez: with a = 12 x^3 + 6 x^2 + 6 x and b = a - 2 x,
 * (a + 6 x^2 + 1) + b p + a p^2 + (b - 1) p^3 is a multiple of (p^4 - p^2 + 1) / r. */
static void hard_part_bn(fp12 *r, const fp12 *f) {
    fp12 two_x, six_x, six_xx, a, b;
    cyclotomic_power_x(&two_x, f);
    cyclotomic_sqr(&two_x);
    six_x = two_x;
    cyclotomic_sqr(&six_x);
    fp12_mul(&six_x, &six_x, &two_x);
    cyclotomic_power_x(&six_xx, &six_x);
    cyclotomic_power_x(&a, &six_xx);
    cyclotomic_sqr(&a);
    fp12_mul(&a, &a, &six_xx);
    fp12_mul(&a, &a, &six_x);
    cyclotomic_divide(&b, &a, &two_x);

    cyclotomic_divide(r, &b, f);
    const fp12 *const lower_terms[] = {&a, &b, &a};
    for (size_t i = 0; i < COUNT_OF(lower_terms); i++) {
        fp12_frobenius(r, r);
        fp12_mul(r, r, lower_terms[i]);
    }
    fp12_mul(r, r, &six_xx);
    fp12_mul(r, r, f);
}

/* Hayashida, Hayasaka and Teruya: 3 (p^4 - p^2 + 1) / r = (x - 1)^2 (x + p) (x^2 + p^2 - 1) + 3. */
static void hard_part_bls12(fp12 *r, const fp12 *f) {
    fp12 a = *f, t;
    for (unsigned i = 0; i < 2; i++) {
        cyclotomic_power_x(&t, &a);
        cyclotomic_divide(&a, &t, &a);
    }
    cyclotomic_power_x(&t, &a);
    fp12_frobenius(&a, &a);
    fp12_mul(&a, &a, &t);

    cyclotomic_power_x(&t, &a);
    cyclotomic_power_x(r, &t);
    cyclotomic_divide(r, r, &a);
    fp12_frobenius(&a, &a);
    fp12_frobenius(&a, &a);
    fp12_mul(r, r, &a);
    for (unsigned i = 0; i < 3; i++) fp12_mul(r, r, f);
}

static bool pairing_is_one(const struct miller_value *value) {
    /* The easy part, (p^6 - 1) (p^2 + 1), leads into the cyclotomic subgroup. */
    fp12 f, t;
    fp12_invert(&t, (const fp12 *)value);
    fp12_conjugate(&f, (const fp12 *)value);
    fp12_mul(&f, &f, &t);
    fp12_frobenius(&t, &f);
    fp12_frobenius(&t, &t);
    fp12_mul(&f, &f, &t);

    (PAIRING_IS_BN ? hard_part_bn : hard_part_bls12)(&t, &f);
    const fp12 one = fp12_one();
    return memcmp(&t, &one, sizeof one) == 0;
}

static void pairing_derive(void) {
    derived_constants();
    tower_derive();
    lines_derive();
    const uint64_t x[2] = {PAIRING_X};
    uint64_t loop[2] = {PAIRING_IS_BN ? 2 : 0};
    words_add_multiple(loop, x, PAIRING_IS_BN ? 6 : 1, 2);
    signed_digits_of(&loop_digits, loop, 2);
    signed_digits_of(&x_digits, x, X_WIDTH);
}

static void pairing_derive_once(void) {
    static once_state state = ONCE_INITIAL;
    run_once(&state, pairing_derive);
}

const struct pairing PAIRING = {
    .g1 = PAIRING_G1,
    .g2 = GROUP_ID,
    .derive = pairing_derive_once,
    .prepare = pairing_prepare,
    .miller_loop = pairing_miller_loop,
    .multiply = pairing_multiply,
    .is_one = pairing_is_one,
};
