/* One group's field against GMP, on stored values that reach every carry. */
#ifndef GROUP_FILE
#define GROUP_FILE "curve/groups/bn254_g2.c"
#endif
#include GROUP_FILE /* NOLINT(bugprone-suspicious-include) */

#include "support/oracle.h"
#include "support/testing.h"

enum { ROUNDS = 4000, ROOT_ROUNDS = 100 };

static const struct oracle_field *field;
static struct oracle_element r_inverse;

/* The value that a stored element stands for; it must be reduced. */
static struct oracle_element value_of(fe a) {
    struct oracle_element stored = {0};
    for (unsigned i = 0; i < FE_DEGREE; i++) {
        assert_true(fp_is_reduced(fe_part(&a, i)));
        memcpy(stored.c[i], fe_part(&a, i), sizeof(fp));
    }
    return element_mul(field, stored, r_inverse);
}

static fp awkward_fp(struct random *random) {
    const unsigned top_bits = bit_length(fp_modulus.words[FP_WORDS - 1] / 2);
    fp a = fp_zero;
    switch (random_below(random, 4)) {
    case 0: a.words[0] = random_below(random, 3); break;
    case 1: random_bytes(random, &a, sizeof a); break;
    default: random_runs(random, &a, sizeof a);
    }
    a.words[FP_WORDS - 1] &= ((uint64_t)1 << top_bits) - 1;
    if (random_below(random, 2) && !fp_is_zero(&a))
        words_sub(a.words, fp_modulus.words, a.words, FP_WORDS);
    return a;
}

static fe awkward_fe(struct random *random) {
    fe a;
    for (unsigned i = 0; i < FE_DEGREE; i++) *fe_part(&a, i) = awkward_fp(random);
    return a;
}

static void assert_value(fe a, struct oracle_element expected) {
    assert_true(element_equal(value_of(a), expected));
}

static void operations_match_gmp(void **state) {
    (void)state;
    struct random random = random_seeded(1);
    for (unsigned round = 0; round < ROUNDS; round++) {
        const fe a = awkward_fe(&random), b = awkward_fe(&random);
        const struct oracle_element x = value_of(a), y = value_of(b);
        /* Each result takes the place of an operand. */
        fe sum = a, difference = b, product = round % 2 ? a : b, square = a, inverse = a;
        fe_add(&sum, &sum, &b);
        fe_sub(&difference, &a, &difference);
        fe_mul(&product, round % 2 ? &product : &a, round % 2 ? &b : &product);
        fe_sqr(&square, &square);
        fe_invert(&inverse, &inverse);
        assert_value(sum, element_add(field, x, y));
        assert_value(difference, element_sub(field, x, y));
        assert_value(product, element_mul(field, x, y));
        assert_value(square, element_mul(field, x, x));
        assert_value(inverse,
                     element_is_zero(x) ? x : element_div(field, element_small(field, 1), x));
    }
}

static void square_roots_match_gmp(void **state) {
    (void)state;
    struct random random = random_seeded(2);
    unsigned squares = 0;
    for (unsigned round = 0; round < ROOT_ROUNDS; round++) {
        fe a = awkward_fe(&random), root;
        if (round % 4 == 0) a = fe_from_fp(fe_part(&a, 0));
        struct oracle_element ignored;
        const bool is_square = element_sqrt(field, value_of(a), &ignored);
        assert_int_equal(fe_sqrt(&root, &a), is_square);
        if (is_square) assert_value(a, element_mul(field, value_of(root), value_of(root)));
        squares += is_square;
    }
    assert_true(squares > 0 && squares < ROOT_ROUNDS);
}

#ifdef EACH_WORD
/* What an x86-64 processor without mulx runs. */
static void plain_products_match_gmp(void **state) {
    fp_has_mulx = false;
    operations_match_gmp(state);
}
#endif

int main(void) {
    GROUP.constants();
    field = &oracle_of(GROUP_ID)->field;
    mpz_t r;
    mpz_init(r);
    mpz_setbit(r, 64UL * FP_WORDS);
    r_inverse = element_div(field, element_small(field, 1), element_of(field, r, NULL));
    mpz_clear(r);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operations_match_gmp),
        cmocka_unit_test(square_roots_match_gmp),
#ifdef EACH_WORD
        cmocka_unit_test(plain_products_match_gmp),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
