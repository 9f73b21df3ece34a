/* The emitted arithmetic on an adapter against GMP, at the limbs and magnitudes where its proof is
 * tightest. */
#include <string.h>

#include "curve/registry.h"
#include "probe.h"
#include "support/oracle.h"
#include "support/testing.h"

enum { CASES = 1024 };

/* The elements of one case: operands, then what the kernel makes of them. */
enum {
    A,
    B,
    C,
    D,
    SMALL,
    MULTIPLE,
    MUL,
    SQR,
    MUL_ADD,
    DIFFERENCE,
    INVERSE,
    REPACKED,
    IS_ZERO,
    LOOSE_SQR,
    LOOSE_MUL_ADD,
    MUL_ADD_SQR, /* from here on, only where the group has projective formulas */
    LOOSE_MUL_ADD_SQR,
    TIMES,
    SLOTS
};

static const char kernel[] =
    "struct Params { launch: Launch }\n"
    "@group(0) @binding(2) var<storage, read_write> cases: array<array<Fp, 18>>;\n"
    "fn run(thread: Thread) {\n"
    "    let x = cases[thread.index];\n"
    "    cases[thread.index][6] = fp_mul(x[0], x[1]);\n"
    "    cases[thread.index][7] = fp_sqr(x[2]);\n"
    "    cases[thread.index][8] = fp_mul_add(x[2], x[3], x[3], x[2]);\n"
    "    cases[thread.index][9] = fp_sub(x[2], x[3]);\n"
    "    cases[thread.index][10] = fp_invert(x[4]);\n"
    "    cases[thread.index][11] = fp_from_words(fp_pack(x[4]));\n"
    "    cases[thread.index][12][0] = i32(fp_is_zero(x[5]));\n"
    "    let same = fp_sub_loose(fp_add(x[5], x[3]), x[3]);\n"
    "    cases[thread.index][12][1] = i32(fp_is_zero(same));\n"
    "    let twice = fp_sub_loose(x[4], fp_negate_if(x[4], true));\n"
    "    cases[thread.index][13] = fp_sqr(twice);\n"
    "    cases[thread.index][14] = fp_mul_add(twice, twice, twice, twice);\n";

/* Equal operands fill a column with products of one sign. */
static const char extras[] =
    "    cases[thread.index][15] = fp_mul_add_sqr(x[3], x[3], x[3], x[3], x[3]);\n"
    "    cases[thread.index][16] = fp_mul_add_sqr(twice, x[3], x[4], twice, twice);\n"
    "    cases[thread.index][17] = fp_times(x[3], i32(thread.index % 125) - 62);\n";

struct subject {
    struct limbs limbs;
    mpz_srcptr p;
    mpz_t radix;
    struct random random;
};

static void value_of(const struct subject *f, const int32_t *limbs, mpz_t value) {
    mpz_set_si(value, 0);
    for (unsigned i = f->limbs.count; i-- > 0;) {
        mpz_mul_2exp(value, value, f->limbs.bits);
        (limbs[i] < 0 ? mpz_sub_ui : mpz_add_ui)(value, value, (unsigned long)llabs(limbs[i]));
    }
}

/* Consumes `value`. */
static void limbs_of(const struct subject *f, mpz_t value, int32_t *limbs) {
    const unsigned long half = 1UL << (f->limbs.bits - 1);
    for (unsigned i = 0; i + 1 < f->limbs.count; i++) {
        mpz_add_ui(value, value, half);
        limbs[i] = (int32_t)mpz_fdiv_ui(value, 2 * half) - (int32_t)half;
        mpz_fdiv_q_2exp(value, value, f->limbs.bits);
    }
    limbs[f->limbs.count - 1] = (int32_t)mpz_get_si(value);
}

/* A value of size below tenths / 10 of p, often just so, whose low limbs are then overwritten with
 * extremes: all alike in sign, which fills the columns, or mixed, which fills Karatsuba's factors.
 */
static void draw(struct subject *f, unsigned tenths, int32_t *limbs) {
    const int32_t half = 1 << (f->limbs.bits - 1);
    const unsigned shape = (unsigned)random_below(&f->random, 6);
    mpz_t bound;
    mpz_t value;
    mpz_inits(bound, value, NULL);
    mpz_mul_ui(bound, f->p, tenths);
    mpz_fdiv_q_ui(bound, bound, 10);
    const unsigned low_limbs = (unsigned)(mpz_sizeinbase(bound, 2) - 6) / f->limbs.bits;
    mpz_setbit(value, low_limbs * f->limbs.bits + 1);
    mpz_sub(bound, bound, value); /* room for any low limbs */
    if (shape == 0 || random_below(&f->random, 2))
        random_integer(&f->random, value, bound);
    else
        mpz_set(value, bound);
    if (random_below(&f->random, 2)) mpz_neg(value, value);
    limbs_of(f, value, limbs);
    for (unsigned i = 0; i < low_limbs && shape > 0; i++) {
        const bool flip =
            shape == 2 || (shape == 3 && i % 2) || (shape > 3 && random_below(&f->random, 2));
        const int32_t size = half - (shape == 5 ? (int32_t)random_below(&f->random, 4) : 0);
        limbs[i] = flip ? -size : size;
    }
    mpz_clears(bound, value, NULL);
}

static void draw_case(struct subject *f, size_t index, int32_t *slots) {
    const size_t n = f->limbs.count;
    const bool lopsided = index % 2;
    draw(f, lopsided ? 10 * MAX_MAGNITUDE : 50, slots + A * n);
    draw(f, lopsided ? 6 : 60, slots + B * n);
    draw(f, 50, slots + C * n);
    draw(f, 30, slots + D * n);
    draw(f, 10, slots + SMALL * n);

    mpz_t value;
    mpz_init(value);
    if (index < 4) { /* 1, -1, p - 1 and 1 - p */
        mpz_set_ui(value, 1);
        if (index >= 2) mpz_sub(value, f->p, value);
        if (index % 2) mpz_neg(value, value);
        limbs_of(f, value, slots + SMALL * n);
    }
    /* Multiples of p, and neighbours that differ from one in a single limb. */
    mpz_mul_si(value, f->p, (long)(index % 15) - 7);
    limbs_of(f, value, slots + MULTIPLE * n);
    int32_t *limb = slots + MULTIPLE * n + random_below(&f->random, n - 2);
    if (index % 2) *limb += *limb < 0 ? 1 : -1;
    mpz_clear(value);
}

/* `got` * `scale` = `wanted` mod p, with `got` below `magnitude` * p and its limbs in range. */
static void expect(const struct subject *f, const char *what, const int32_t *got, mpz_srcptr scale,
                   mpz_srcptr wanted, unsigned magnitude) {
    for (unsigned i = 0; i + 1 < f->limbs.count; i++)
        if (llabs(got[i]) > 1 << (f->limbs.bits - 1))
            fail_test("%s: limb %u is too large", what, i);
    mpz_t value;
    mpz_t bound;
    mpz_inits(value, bound, NULL);
    value_of(f, got, value);
    mpz_mul_ui(bound, f->p, magnitude);
    if (mpz_cmpabs(value, bound) >= 0) fail_test("%s: the magnitude exceeds %u", what, magnitude);
    if (scale) mpz_mul(value, value, scale);
    if (!mpz_congruent_p(value, wanted, f->p)) fail_test("%s is wrong", what);
    mpz_clears(value, bound, NULL);
}

static void check_extras(const struct subject *f, const int32_t *slots, size_t index) {
    const size_t n = f->limbs.count;
    mpz_t d, small, wanted;
    mpz_inits(d, small, wanted, NULL);
    value_of(f, slots + D * n, d);
    value_of(f, slots + SMALL * n, small);
    mpz_mul(wanted, d, d);
    mpz_mul_ui(wanted, wanted, 3);
    expect(f, "fp_mul_add_sqr", slots + MUL_ADD_SQR * n, f->radix, wanted, 1);
    mpz_set(wanted, d);
    mpz_addmul_ui(wanted, small, 3);
    mpz_mul(wanted, wanted, small);
    mpz_mul_ui(wanted, wanted, 2);
    expect(f, "fp_mul_add_sqr of loose limbs", slots + LOOSE_MUL_ADD_SQR * n, f->radix, wanted, 1);
    mpz_mul_si(wanted, d, (long)(index % 125) - 62);
    expect(f, "fp_times", slots + TIMES * n, NULL, wanted, 1);
    mpz_clears(d, small, wanted, NULL);
}

static void check_case(const struct subject *f, const int32_t *slots) {
    const size_t n = f->limbs.count;
    mpz_t x[MUL];
    mpz_t wanted;
    mpz_init(wanted);
    for (size_t i = 0; i < MUL; i++) {
        mpz_init(x[i]);
        value_of(f, slots + i * n, x[i]);
    }
    mpz_mul(wanted, x[A], x[B]);
    expect(f, "fp_mul", slots + MUL * n, f->radix, wanted, 1);
    mpz_mul(wanted, x[C], x[C]);
    expect(f, "fp_sqr", slots + SQR * n, f->radix, wanted, 1);
    mpz_mul(wanted, x[C], x[D]);
    mpz_mul_ui(wanted, wanted, 2);
    expect(f, "fp_mul_add", slots + MUL_ADD * n, f->radix, wanted, 1);
    mpz_sub(wanted, x[C], x[D]);
    expect(f, "fp_sub", slots + DIFFERENCE * n, NULL, wanted, 8);
    mpz_mul(wanted, f->radix, f->radix);
    expect(f, "fp_invert", slots + INVERSE * n, x[SMALL], wanted, 1);
    expect(f, "fp_pack", slots + REPACKED * n, NULL, x[SMALL], 1);
    assert_int_equal(slots[IS_ZERO * n], mpz_divisible_p(x[MULTIPLE], f->p) != 0);
    assert_int_equal(slots[IS_ZERO * n + 1], slots[IS_ZERO * n]);
    mpz_mul(wanted, x[SMALL], x[SMALL]);
    mpz_mul_ui(wanted, wanted, 4);
    expect(f, "fp_sqr of loose limbs", slots + LOOSE_SQR * n, f->radix, wanted, 1);
    mpz_mul_ui(wanted, wanted, 2);
    expect(f, "fp_mul_add of loose limbs", slots + LOOSE_MUL_ADD * n, f->radix, wanted, 1);
    for (size_t i = 0; i < MUL; i++) mpz_clear(x[i]);
    mpz_clear(wanted);
}

static void check_layout(struct device *device, wmsm_curve curve, wmsm_field field) {
    const struct group *group = group_find(curve);
    struct subject f = {.p = oracle_of(curve)->field.p, .random = random_seeded(8 * curve + field)};
    wmsm_error error;
    assert_ok(group_limbs(group, field, &f.limbs, &error), &error);
    print_message("%s, %s: %u limbs of %u bits\n", group->name, wmsm_field_name(field),
                  f.limbs.count, f.limbs.bits);
    mpz_init(f.radix);
    mpz_setbit(f.radix, (mp_bitcnt_t)f.limbs.count * f.limbs.bits);

    const size_t each = (size_t)SLOTS * f.limbs.count;
    int32_t *cases = allocate(CASES * each, sizeof *cases);
    for (size_t i = 0; i < CASES; i++) draw_case(&f, i, cases + i * each);
    char text[sizeof kernel + sizeof extras + 2];
    (void)snprintf(text, sizeof text, "%s%s}\n", kernel, group->small_b ? extras : "");
    probe_run(device, group, field, text, CASES, cases, CASES * each * sizeof *cases);
    for (size_t i = 0; i < CASES; i++) {
        check_case(&f, cases + i * each);
        if (group->small_b) check_extras(&f, cases + i * each, i);
    }
    free(cases);
    mpz_clear(f.radix);
}

/* BN254 and BLS12-381 have the fullest columns. Shadow's proof depends most on the modulus. */
static bool is_covered(wmsm_curve curve, wmsm_field field) {
    return test_full() || curve == WMSM_BN254 ||
           (curve == WMSM_BLS12_381 && field != WMSM_FIELD_NARROW) ||
           (field == WMSM_FIELD_SHADOW && (curve == WMSM_BLS12_377 || curve == WMSM_PALLAS));
}

static void arithmetic_is_exact_at_extreme_limbs(void **state) {
    for (wmsm_curve curve = WMSM_BN254; group_find(curve); curve++)
        for (wmsm_field field = WMSM_FIELD_WIDE; field <= WMSM_FIELD_NARROW; field++)
            if (is_covered(curve, field)) check_layout(*state, curve, field);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(arithmetic_is_exact_at_extreme_limbs)};
    return cmocka_run_group_tests(tests, probe_open, probe_close);
}
