/* Sums of scalars that stay in Montgomery form. tests/msm has them on a GPU. */
#include "curve/registry.h"
#include "math/host_points.h"
#include "msm/montgomery.h"
#include "support/testing.h"

/* Sums of R P, for a random P, the identity and the generator, must become P again. */
static void check_division(struct subject subject, uint32_t montgomery_bits) {
    const struct oracle *oracle = subject.oracle;
    struct random random = random_seeded(montgomery_bits);
    struct oracle_point points[] = {oracle->identity, oracle->identity, oracle->generator};
    oracle_random_points(oracle, &random, points, 1);
    mpz_t radix;
    mpz_init(radix);
    mpz_setbit(radix, montgomery_bits);

    group_point sums[COUNT_OF(points)];
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        uint64_t multiple[MAX_POINT_WORDS];
        host_point(subject, oracle_multiply(oracle, points[i], radix), multiple);
        subject.group->set_identity(&sums[i]);
        group_add_host_point(subject.group, &sums[i], multiple);
    }
    const struct msm_batch batch = {.group = subject.group,
                                    .layout.montgomery_bits = montgomery_bits,
                                    .count = COUNT_OF(points)};
    montgomery_divide_sums(NULL, &batch, sums);
    for (size_t i = 0; i < COUNT_OF(points); i++) assert_point(subject, &sums[i], points[i]);
    mpz_clear(radix);
}

static void sums_are_divided_by_the_radix(void **state) {
    (void)state;
    for (unsigned i = 0; i < ORACLE_CURVES; i++) {
        check_division(subject_at(i), 256);
        check_division(subject_at(i), 261);
    }
}

static void only_long_dense_sums_in_the_subgroup_keep_the_form(void **state) {
    (void)state;
    struct msm_terms terms[64] = {{.count = 1 << 20}};
    struct msm_batch batch = {.group = group_find(WMSM_BLS12_381),
                              .layout.montgomery_bits = 256,
                              .in_subgroup = true,
                              .msms = terms,
                              .count = 1};
    assert_true(montgomery_sum_pays(&batch, 0.99, 16));
    assert_false(montgomery_sum_pays(&batch, 0.9, 16));

    batch.in_subgroup = false;
    assert_false(montgomery_sum_pays(&batch, 0.99, 16));
    batch.in_subgroup = true;

    batch.count = 2;
    terms[1].owner = (wmsm_vector *)&batch; /* only compared with NULL */
    assert_false(montgomery_sum_pays(&batch, 0.99, 16));

    batch.count = COUNT_OF(terms);
    for (size_t i = 0; i < COUNT_OF(terms); i++) terms[i] = (struct msm_terms){.count = 1 << 10};
    assert_false(montgomery_sum_pays(&batch, 0.99, 1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_are_divided_by_the_radix),
        cmocka_unit_test(only_long_dense_sums_in_the_subgroup_keep_the_form),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
