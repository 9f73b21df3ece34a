/* The known points and their sum check benchmarks and large tests, so the oracle checks them. */
#include <string.h>

#include <wmsm/encoding.h>

#include "support/oracle.h"
#include "support/testing.h"

/* The range crosses two rows of the sequence. */
enum { SEED = 7, COUNT = 1100, TERMS = 6 };
static const uint64_t first = ((uint64_t)1 << 33) - 40;

static uint8_t *known(wmsm_curve curve, uint64_t seed, uint64_t from, size_t count) {
    uint8_t *points = allocate(count, oracle_of(curve)->point_bytes);
    wmsm_error error;
    assert_ok(wmsm_known_points(curve, seed, from, count, NULL, points, &error), &error);
    return points;
}

static void the_sum_is_the_oracles_msm(void **state) {
    (void)state;
    struct random random = random_seeded(1);
    for (wmsm_curve curve = WMSM_BN254; curve <= WMSM_VESTA; curve++) {
        const struct oracle *oracle = oracle_of(curve);
        uint8_t *points = known(curve, SEED, first, COUNT), sum[WMSM_MAX_POINT_BYTES];
        uint8_t *scalars = allocate(COUNT, ORACLE_SCALAR_BYTES);
        struct oracle_point expected = oracle->identity;
        for (size_t term = 0; term < TERMS; term++) {
            const size_t i = term * (COUNT - 1) / (TERMS - 1);
            const struct oracle_point point = oracle_read(oracle, points + i * oracle->point_bytes);
            uint8_t *scalar = scalars + i * ORACLE_SCALAR_BYTES;
            memset(scalar, 0xFF, ORACLE_SCALAR_BYTES);
            random_runs(&random, scalar, ORACLE_SCALAR_BYTES - term);
            expected = oracle_add(oracle, expected, oracle_msm(oracle, &point, scalar, 1));
        }
        wmsm_error error;
        assert_ok(wmsm_known_sum(curve, SEED, first, COUNT, NULL, scalars, sum, &error), &error);
        assert_true(oracle_equal(oracle_read(oracle, sum), expected));
        free(scalars);
        free(points);
    }
}

static void a_point_depends_on_seed_and_index_alone(void **state) {
    (void)state;
    const struct oracle *oracle = oracle_of(WMSM_BN254);
    const size_t bytes = oracle->point_bytes;
    uint8_t *all = known(WMSM_BN254, SEED, first, COUNT),
            *few = known(WMSM_BN254, SEED, first + 38, 4);
    uint8_t *other = known(WMSM_BN254, SEED + 1, first, 1);
    assert_memory_equal(few, all + 38 * bytes, 4 * bytes);
    assert_memory_not_equal(other, all, bytes);

    /* No arithmetic progression. */
    for (size_t i = 1; i + 1 < COUNT; i++) {
        const struct oracle_point middle = oracle_read(oracle, all + i * bytes);
        const struct oracle_point ends =
            oracle_add(oracle, oracle_read(oracle, all + (i - 1) * bytes),
                       oracle_read(oracle, all + (i + 1) * bytes));
        assert_false(oracle_equal(ends, oracle_add(oracle, middle, middle)));
    }
    free(other);
    free(few);
    free(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sum_is_the_oracles_msm),
        cmocka_unit_test(a_point_depends_on_seed_and_index_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
