/* The pairing's laws, its subgroup test and fixed-base tables, on points from the oracle. */
#include "curve/pairing/pairing.h"

#include <string.h>

#include "curve/fixed_base.h"
#include "curve/registry.h"
#include "math/host_points.h"
#include "support/testing.h"

static const wmsm_curve curves[] = {WMSM_BN254, WMSM_BLS12_381};

static struct subject subject_of(wmsm_curve curve) {
    return (struct subject){group_find(curve), oracle_of(curve)};
}

static bool prepare(const struct pairing *pairing, struct miller_lines *lines,
                    struct oracle_point q) {
    uint64_t words[MAX_POINT_WORDS];
    host_point(subject_of(pairing->g2), q, words);
    return pairing->prepare(lines, words);
}

static struct miller_value loop_of(const struct pairing *pairing, struct oracle_point p,
                                   struct oracle_point q) {
    uint64_t words[MAX_POINT_WORDS];
    struct miller_lines lines;
    struct miller_value f;
    host_point(subject_of(pairing->g1), p, words);
    assert_true(prepare(pairing, &lines, q));
    pairing->miller_loop(&f, &(struct miller_term){words, &lines}, 1);
    return f;
}

static void is_bilinear_and_not_degenerate(void **state) {
    (void)state;
    struct random random = random_seeded(1);
    mpz_t k;
    mpz_init(k);
    for (size_t i = 0; i < 4 * COUNT_OF(curves); i++) {
        const struct pairing *pairing = pairing_find(curves[i % COUNT_OF(curves)]);
        const struct oracle *g1 = oracle_of(pairing->g1), *g2 = oracle_of(pairing->g2);
        struct oracle_point p, q;
        oracle_random_points(g1, &random, &p, 1);
        oracle_random_points(g2, &random, &q, 1);
        random_integer(&random, k, g1->r);
        struct miller_value f = loop_of(pairing, oracle_multiply(g1, p, k), q);
        assert_false(pairing->is_one(&f));
        struct miller_value factor =
            loop_of(pairing, oracle_negate(g1, p), oracle_multiply(g2, q, k));
        pairing->multiply(&f, &factor);
        assert_true(pairing->is_one(&f));

        factor = loop_of(pairing, g1->identity, q);
        assert_true(pairing->is_one(&factor));
        factor = loop_of(pairing, p, g2->identity);
        assert_true(pairing->is_one(&factor));
        assert_false(pairing->is_one(&(struct miller_value){{0}}));
    }
    mpz_clear(k);
    assert_null(pairing_find(WMSM_PALLAS));
}

/* Points of small order make the loop meet the identity, which its formulas do not handle. */
static void refuses_points_outside_g2(void **state) {
    (void)state;
    static const struct {
        const char *cofactor;
        unsigned long prime, power; /* the least factor of the cofactor */
    } twists[] = {
        {"30644e72e131a029b85045b68181585e06ceecda572a2489345f2299c0f9fa8d", 10069, 10069},
        {"5d543a95414e7f1091d50792876a202cd91de4547085abaa68a205b2e5a7ddfa"
         "628f1cb4d9e82ef21537e293a6691ae1616ec6e786f0c70cf1c38e31c7238e5",
         13, 169},
    };
    struct random random = random_seeded(2);
    struct miller_lines lines;
    mpz_t k;
    mpz_init(k);
    for (size_t i = 0; i < 6 * COUNT_OF(curves); i++) {
        const struct pairing *pairing = pairing_find(curves[i % 2]);
        const struct oracle *g2 = oracle_of(pairing->g2);
        const struct oracle_point outsider = oracle_random_outsider(g2, &random);
        assert_false(prepare(pairing, &lines, outsider));

        mpz_set_str(k, twists[i % 2].cofactor, 16);
        assert_true(prepare(pairing, &lines, oracle_multiply(g2, outsider, k)));
        mpz_divexact_ui(k, k, twists[i % 2].power);
        mpz_mul(k, k, g2->r);
        const struct oracle_point small = oracle_multiply(g2, outsider, k);
        mpz_set_ui(k, twists[i % 2].prime);
        assert_true(oracle_equal(oracle_multiply(g2, small, k), g2->identity));
        const bool is_identity = oracle_equal(small, g2->identity);
        assert_int_equal(prepare(pairing, &lines, small), is_identity);
        assert_int_equal(prepare(pairing, &lines, oracle_add(g2, small, g2->generator)),
                         is_identity);
    }
    mpz_clear(k);
}

static void check_fixed_base(wmsm_curve curve, unsigned width) {
    enum { COUNT = 12 };
    const struct subject subject = subject_of(curve);
    const size_t bytes = group_host_point_bytes(subject.group);
    struct random random = random_seeded(3);
    uint64_t scalars[COUNT][4] = {{0}, {1}, {(uint64_t)1 << (width - 1)}};
    uint64_t expected[MAX_POINT_WORDS], points[COUNT * MAX_POINT_WORDS];
    natural_to_words(scalars[3], 4, &subject.group->constants()->r);
    random_runs(&random, scalars + 4, (COUNT - 4) * sizeof *scalars);
    for (size_t i = 4; i < COUNT; i++) scalars[i][3] >>= 1;

    struct fixed_base base;
    wmsm_error error;
    host_point(subject, subject.oracle->generator, expected);
    assert_ok(fixed_base_create(&base, NULL, subject.group, expected, width, &error), &error);
    assert_ok(fixed_base_multiply(&base, (uint64_t *)scalars, COUNT, points, &error), &error);
    for (size_t i = 0; i < COUNT; i++) {
        const struct oracle_point product =
            oracle_msm(subject.oracle, &subject.oracle->generator, (uint8_t *)scalars[i], 1);
        group_point sum;
        subject.group->set_identity(&sum);
        fixed_base_add(&base, &sum, scalars[i]);
        assert_point(subject, &sum, product);
        host_point(subject, product, expected);
        assert_memory_equal((uint8_t *)points + i * bytes, expected, bytes);
    }
    fixed_base_release(&base);
}

static void fixed_bases_multiply(void **state) {
    (void)state;
    check_fixed_base(WMSM_BN254, 2);
    check_fixed_base(WMSM_BN254, 12);
    check_fixed_base(WMSM_BN254_G2, 4);
    check_fixed_base(WMSM_BLS12_381, 5);
    check_fixed_base(WMSM_BLS12_381_G2, 7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(is_bilinear_and_not_degenerate),
        cmocka_unit_test(refuses_points_outside_g2),
        cmocka_unit_test(fixed_bases_multiply),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
