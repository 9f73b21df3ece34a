#include <string.h>

#include "curve/registry.h"
#include "msm/batch.h"
#include "support/oracle_encoding.h"
#include "support/testing.h"

enum { COUNT = 300, MOST_STRIDE = 40 };

struct source {
    uint8_t bytes[COUNT * MOST_STRIDE];
    struct msm_terms terms[2];
    struct msm_batch batch;
};

static void read_packed(void *user, uint64_t first, size_t count, void *out) {
    const struct source *source = user;
    const struct scalar_layout *layout = &source->batch.layout;
    for (size_t i = 0; i < count; i++)
        memcpy((uint8_t *)out + i * layout->bytes, source->bytes + (first + i) * layout->stride,
               layout->bytes);
}

/* Two MSMs over the same scalars but the first: one from memory and one from a reader. */
static void source_init(struct source *source, wmsm_curve curve, const wmsm_encoding *encoding) {
    wmsm_error error;
    *source = (struct source){
        .terms = {{.first_scalar = 1, .count = COUNT - 1, .scalars = source->bytes},
                  {.first_scalar = 1, .count = COUNT - 1, .read = read_packed, .user = source}},
        .batch = {.group = group_find(curve), .msms = source->terms, .count = 2},
    };
    assert_ok(scalar_layout_resolve(encoding, &source->batch.layout, &error), &error);
}

static void check_encoding(wmsm_curve curve, const wmsm_encoding *encoding) {
    const struct oracle *oracle = oracle_of(curve);
    struct random random = random_seeded(curve);
    struct source source;
    uint8_t expected[COUNT][SCALAR_BYTES] = {{0}}, got[COUNT][SCALAR_BYTES];
    mpz_t value;
    mpz_init(value);
    source_init(&source, curve, encoding);
    const struct scalar_layout *layout = &source.batch.layout;
    for (size_t i = 0; i < COUNT; i++) {
        uint8_t *stored = source.bytes + i * layout->stride;
        random_runs(&random, expected[i], layout->bytes);
        integer_read(value, WMSM_LITTLE_ENDIAN, expected[i], SCALAR_BYTES);
        if (layout->montgomery_bits || layout->range) mpz_mod(value, value, oracle->r);
        integer_write(value, WMSM_LITTLE_ENDIAN, expected[i], SCALAR_BYTES);
        if (layout->montgomery_bits) {
            mpz_mul_2exp(value, value, layout->montgomery_bits);
            mpz_mod(value, value, oracle->r);
            if (layout->range != WMSM_SCALARS_BELOW_R && i % 2) mpz_add(value, value, oracle->r);
        }
        integer_write(value, encoding->byte_order, stored, layout->bytes);
    }
    for (uint32_t msm = 0; msm < 2; msm++) {
        wmsm_error error;
        memset(got, 0xA5, sizeof got);
        assert_ok(scalars_read(&source.batch, msm, 2, COUNT - 3, got, &error), &error);
        assert_memory_equal(got, expected[3], (COUNT - 3) * sizeof got[0]);
    }
    mpz_clear(value);
}

static void every_form_gives_the_plain_integer(void **state) {
    (void)state;
    static const wmsm_encoding encodings[] = {
        {0},
        {.scalar_stride = MOST_STRIDE},
        {.byte_order = WMSM_BIG_ENDIAN, .scalar_range = WMSM_SCALARS_BELOW_R},
        {.scalar_bytes = 1},
        {.scalar_bytes = 13, .scalar_stride = 14, .byte_order = WMSM_BIG_ENDIAN},
        {.scalar_montgomery_bits = 256},
        {.scalar_montgomery_bits = 256, .scalar_range = WMSM_SCALARS_BELOW_R},
        {.scalar_montgomery_bits = 261, .scalar_range = WMSM_SCALARS_BELOW_2R},
        {.scalar_montgomery_bits = 1},
    };
    for (wmsm_curve curve = WMSM_BN254; curve <= WMSM_VESTA; curve++)
        for (size_t i = 0; i < COUNT_OF(encodings); i++) check_encoding(curve, &encodings[i]);
}

static void the_first_scalar_out_of_range_is_named(void **state) {
    (void)state;
    for (unsigned multiple = 1; multiple <= 2; multiple++) {
        struct source source;
        uint8_t got[COUNT][SCALAR_BYTES];
        mpz_t value;
        mpz_init(value);
        source_init(&source, WMSM_BLS12_381,
                    &(wmsm_encoding){.scalar_range = (wmsm_scalar_range)multiple});
        mpz_mul_ui(value, oracle_of(WMSM_BLS12_381)->r, multiple);
        mpz_sub_ui(value, value, 1);
        for (size_t i = 199; i <= 201; i++, mpz_add_ui(value, value, 1))
            integer_write(value, WMSM_LITTLE_ENDIAN, source.bytes + i * SCALAR_BYTES, SCALAR_BYTES);
        for (uint32_t msm = 0; msm < 2; msm++) {
            wmsm_error error;
            assert_int_equal(scalars_read(&source.batch, msm, 0, COUNT - 1, got, &error),
                             WMSM_ERROR_SCALAR);
            assert_int_equal(error.msm, msm);
            assert_int_equal(error.index, 200);
            assert_non_null(strstr(error.message, "scalar 200: not below"));
        }
        mpz_clear(value);
    }
}

static void density_tells_sparse_from_uniform(void **state) {
    (void)state;
    struct source source;
    source_init(&source, WMSM_BN254, &(wmsm_encoding){0});
    assert_true(scalars_sample(&source.batch).density == 0);
    for (size_t i = 0; i < COUNT; i += 2)
        memset(source.bytes + i * SCALAR_BYTES, 0x2F, SCALAR_BYTES);
    assert_true(scalars_sample(&source.batch).density > 0.3 &&
                scalars_sample(&source.batch).density < 0.7);
    memset(source.bytes, 0x2F, sizeof source.bytes);
    assert_true(scalars_sample(&source.batch).density == 1);
}

static void small_negative_scalars_are_sparse_in_the_subgroup(void **state) {
    (void)state;
    struct source source;
    source_init(&source, WMSM_BLS12_381, &(wmsm_encoding){0});
    mpz_t value;
    mpz_init(value);
    for (size_t i = 0; i < COUNT; i++) {
        mpz_sub_ui(value, oracle_of(WMSM_BLS12_381)->r, i);
        integer_write(value, WMSM_LITTLE_ENDIAN, source.bytes + i * SCALAR_BYTES, SCALAR_BYTES);
    }
    mpz_clear(value);
    assert_true(scalars_sample(&source.batch).density == 1);
    source.batch.in_subgroup = true;
    assert_true(scalars_sample(&source.batch).density < 0.05);
}

/* Of every `period` scalars, the first has full width and the others are zero. */
struct periodic {
    uint64_t period, reads;
};

static void read_periodic(void *user, uint64_t first, size_t count, void *out) {
    struct periodic *periodic = user;
    periodic->reads += count;
    for (size_t i = 0; i < count; i++)
        memset((uint8_t *)out + i * SCALAR_BYTES, (first + i) % periodic->period ? 0 : 0x2F,
               SCALAR_BYTES);
}

static void only_sparse_scalars_get_a_large_sample(void **state) {
    (void)state;
    struct source source;
    struct periodic periodic = {.period = 1};
    source_init(&source, WMSM_BN254, &(wmsm_encoding){0});
    source.terms[0] =
        (struct msm_terms){.count = 1 << 20, .read = read_periodic, .user = &periodic};
    source.batch.count = 1;
    assert_true(scalars_sample(&source.batch).density == 1);
    assert_true(periodic.reads <= 64);

    periodic = (struct periodic){.period = 7};
    const double density = scalars_sample(&source.batch).density;
    assert_true(density > 0.1 && density < 0.19);
    assert_true(periodic.reads >= 512 && periodic.reads <= 1024);
}

static void only_long_and_different_scalars_count_as_uniform(void **state) {
    (void)state;
    struct source source;
    struct random random = random_seeded(3);
    source_init(&source, WMSM_BN254, &(wmsm_encoding){0});
    source.batch.count = 1;
    random_bytes(&random, source.bytes, sizeof source.bytes);
    assert_int_equal(scalars_sample(&source.batch).uniform_bits, 256);
    for (size_t i = 0; i < COUNT; i++) source.bytes[(i + 1) * SCALAR_BYTES - 1] = 0;
    assert_int_equal(scalars_sample(&source.batch).uniform_bits, 248);
    for (size_t i = 0; i < COUNT; i++) source.bytes[(i + 1) * SCALAR_BYTES - 2] = 0;
    assert_int_equal(scalars_sample(&source.batch).uniform_bits, 0);

    random_bytes(&random, source.bytes, sizeof source.bytes);
    for (size_t i = 0; i < COUNT; i += 5) memset(source.bytes + i * SCALAR_BYTES + 8, 7, 8);
    assert_true(is_dense(scalars_sample(&source.batch).density));
    assert_int_equal(scalars_sample(&source.batch).uniform_bits, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_gives_the_plain_integer),
        cmocka_unit_test(the_first_scalar_out_of_range_is_named),
        cmocka_unit_test(only_long_and_different_scalars_count_as_uniform),
        cmocka_unit_test(density_tells_sparse_from_uniform),
        cmocka_unit_test(small_negative_scalars_are_sparse_in_the_subgroup),
        cmocka_unit_test(only_sparse_scalars_get_a_large_sample),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
