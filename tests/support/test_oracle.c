/* The oracle against the group laws, which a wrong constant or formula would break. The public
 * vectors (tests/vectors) tie it to other implementations. */
#include "support/oracle.h"
#include "support/testing.h"

#define FOR_EACH_ORACLE                                                                            \
    for (const struct oracle *o = oracle_of(WMSM_BN254); o <= oracle_of(WMSM_VESTA); o++)

static void generators_have_order_r(void **state) {
    (void)state;
    FOR_EACH_ORACLE {
        assert_true(mpz_probab_prime_p(o->field.p, 20));
        assert_true(mpz_probab_prime_p(o->r, 20));
        assert_false(oracle_equal(o->generator, o->identity));
        assert_true(oracle_in_subgroup(o, o->generator));
    }
}

static void cofactors_are_as_stated(void **state) {
    (void)state;
    struct random random = random_seeded(1);
    FOR_EACH_ORACLE {
        struct oracle_point a;
        if (o->prime_order) {
            while (!oracle_lift(o, element_random(&o->field, &random), &a)) continue;
            assert_true(oracle_in_subgroup(o, a));
        } else {
            a = oracle_random_outsider(o, &random);
            assert_true(oracle_on_curve(o, a));
        }
    }
}

static void addition_is_a_group_law(void **state) {
    (void)state;
    struct random random = random_seeded(2);
    FOR_EACH_ORACLE {
        struct oracle_point p[3];
        oracle_random_points(o, &random, p, 3);
        const struct oracle_point sum = oracle_add(o, oracle_add(o, p[0], p[1]), p[2]);
        assert_true(oracle_on_curve(o, sum));
        assert_true(oracle_equal(sum, oracle_add(o, p[0], oracle_add(o, p[2], p[1]))));
        assert_true(oracle_equal(oracle_add(o, sum, o->identity), sum));
        assert_true(oracle_equal(oracle_add(o, sum, oracle_negate(o, sum)), o->identity));
        assert_false(oracle_on_curve(o, (struct oracle_point){p[0].x, p[1].y}));

        uint8_t bytes[192];
        oracle_write(o, &sum, 1, bytes);
        assert_true(oracle_equal(oracle_read(o, bytes), sum));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generators_have_order_r),
        cmocka_unit_test(cofactors_are_as_stated),
        cmocka_unit_test(addition_is_a_group_law),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
