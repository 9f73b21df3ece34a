/* The forecast's proportions, which decide between devices. Its scale is a matter for benchmarks.
 */
#include "curve/registry.h"
#include "msm/cpu/cpu.h"
#include "support/testing.h"

enum { LARGE = 1 << 16, MOST_MSMS = 200 };

struct shape {
    wmsm_curve curve;
    uint64_t count;
    double density;
    unsigned threads;
    uint32_t msms, tiny_msms;
};

static const struct shape usual = {WMSM_BN254, LARGE, 1, 1, 1, 0};

static double forecast(struct shape shape) {
    struct msm_terms msms[MOST_MSMS];
    const struct msm_batch batch = {
        .group = group_find(shape.curve), .msms = msms, .count = shape.msms + shape.tiny_msms};
    for (uint32_t i = 0; i < batch.count; i++)
        msms[i] = (struct msm_terms){.count = i < shape.msms ? shape.count : 2};
    struct pool *pool;
    assert_int_equal(pool_create(shape.threads, &pool, NULL), WMSM_OK);
    const double ms = cpu_forecast_ms(pool_size(pool), &batch, shape.density);
    pool_destroy(pool);
    return ms;
}

/* In hundredths of the forecast of `base`, after one field has changed. */
#define assert_percent(base, field, value, least, most)                                            \
    do {                                                                                           \
        struct shape changed = (base);                                                             \
        changed.field = (value);                                                                   \
        const int percent = (int)(100 * forecast(changed) / forecast(base));                       \
        assert_true(percent >= (least) && percent <= (most));                                      \
    } while (0)

static void a_doubling_at_most_doubles_it(void **state) {
    (void)state;
    struct shape shape = usual;
    for (shape.count = 1; shape.count < WMSM_MAX_COUNT; shape.count *= 2)
        assert_percent(shape, count, 2 * shape.count, 105, 200);
    shape.count = 0;
    assert_true(forecast(shape) == 0);
}

static void it_follows_the_live_terms_and_the_field(void **state) {
    (void)state;
    assert_percent(usual, density, 0, 0, 1);
    assert_percent(usual, density, 0.5 / 254, 1, 5); /* zeros and ones */
    assert_percent(usual, density, 0.1, 10, 22);
    assert_percent(usual, curve, WMSM_BLS12_381, 150, 220);
    assert_percent(usual, curve, WMSM_BN254_G2, 200, 300);
    assert_percent(usual, tiny_msms, 100, 101, 110);
}

static void threads_help_only_where_there_is_work(void **state) {
    (void)state;
    struct shape tiny = usual;
    tiny.count = 1;
    assert_percent(usual, threads, 16, 6, 9);
    assert_percent(tiny, threads, 16, 100, 100);
    tiny.msms = MOST_MSMS;
    assert_percent(tiny, threads, 16, 6, 9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_doubling_at_most_doubles_it),
        cmocka_unit_test(it_follows_the_live_terms_and_the_field),
        cmocka_unit_test(threads_help_only_where_there_is_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
