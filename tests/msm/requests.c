/* Offsets, batches, Montgomery scalars, and buffers that earlier jobs have left dirty. */
#include "msm/engine.h"
#include "support/oracle_encoding.h"

static void any_range_of_the_bases(void **state) {
    struct engine *engine = *state;
    static const struct terms ranges[] = {
        {1, 99, SCALARS_UNIFORM}, {99, 1, SCALARS_UNIFORM},  {100, 0, SCALARS_UNIFORM},
        {63, 2, SCALARS_UNIFORM}, {64, 36, SCALARS_UNIFORM},
    };
    struct bases bases = bases_create(engine, (struct bases_recipe){.count = 100});
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        if (engine_takes(engine, 2)) check_batch(engine, &bases, &ranges[i], 1, UNTUNED);
    bases_destroy(&bases);
}

static void no_bases_at_all(void **state) {
    struct engine *engine = *state;
    struct bases bases = bases_create(engine, (struct bases_recipe){.count = 0});
    check_sum(engine, &bases, 0, SCALARS_UNIFORM, UNTUNED);
    bases_destroy(&bases);
}

/* Every scalar shape side by side, over unequal and overlapping ranges, some of them empty. */
static void mixed_batches(void **state) {
    struct engine *engine = *state;
    enum { BASES = 60 };
    struct terms terms[SCALAR_SHAPES];
    for (enum scalar_shape shape = 0; shape < SCALAR_SHAPES; shape++) {
        const size_t count = shape % 9 == 3 ? 0 : 1 + random_below(&engine->random, BASES);
        terms[shape] =
            (struct terms){random_below(&engine->random, BASES - count + 1), count, shape};
    }
    struct bases bases = bases_create(engine, (struct bases_recipe){.count = BASES});
    check_batch(engine, &bases, terms, SCALAR_SHAPES, UNTUNED);
    if (engine_takes(engine, 4))
        check_batch(engine, &bases, terms, SCALAR_SHAPES, (wmsm_tuning){.chunk = 47, .window = 3});
    bases_destroy(&bases);
}

static void a_long_batch(void **state) {
    struct engine *engine = *state;
    const size_t count = engine->thorough ? 300 : 33;
    struct terms *terms = allocate(count, sizeof *terms);
    for (size_t k = 0; k < count; k++) terms[k] = (struct terms){k % 13, k % 4, SCALARS_SMALL};
    struct bases bases = bases_create(engine, (struct bases_recipe){.count = 16});
    check_batch(engine, &bases, terms, count, UNTUNED);
    bases_destroy(&bases);
    free(terms);
}

static void to_montgomery_form(const struct oracle *oracle, uint8_t *scalars, size_t count) {
    mpz_t value;
    mpz_init(value);
    for (size_t i = 0; i < count; i++) {
        uint8_t *scalar = scalars + i * ORACLE_SCALAR_BYTES;
        integer_read(value, WMSM_LITTLE_ENDIAN, scalar, ORACLE_SCALAR_BYTES);
        mpz_mul_2exp(value, value, 256);
        mpz_mod(value, value, oracle->r);
        integer_write(value, WMSM_LITTLE_ENDIAN, scalar, ORACLE_SCALAR_BYTES);
    }
    mpz_clear(value);
}

/* With one host thread and 32-byte coordinates, 4,200 uniform scalars are enough to reach a GPU in
 * Montgomery form. The host converts the sparse ones. */
static void montgomery_scalars(void **state) {
    enum { TERMS = 4200 };
    struct engine engine = *(struct engine *)*state;
    engine.options.threads = 1;
    engine_open(&engine);
    struct bases bases =
        bases_create(&engine, (struct bases_recipe){.count = TERMS, .in_subgroup = true});
    static const enum scalar_shape shapes[] = {SCALARS_UNIFORM, SCALARS_CANCELLING, SCALARS_SIGNS};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const struct terms terms = {0, TERMS, shapes[i]};
        uint8_t *scalars = scalars_create(&bases.set, &engine.random, terms, 8);
        const struct oracle_point expected = expected_sum(&bases.set, terms, scalars);
        to_montgomery_form(engine.oracle, scalars, TERMS);

        uint8_t sum[WMSM_MAX_POINT_BYTES];
        const wmsm_msm msm = {
            .size = sizeof msm, .count = TERMS, .scalars = scalars, .result = sum};
        const wmsm_encoding encoding = {.size = sizeof encoding, .scalar_montgomery_bits = 256};
        engine_compute(&engine, (wmsm_request){.bases = bases.loaded,
                                               .msms = &msm,
                                               .msm_count = 1,
                                               .scalar_encoding = &encoding});
        assert_true(oracle_equal(oracle_read(engine.oracle, sum), expected));
        free(scalars);
    }
    bases_destroy(&bases);
    engine_close(&engine);
}

/* Each job finds the buckets, counts and partial sums of a larger or a smaller one. */
static void buffers_are_reused(void **state) {
    struct engine *engine = *state;
    struct bases large = bases_create(engine, (struct bases_recipe){.count = 400});
    struct bases small = bases_create(engine, (struct bases_recipe){.count = 5});
    for (int round = engine->thorough ? 4 : 1; round > 0; round--) {
        check_sum(engine, &large, 400, SCALARS_FULL_WIDTH, (wmsm_tuning){.window = 6});
        check_sum(engine, &small, 5, SCALARS_SINGLE, (wmsm_tuning){.window = 6});
        check_sum(engine, &large, 400, SCALARS_ZERO, UNTUNED);
        check_sum(engine, &small, 1, SCALARS_ONE, (wmsm_tuning){.window = 3});
    }
    bases_destroy(&small);
    bases_destroy(&large);
}

int run_request_tests(struct engine *engine) {
    const struct CMUnitTest requests[] = {
        ENGINE_TEST(any_range_of_the_bases), ENGINE_TEST(no_bases_at_all),
        ENGINE_TEST(mixed_batches),          ENGINE_TEST(a_long_batch),
        ENGINE_TEST(buffers_are_reused),
    };
    const struct CMUnitTest long_sums[] = {ENGINE_TEST(montgomery_scalars)};
    const int failures = cmocka_run_group_tests(requests, NULL, NULL);
    return engine->thorough ? failures + cmocka_run_group_tests(long_sums, NULL, NULL) : failures;
}
