/* No choice of the planner's changes the sum: windows, precomputed multiples, budgets, bindings. */
#include "msm/engine.h"

/* A software adapter takes seconds to reduce the buckets of a window past 14 bits. */
static uint32_t widest_window(const struct engine *engine) {
    /* Past 17 bits, one window's buckets may exceed a binding of WebGPU's default size. */
    const bool roomy = engine->curve == WMSM_BN254 && engine->options.limits == WMSM_LIMITS_ADAPTER;
    if (test_full()) return roomy ? 22 : 17;
    if (!on_gpu(engine)) return 16;
    return engine->thorough ? 14 : 10;
}

static void every_window(void **state) {
    struct engine *engine = *state;
    /* One batch, since its MSMs share the cost of a job. */
    const struct terms terms[] = {
        {0, 37, SCALARS_FULL_WIDTH},
        {0, 3, SCALARS_HALF_DIGITS},
        {0, 3, SCALARS_FULL_DIGITS},
        {0, 3, SCALARS_MAXIMAL},
    };
    for (int inside = 0; inside <= 1; inside++) {
        struct bases bases = bases_create(
            engine, (struct bases_recipe){.count = 37, .outside = !inside, .in_subgroup = inside});
        for (uint32_t window = WMSM_MIN_WINDOW; window <= widest_window(engine); window++)
            if (engine_takes(engine, 4))
                check_batch(engine, &bases, terms, window <= 12 ? COUNT_OF(terms) : 1,
                            (wmsm_tuning){.window = window});
        bases_destroy(&bases);
    }
}

static uint32_t window_at(struct engine *engine, const struct bases *bases, size_t count) {
    return check_sum(engine, bases, count, SCALARS_UNIFORM, UNTUNED).window;
}

/* Bisects for the sizes at which the window changes, checking each sum on the way. */
static void both_sides_of_each_change_of_window(void **state) {
    struct engine *engine = *state;
    const size_t largest = test_full() ? 1 << 14 : 1 << 9;
    struct bases bases = bases_create(engine, (struct bases_recipe){.count = largest});
    size_t changes = 0;
    for (size_t from = 1; from < largest; from *= 2) {
        size_t low = from, high = 2 * from;
        const uint32_t window = window_at(engine, &bases, low);
        if (window_at(engine, &bases, high) == window) continue;
        while (high - low > 1) {
            const size_t middle = low + (high - low) / 2;
            *(window_at(engine, &bases, middle) == window ? &low : &high) = middle;
        }
        changes++;
    }
    assert_true(changes > 0);
    bases_destroy(&bases);
}

static void precomputed_multiples(void **state) {
    struct engine *engine = *state;
    static const uint32_t factors[] = {2, 3, 8, WMSM_MAX_PRECOMPUTE};
    const struct terms terms[] = {{0, 50, SCALARS_FULL_WIDTH}, {7, 43, SCALARS_WITNESS}};
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        if (i > 0 && !engine_takes(engine, 4)) continue;
        struct bases bases = bases_create(
            engine, (struct bases_recipe){.shape = i % 2 ? BASES_FEW : BASES_INFINITY_FIRST,
                                          .count = 50,
                                          .precompute = factors[i],
                                          .outside = i < 2,
                                          .in_subgroup = i >= 2});
        check_batch(engine, &bases, terms, COUNT_OF(terms), UNTUNED);
        check_sum(engine, &bases, 50, SCALARS_MAXIMAL, (wmsm_tuning){.chunk = 21});
        bases_destroy(&bases);
    }
}

/* The points alone are past the smaller budget, so there they stream. engine_compute holds the
 * report to the budget. */
static void memory_budgets(void **state) {
    const struct engine *engine = *state;
    for (uint64_t budget = 2 << 20; budget <= 8 << 20; budget *= 4) {
        struct engine frugal = *engine;
        frugal.options.max_memory = budget;
        engine_open(&frugal);
        const size_t count = (5 << 19) / engine->oracle->point_bytes;
        struct bases bases = bases_create(&frugal, (struct bases_recipe){.count = count});
        const struct terms terms[] = {
            {0, count, test_full() ? SCALARS_UNIFORM : SCALARS_WITNESS},
            {count - 100, 100, SCALARS_UNIFORM},
        };
        check_batch(&frugal, &bases, terms, COUNT_OF(terms), UNTUNED);
        bases_destroy(&bases);
        engine_close(&frugal);
    }
}

/* A binding holds 128 MiB under the default limits, and on lavapipe under any. */
static void more_bases_than_a_binding(void **state) {
    struct engine *engine = *state;
    const size_t full =
        (size_t)wmsm_limits_portable().max_storage_binding_size / engine->oracle->point_bytes;
    struct bases bases = bases_create(engine, (struct bases_recipe){.count = full + 70});
    const struct terms terms[] = {
        {full - 60, 59, SCALARS_UNIFORM},
        {full - 60, 60, SCALARS_UNIFORM},
        {full - 60, 61, SCALARS_UNIFORM},
        {full, 70, SCALARS_UNIFORM},
    };
    check_batch(engine, &bases, terms, COUNT_OF(terms), UNTUNED);
    check_sum(engine, &bases, full + 70, test_full() ? SCALARS_UNIFORM : SCALARS_SINGLE, UNTUNED);
    bases_destroy(&bases);
}

/* Enough terms for the paths that small sums never take, and for threads to race. */
static void large_sums(void **state) {
    struct engine *engine = *state;
    size_t count = engine->thorough ? 1 << 12 : 1 << 10;
    if (test_full()) count = on_gpu(engine) ? 1 << 17 : 1 << 15;
    count += 3;
    static const enum base_shape base_shapes[] = {BASES_DISTINCT, BASES_FEW, BASES_EQUAL};
    static const enum scalar_shape shapes[] = {SCALARS_UNIFORM, SCALARS_EQUAL, SCALARS_WITNESS};
    for (size_t b = 0; b < COUNT_OF(base_shapes); b++) {
        struct bases bases = bases_create(engine, (struct bases_recipe){.shape = base_shapes[b],
                                                                        .count = count,
                                                                        .in_subgroup = b % 2 == 0});
        for (size_t s = 0; s < COUNT_OF(shapes); s++)
            if (test_full() || s == b) check_sum(engine, &bases, count, shapes[s], UNTUNED);
        bases_destroy(&bases);
    }
}

/* On NVIDIA these are sorted by bins. */
static void long_sums(void **state) {
    struct engine *engine = *state;
    const size_t count = (1 << 19) + 3;
    static const struct bases_recipe recipes[] = {
        {.shape = BASES_DISTINCT, .in_subgroup = true},
        {.shape = BASES_FEW, .outside = true},
        {.shape = BASES_INFINITY_LAST, .in_subgroup = true, .precompute = 4},
    };
    for (size_t i = 0; i < COUNT_OF(recipes); i++) {
        struct bases_recipe recipe = recipes[i];
        recipe.count = count;
        struct bases bases = bases_create(engine, recipe);
        const struct terms terms[] = {{0, count, SCALARS_UNIFORM},
                                      {5, count - 9, SCALARS_FULL_WIDTH}};
        check_batch(engine, &bases, terms, COUNT_OF(terms), UNTUNED);
        bases_destroy(&bases);
    }
}

int run_planning_tests(struct engine *engine) {
    const struct CMUnitTest choices[] = {ENGINE_TEST(every_window),
                                         ENGINE_TEST(precomputed_multiples)};
    const struct CMUnitTest sizes[] = {ENGINE_TEST(large_sums)};
    const struct CMUnitTest long_ones[] = {ENGINE_TEST(long_sums)};
    const struct CMUnitTest thresholds[] = {ENGINE_TEST(both_sides_of_each_change_of_window)};
    const struct CMUnitTest budgets[] = {ENGINE_TEST(memory_budgets)};
    const struct CMUnitTest bindings[] = {ENGINE_TEST(more_bases_than_a_binding)};

    int failures = cmocka_run_group_tests(choices, NULL, NULL);
    if (engine->thorough || !on_gpu(engine)) failures += cmocka_run_group_tests(sizes, NULL, NULL);
    if (!engine->thorough) return failures;
    failures += cmocka_run_group_tests(thresholds, NULL, NULL);
    if (!on_gpu(engine)) return failures;
    if (test_full() && engine->curve == WMSM_BN254)
        failures += cmocka_run_group_tests(long_ones, NULL, NULL);
    failures += cmocka_run_group_tests(budgets, NULL, NULL);
    if (engine->options.limits != WMSM_LIMITS_ADAPTER || !test_full())
        failures += cmocka_run_group_tests(bindings, NULL, NULL);
    return failures;
}
