/* Presets against the oracle's encoder, and the words that a bad point or encoding is met with. */
#include <string.h>

#include <wmsm/encoding.h>

#include "support/oracle_encoding.h"
#include "support/testing.h"

enum { POINTS = 16, ROOM = POINTS * (WMSM_MAX_POINT_BYTES + 8), BAD = 5 };

struct sample {
    wmsm_curve curve;
    wmsm_encoding encoding;
    size_t stride;
    struct oracle_point points[POINTS];
    uint8_t bytes[ROOM];
};

static wmsm_encoding preset(const char *name, wmsm_curve curve) {
    wmsm_encoding encoding = WMSM_INIT(wmsm_encoding);
    wmsm_error error;
    assert_ok(wmsm_encoding_preset(name, curve, &encoding, &error), &error);
    return encoding;
}

static uint8_t *put(struct sample *sample, size_t i, struct oracle_point point) {
    uint8_t *place = sample->bytes + i * sample->stride;
    sample->points[i] = point;
    oracle_encode_point(oracle_of(sample->curve), &sample->encoding, point, place);
    return place;
}

/* Random points and one identity. */
static struct sample sample_of(const char *name, wmsm_curve curve) {
    const struct oracle *oracle = oracle_of(curve);
    struct sample sample = {.curve = curve, .encoding = preset(name, curve)};
    static struct oracle_point points[ORACLE_CURVES + 1][POINTS];
    struct random random = random_seeded(curve);
    if (element_is_zero(points[curve][0].y))
        oracle_random_points(oracle, &random, points[curve], POINTS);
    sample.stride = oracle_encode_point(oracle, &sample.encoding, oracle->identity, sample.bytes);
    if (sample.encoding.point_stride) sample.stride = sample.encoding.point_stride;
    for (size_t i = 0; i < POINTS; i++)
        put(&sample, i, i == 2 ? oracle->identity : points[curve][i]);
    return sample;
}

static wmsm_status check(const struct sample *sample, wmsm_check level, wmsm_error *error) {
    return wmsm_points_convert(sample->curve, &sample->encoding, sample->bytes, POINTS, level, NULL,
                               NULL, error);
}

static void assert_says(const wmsm_error *error, const char *words) {
    if (!strstr(error->message, words)) fail_test("\"%s\" lacks \"%s\"", error->message, words);
}

static void assert_refused(const struct sample *sample, wmsm_check level, const char *cause) {
    wmsm_error error;
    assert_int_equal(check(sample, level, &error), WMSM_ERROR_POINT);
    assert_int_equal(error.index, BAD);
    assert_says(&error, "point 5: ");
    assert_says(&error, cause);
}

static void presets_read_and_write_the_oracles_bytes(void **state) {
    (void)state;
    unsigned tried = 0;
    for (wmsm_curve curve = WMSM_BN254; curve <= WMSM_VESTA; curve++) {
        for (uint32_t i = 0; wmsm_encoding_name(i); i++) {
            wmsm_encoding encoding = WMSM_INIT(wmsm_encoding);
            if (wmsm_encoding_preset(wmsm_encoding_name(i), curve, &encoding, NULL)) continue;
            const struct sample sample = sample_of(wmsm_encoding_name(i), curve);
            uint8_t plain[ROOM] = {0}, expected[ROOM] = {0}, again[ROOM] = {0};
            wmsm_error error;
            oracle_write(oracle_of(curve), sample.points, POINTS, expected);
            assert_ok(wmsm_points_convert(curve, &encoding, sample.bytes, POINTS, WMSM_CHECK_CURVE,
                                          NULL, plain, &error),
                      &error);
            assert_memory_equal(plain, expected, ROOM);
            assert_ok(wmsm_points_convert(curve, NULL, plain, POINTS, WMSM_CHECK_NONE, &encoding,
                                          again, &error),
                      &error);
            assert_memory_equal(again, sample.bytes, ROOM);
            tried++;
        }
    }
    assert_true(tried > 180);
}

static void bad_coordinates_are_named(void **state) {
    (void)state;
    struct sample sample = sample_of("le", WMSM_BN254_G2);
    uint8_t *bad = sample.bytes + BAD * sample.stride;
    bad[0] ^= 1;
    assert_refused(&sample, WMSM_CHECK_CURVE, "not on the curve");
    assert_int_equal(check(&sample, WMSM_CHECK_NONE, NULL), WMSM_OK);
    integer_write(oracle_of(WMSM_BN254)->field.p, WMSM_LITTLE_ENDIAN, bad + 96, 32);
    assert_refused(&sample, WMSM_CHECK_NONE, "y.c1 is not below the modulus");

    sample = sample_of("eip2537", WMSM_BLS12_381);
    sample.bytes[BAD * sample.stride + 64 + 15] = 1;
    assert_refused(&sample, WMSM_CHECK_NONE, "padding of y");
}

static void unreduced_coordinates_end_at_2p(void **state) {
    (void)state;
    struct sample sample = sample_of("barretenberg-memory", WMSM_BN254);
    uint8_t *y = sample.bytes + BAD * sample.stride + 32;
    mpz_t value;
    mpz_init(value);
    integer_read(value, WMSM_LITTLE_ENDIAN, y, 32);
    mpz_mod(value, value, oracle_of(WMSM_BN254)->field.p);
    for (unsigned multiple = 1; multiple <= 2; multiple++) {
        assert_int_equal(check(&sample, WMSM_CHECK_CURVE, NULL), WMSM_OK);
        mpz_add(value, value, oracle_of(WMSM_BN254)->field.p);
        integer_write(value, WMSM_LITTLE_ENDIAN, y, 32);
    }
    assert_refused(&sample, WMSM_CHECK_NONE, "y is not below twice the modulus");
    mpz_clear(value);
}

static void bad_flags_are_named(void **state) {
    (void)state;
    static const struct {
        const char *preset, *cause;
        size_t byte;
        wmsm_curve curve;
        uint8_t keep, set;
    } cases[] = {
        {"zcash", "flag bits 0x80", 0, WMSM_BLS12_381, 0x1F, 0x80},
        {"zcash", "flag bits 0x20", 0, WMSM_BLS12_381, 0x1F, 0x20},
        {"zcash-compressed", "flag bits 0x00", 0, WMSM_BLS12_381, 0x1F, 0x00},
        {"zcash-compressed", "flag bits 0xe0", 0, WMSM_BLS12_381_G2, 0x1F, 0xE0},
        {"zcash-compressed", "flagged as infinity, but x", 0, WMSM_BLS12_381, 0x1F, 0xC0},
        {"arkworks", "flag bits 0xc0", 63, WMSM_BN254, 0x3F, 0xC0},
        {"arkworks-compressed", "flag bits 0xc0", 32, WMSM_PALLAS, 0x3F, 0xC0},
        {"arkworks-memory-bool", "flag bits 0x02", 64, WMSM_BN254, 0x00, 0x02},
        {"gnark-compressed", "flag bits 0x00", 0, WMSM_BN254, 0x3F, 0x00},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct sample sample = sample_of(cases[i].preset, cases[i].curve);
        uint8_t *byte = sample.bytes + BAD * sample.stride + cases[i].byte;
        *byte = (*byte & cases[i].keep) | cases[i].set;
        assert_refused(&sample, WMSM_CHECK_NONE, cases[i].cause);
    }
}

static void compressed_points_need_a_root_with_their_sign(void **state) {
    (void)state;
    const struct oracle *oracle = oracle_of(WMSM_BLS12_377);
    struct sample sample = sample_of("arkworks-compressed", WMSM_BLS12_377);
    struct oracle_point point = {.x = element_small(&oracle->field, -1)}, lifted;
    uint8_t *bad = put(&sample, BAD, point); /* of order 2 */
    assert_int_equal(check(&sample, WMSM_CHECK_CURVE, NULL), WMSM_OK);
    bad[47] |= 0x80;
    assert_refused(&sample, WMSM_CHECK_NONE, "the sign flag is set, but y is zero");

    for (long x = 1; oracle_lift(oracle, point.x, &lifted); x++)
        point.x = element_small(&oracle->field, x);
    put(&sample, BAD, point);
    assert_refused(&sample, WMSM_CHECK_NONE, "no point has this x");
}

static void outsiders_fail_the_subgroup_check_only(void **state) {
    (void)state;
    struct random random = random_seeded(20);
    for (wmsm_curve curve = WMSM_BN254; curve <= WMSM_VESTA; curve++) {
        struct sample sample = sample_of("le", curve);
        assert_int_equal(check(&sample, WMSM_CHECK_SUBGROUP, NULL), WMSM_OK);
        if (oracle_of(curve)->prime_order) continue;
        put(&sample, BAD, oracle_random_outsider(oracle_of(curve), &random));
        assert_int_equal(check(&sample, WMSM_CHECK_CURVE, NULL), WMSM_OK);
        assert_refused(&sample, WMSM_CHECK_SUBGROUP, "not in the prime-order subgroup");
    }
}

static void a_fitting_preset_is_suggested(void **state) {
    (void)state;
    static const struct {
        wmsm_curve curve;
        const char *real, *given, *suggested;
    } cases[] = {
        {WMSM_BN254, "be", "le", "\"be\""},
        {WMSM_BN254, "snarkjs", "le", "\"mont\""},
        {WMSM_BN254, "arkworks", "le", "\"arkworks\""},
        {WMSM_BN254_G2, "eip196", "be", "\"eip196\""},
        {WMSM_BN254, "arkworks-memory-bool", "mont", "\"arkworks-memory-bool\""},
        {WMSM_BLS12_381, "zcash-compressed", "zcash", "\"zcash-compressed\""},
    };
    wmsm_error error;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct sample sample = sample_of(cases[i].real, cases[i].curve);
        const size_t bytes = POINTS * sample.stride;
        const wmsm_encoding given = preset(cases[i].given, cases[i].curve);
        const size_t count = bytes / oracle_of(cases[i].curve)->point_bytes;
        assert_int_equal(wmsm_points_convert(sample.curve, &given, sample.bytes, count,
                                             WMSM_CHECK_CURVE, NULL, NULL, &error),
                         WMSM_ERROR_POINT);
        assert_says(&error, cases[i].suggested);
    }
    struct sample damaged = sample_of("le", WMSM_BN254);
    damaged.bytes[0] ^= 1;
    assert_int_equal(check(&damaged, WMSM_CHECK_CURVE, &error), WMSM_ERROR_POINT);
    assert_string_equal(error.message, "point 0: not on the curve");
}

static void impossible_encodings_are_refused(void **state) {
    (void)state;
    static const struct {
        wmsm_curve curve;
        wmsm_encoding encoding;
        const char *cause;
    } cases[] = {
        {WMSM_BN254, {.compressed = 1}, "need flag bits"},
        {WMSM_BN254, {.flags = WMSM_FLAGS_ZCASH}, "only 2 unused"},
        {WMSM_BN254, {.infinity = WMSM_INFINITY_FLAG}, "no infinity flag"},
        {WMSM_BN254, {.element_bytes = 16}, "takes 32"},
        {WMSM_BN254, {.point_stride = 63}, "takes 64"},
        {WMSM_BN254, {.unreduced = 2}, "unreduced is 2"},
        {WMSM_BN254, {.scalar_bytes = 33}, "scalar_bytes"},
        {WMSM_BN254, {.scalar_stride = 31}, "scalar_stride"},
        {WMSM_BN254_G2, {.element_bytes = 128}, "512 bytes"},
        {WMSM_PALLAS, {.unreduced = 1, .infinity = WMSM_INFINITY_TOP_BIT}, "only 0 unused"},
        {WMSM_ED_BLS12_377, {.flags = WMSM_FLAGS_SNARKVM, .compressed = 1}, "keep x"},
    };
    wmsm_error error;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        wmsm_encoding encoding = cases[i].encoding;
        encoding.size = sizeof encoding;
        assert_int_equal(wmsm_encoding_sizes(cases[i].curve, &encoding, NULL, NULL, &error),
                         WMSM_ERROR_ARGUMENT);
        assert_says(&error, cases[i].cause);
    }
    wmsm_encoding encoding = WMSM_INIT(wmsm_encoding);
    assert_int_equal(wmsm_encoding_preset("x", WMSM_BN254, &encoding, &error), WMSM_ERROR_ARGUMENT);
    assert_says(&error, "zprize");
}

static void points_sum(void **state) {
    (void)state;
    for (wmsm_curve curve = WMSM_BN254; curve <= WMSM_VESTA; curve++) {
        const struct oracle *oracle = oracle_of(curve);
        const struct sample sample = sample_of("le", curve);
        struct oracle_point expected = oracle->identity;
        for (size_t count = 0; count < POINTS; count++) {
            uint8_t sum[WMSM_MAX_POINT_BYTES];
            wmsm_error error;
            assert_ok(wmsm_points_sum(curve, NULL, sample.bytes, count, sum, &error), &error);
            assert_true(oracle_equal(oracle_read(oracle, sum), expected));
            expected = oracle_add(oracle, expected, sample.points[count]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(presets_read_and_write_the_oracles_bytes),
        cmocka_unit_test(bad_coordinates_are_named),
        cmocka_unit_test(unreduced_coordinates_end_at_2p),
        cmocka_unit_test(bad_flags_are_named),
        cmocka_unit_test(compressed_points_need_a_root_with_their_sign),
        cmocka_unit_test(outsiders_fail_the_subgroup_check_only),
        cmocka_unit_test(a_fitting_preset_is_suggested),
        cmocka_unit_test(impossible_encodings_are_refused),
        cmocka_unit_test(points_sum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
