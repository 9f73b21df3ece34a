/* What every accumulator must get right: doublings, cancellations and infinity, wherever the
 * slices and chunks cut the buckets. */
#include <string.h>

#include "msm/engine.h"
#include "support/oracle_encoding.h"

static void every_scalar_shape_on_every_base_shape(void **state) {
    struct engine *engine = *state;
    for (enum base_shape base = 0; base < BASE_SHAPES; base++) {
        struct bases bases = bases_create(
            engine, (struct bases_recipe){.shape = base, .count = 73, .in_subgroup = base % 2});
        /* The hardest pairs are those that fill one bucket, so no sample leaves them out. */
        for (enum scalar_shape scalar = 0; scalar < SCALAR_SHAPES; scalar++)
            if (scalar == SCALARS_EQUAL || engine_takes(engine, 8))
                check_sum(engine, &bases, 73, scalar, (wmsm_tuning){.window = 4 + base % 2});
        bases_destroy(&bases);
    }
}

static void sizes_around_workgroups(void **state) {
    struct engine *engine = *state;
    static const size_t sizes[] = {0,   1,   2,   3,   31,  32,  33,  63,   64,   65,  127,
                                   128, 129, 237, 255, 256, 257, 511, 1023, 1024, 1025};
    struct bases bases = bases_create(engine, (struct bases_recipe){.count = 1025});
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        if (sizes[i] < 2 || engine_takes(engine, 6))
            check_sum(engine, &bases, sizes[i], SCALARS_UNIFORM, UNTUNED);
        if (engine_takes(engine, 6)) check_sum(engine, &bases, sizes[i], SCALARS_ONE, UNTUNED);
    }
    bases_destroy(&bases);
}

/* One thread walks every bucket; a few share each; thousands leave a cut at every entry. */
static void any_number_of_threads(void **state) {
    struct engine *engine = *state;
    static const uint32_t threads[] = {1, 2, 3, 63, 64, 65, 129, 1000, 5000};
    static const enum base_shape shapes[] = {BASES_DISTINCT, BASES_EQUAL, BASES_FEW};
    for (size_t s = 0; s < COUNT_OF(shapes); s++) {
        struct bases bases =
            bases_create(engine, (struct bases_recipe){.shape = shapes[s], .count = 300});
        for (size_t t = 0; t < COUNT_OF(threads); t++) {
            const wmsm_tuning tuning = {.threads = threads[t], .window = 5};
            if (engine_takes(engine, 8)) check_sum(engine, &bases, 300, SCALARS_ONE, tuning);
            if (engine_takes(engine, 8)) check_sum(engine, &bases, 300, SCALARS_SMALL, tuning);
        }
        bases_destroy(&bases);
    }
}

/* A later chunk meets buckets that hold the same point, its opposite or nothing. */
static void chunks_of_any_size(void **state) {
    struct engine *engine = *state;
    static const uint32_t chunks[] = {1, 2, 7, 32, 64};
    static const enum base_shape shapes[] = {BASES_DISTINCT, BASES_EQUAL, BASES_OPPOSITE};
    for (size_t s = 0; s < COUNT_OF(shapes); s++) {
        struct bases bases =
            bases_create(engine, (struct bases_recipe){.shape = shapes[s], .count = 129});
        for (size_t c = 0; c < COUNT_OF(chunks); c++) {
            const wmsm_tuning tuning = {.chunk = chunks[c], .window = 4};
            for (size_t count = 2 * chunks[c] - 1; count <= 2 * chunks[c] + 1; count++)
                if (engine_takes(engine, 8))
                    check_sum(engine, &bases, count, s ? SCALARS_EQUAL : SCALARS_UNIFORM, tuning);
        }
        bases_destroy(&bases);
    }
}

/* Outside the subgroup, s P and (s mod r) P differ, and so do the results of GLV. */
static void points_outside_the_subgroup(void **state) {
    struct engine *engine = *state;
    static const enum scalar_shape shapes[] = {SCALARS_FULL_WIDTH, SCALARS_R, SCALARS_BELOW_R,
                                               SCALARS_MAXIMAL, SCALARS_NEAR_HALVES};
    struct bases bases = bases_create(engine, (struct bases_recipe){.count = 40, .outside = true});
    for (size_t s = 0; s < COUNT_OF(shapes); s++)
        if (s == 0 || engine_takes(engine, 2)) check_sum(engine, &bases, 40, shapes[s], UNTUNED);
    bases_destroy(&bases);
}

/* Those with x = 0 or y = 0 have order 2, 3 or 4: their doubles are O or their own opposites, and
 * a coordinate of theirs looks like infinity. Returns how many the curve has. */
static size_t small_order_points(const struct oracle *o, struct oracle_point points[2]) {
    size_t found = 0;
    for (long kept = -1; kept <= 0; kept++) {
        struct oracle_point a;
        if (oracle_lift(o, element_small(&o->field, kept), &a) &&
            (element_is_zero(a.x) || element_is_zero(a.y)))
            points[found++] = a;
    }
    return found;
}

static void points_of_small_order(void **state) {
    struct engine *engine = *state;
    const struct oracle *o = engine->oracle;
    struct oracle_point kinds[3] = {o->generator};
    const size_t kind_count = 1 + small_order_points(o, kinds + 1);

    enum { COUNT = 36 };
    struct oracle_point points[COUNT];
    uint8_t bytes[COUNT * WMSM_MAX_POINT_BYTES], scalars[COUNT][ORACLE_SCALAR_BYTES] = {{0}};
    for (size_t i = 0; i < COUNT; i++) {
        points[i] = kinds[i / 6 % kind_count];
        scalars[i][0] = (uint8_t)(1 + i / 6); /* runs of one point in one bucket */
        if (i % 6 == 5) random_bytes(&engine->random, scalars[i], ORACLE_SCALAR_BYTES);
    }
    oracle_write(o, points, COUNT, bytes);

    for (uint32_t precompute = 1; precompute <= 2; precompute++) {
        wmsm_points source = points_for(engine, bytes, COUNT);
        source.precompute = precompute;
        wmsm_bases *bases;
        wmsm_error error;
        assert_ok(wmsm_bases_load(engine->context, &source, &bases, &error), &error);
        for (size_t count = 8; count <= COUNT; count += 7) {
            const wmsm_tuning tuning = {.threads = (uint32_t)count / 4};
            assert_true(oracle_equal(engine_sum(engine, bases, scalars[0], 0, count, tuning),
                                     oracle_msm(o, points, scalars[0], count)));
        }
        wmsm_bases_destroy(bases);
    }
}

int run_accumulation_tests(struct engine *engine) {
    const struct CMUnitTest on_every_curve[] = {
        ENGINE_TEST(every_scalar_shape_on_every_base_shape),
        ENGINE_TEST(sizes_around_workgroups),
        ENGINE_TEST(any_number_of_threads),
        ENGINE_TEST(chunks_of_any_size),
    };
    const struct CMUnitTest with_a_cofactor[] = {ENGINE_TEST(points_outside_the_subgroup)};
    const struct CMUnitTest with_small_orders[] = {ENGINE_TEST(points_of_small_order)};

    struct oracle_point small[2];
    int failures = cmocka_run_group_tests(on_every_curve, NULL, NULL);
    if (!engine->oracle->prime_order)
        failures += cmocka_run_group_tests(with_a_cofactor, NULL, NULL);
    if (small_order_points(engine->oracle, small))
        failures += cmocka_run_group_tests(with_small_orders, NULL, NULL);
    return failures;
}
