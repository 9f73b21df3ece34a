/* What surrounds a sum on the CPU: loads, batches, passes, failures and cancelling. */
#include <string.h>

#include "curve/registry.h"
#include "math/host_points.h"
#include "msm/cpu/cpu.h"
#include "msm/known.h"
#include "support/testing.h"

enum { SEED = 3, BASES = 9000, POINT_BYTES = 64, THREADS = 3, MSMS = 24 };

static const struct scalar_layout plain = {.bytes = SCALAR_BYTES, .stride = SCALAR_BYTES};
static const struct group *group;
static struct pool *pool;
static uint8_t points[BASES * POINT_BYTES], scalars[BASES * SCALAR_BYTES];
static uint64_t bases[BASES * POINT_BYTES / 8];

static wmsm_status load(struct control *control, wmsm_error *error) {
    struct point_source source = {.group = group, .bytes = points, .count = BASES};
    assert_ok(point_layout_resolve(group, &(wmsm_encoding){0}, &source.layout, error), error);
    return cpu_load(pool, &source, WMSM_CHECK_CURVE, bases, control, error);
}

static int set_up(void **state) {
    (void)state;
    struct random random = random_seeded(1);
    struct control control = {0};
    wmsm_error error;
    random_bytes(&random, scalars, sizeof scalars);
    assert_ok(wmsm_known_points(WMSM_BN254, SEED, 0, BASES, NULL, points, &error), &error);
    assert_ok(load(&control, &error), &error);
    assert_int_equal(control.progress, PROGRESS_FULL);
    return 0;
}

static void a_load_names_its_first_bad_point(void **state) {
    (void)state;
    wmsm_error error;
    for (size_t i = 4095; i < BASES; i += 1000) points[i * POINT_BYTES] ^= 1;
    assert_int_equal(load(&(struct control){0}, &error), WMSM_ERROR_POINT);
    assert_int_equal(error.index, 4095);
    assert_int_equal(load(&(struct control){.cancelled = true}, &error), WMSM_ERROR_CANCELLED);
}

/* Two large MSMs among many small and empty ones. */
static struct msm_batch mixed_batch(struct msm_terms *msms) {
    for (uint32_t i = 0; i < MSMS; i++)
        msms[i] = (struct msm_terms){.first_base = 7 * i,
                                     .first_scalar = 11 * i,
                                     .count = i % 12 == 5 ? 3000 : i * i % 50,
                                     .scalars = scalars};
    return (struct msm_batch){.group = group, .layout = plain, .msms = msms, .count = MSMS};
}

static void a_batch_gives_each_its_own_sum(void **state) {
    (void)state;
    struct msm_terms msms[MSMS];
    const struct msm_batch batch = mixed_batch(msms);
    group_point sums[MSMS];
    wmsm_error error;
    assert_ok(cpu_msm(pool, &batch, bases, &(unsigned){0}, sums, &(struct control){0}, &error),
              &error);
    for (uint32_t i = 0; i < MSMS; i++) {
        struct msm_batch alone = batch;
        group_point expected;
        uint8_t got[POINT_BYTES], wanted[POINT_BYTES];
        alone.msms = &msms[i];
        assert_ok(known_sum(&alone, SEED, &expected, &error), &error);
        group->to_host_point(&expected, wanted);
        group->to_host_point(&sums[i], got);
        assert_memory_equal(got, wanted, POINT_BYTES);
    }
}

/* MSM 5 is large, and so runs after the small ones, which fail too. */
static void a_batch_names_its_first_bad_scalar(void **state) {
    (void)state;
    struct msm_terms msms[MSMS];
    struct msm_batch batch = mixed_batch(msms);
    group_point sums[MSMS];
    wmsm_error error;
    batch.layout.range = WMSM_SCALARS_BELOW_R;
    for (size_t i = 0; i < BASES; i++) scalars[(i + 1) * SCALAR_BYTES - 1] = i < 200 ? 0 : 0xFF;
    assert_int_equal(
        cpu_msm(pool, &batch, bases, &(unsigned){0}, sums, &(struct control){0}, &error),
        WMSM_ERROR_SCALAR);
    assert_int_equal(error.msm, 5);
    assert_int_equal(error.index, 200);
}

static void cancel_at_last_read(void *user, uint64_t first, size_t count, void *out) {
    struct control *control = user;
    memcpy(out, scalars + first * SCALAR_BYTES, count * SCALAR_BYTES);
    if (first + count == BASES) control->cancelled = true;
}

static void cancelling_stops_the_additions(void **state) {
    (void)state;
    struct control control = {0};
    const struct msm_terms terms = {.count = BASES, .read = cancel_at_last_read, .user = &control};
    const struct msm_batch batch = {.group = group, .layout = plain, .msms = &terms, .count = 1};
    group_point sum;
    assert_int_equal(cpu_msm(NULL, &batch, bases, &(unsigned){0}, &sum, &control, NULL),
                     WMSM_ERROR_CANCELLED);
    assert_int_equal(control.progress, 0);
}

/* A few live terms among millions, on a toy so that the bases are small. */
static void a_long_msm_goes_in_passes(void **state) {
    (void)state;
    enum { LONG = (1 << 21) + 2, LIVE = 8 };
    const struct subject toy = subject_at(ORACLE_CURVES);
    const size_t words = group_host_point_bytes(toy.group) / 8;
    const size_t places[LIVE] = {0,        1,       LONG / 5, LONG / 2 - 1, LONG / 2, LONG / 2 + 1,
                                 LONG - 2, LONG - 1};
    uint64_t *toy_bases = allocate(LONG, words * 8);
    uint8_t *bytes = allocate(LONG, 1), wide[LIVE * SCALAR_BYTES] = {0};
    struct oracle_point live[LIVE];
    for (size_t i = 0; i < LIVE; i++) {
        live[i] =
            oracle_add(toy.oracle, i ? live[i - 1] : toy.oracle->identity, toy.oracle->generator);
        host_point(toy, live[i], toy_bases + places[i] * words);
        bytes[places[i]] = wide[i * SCALAR_BYTES] = (uint8_t)(14 + i);
    }
    const struct msm_terms terms = {.count = LONG, .scalars = bytes};
    const struct msm_batch batch = {
        .group = toy.group, .layout = {.bytes = 1, .stride = 1}, .msms = &terms, .count = 1};
    group_point sum;
    wmsm_error error;
    assert_ok(cpu_msm(pool, &batch, toy_bases, &(unsigned){0}, &sum, &(struct control){0}, &error),
              &error);
    assert_point(toy, &sum, oracle_msm(toy.oracle, live, wide, LIVE));
    free(bytes);
    free(toy_bases);
}

int main(void) {
    group = group_find(WMSM_BN254);
    if (pool_create(THREADS, &pool, NULL) != WMSM_OK) return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_load_names_its_first_bad_point, set_up),
        cmocka_unit_test_setup(a_batch_gives_each_its_own_sum, set_up),
        cmocka_unit_test_setup(a_batch_names_its_first_bad_scalar, set_up),
        cmocka_unit_test_setup(cancelling_stops_the_additions, set_up),
        cmocka_unit_test(a_long_msm_goes_in_passes),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    pool_destroy(pool);
    return failures;
}
