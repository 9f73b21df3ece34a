/* Every preset, as the oracle writes it: good points and scalars in, the sum out, and each kind of
 * bad one refused at its index. */
#include <string.h>

#include "msm/engine.h"
#include "support/oracle_encoding.h"

/* Past one workgroup of the decoder, and not a whole number of them. */
enum { COUNT = 67, INFINITY_AT = 5, JUNK = 0xA5 };

/* The same points in some encoding. */
struct encoded {
    struct engine *engine;
    const char *name;
    wmsm_encoding encoding;
    struct base_set set;
    size_t stride;
    uint8_t *memory, *bytes; /* the points start at an odd address */
};

static uint8_t *point_at(const struct encoded *in, size_t i) { return in->bytes + i * in->stride; }

static void put_point(const struct encoded *in, size_t i, struct oracle_point point) {
    oracle_encode_point(in->engine->oracle, &in->encoding, point, point_at(in, i));
}

static struct oracle_point true_point(const struct encoded *in, size_t i) {
    const struct oracle *o = in->engine->oracle;
    return oracle_read(o, in->set.bytes + i * o->point_bytes);
}

static struct encoded encoded_create(struct engine *engine, const char *name,
                                     wmsm_encoding encoding) {
    const struct oracle *o = engine->oracle;
    struct encoded in = {.engine = engine, .name = name, .encoding = encoding};
    in.set = base_set_create(o, &engine->random, BASES_DISTINCT, o->generator, COUNT);
    in.set.logs[INFINITY_AT] = 0;
    oracle_write(o, &o->identity, 1, in.set.bytes + INFINITY_AT * o->point_bytes);

    uint8_t one[WMSM_MAX_POINT_BYTES];
    const size_t size = oracle_encode_point(o, &encoding, o->generator, one);
    in.stride = encoding.point_stride ? encoding.point_stride : size;
    /* It ends with the last point, so that a read of the gap after that is out of bounds. */
    const size_t total = 1 + (COUNT - 1) * in.stride + size;
    in.memory = memset(allocate(total, 1), JUNK, total);
    in.bytes = in.memory + 1;
    for (size_t i = 0; i < COUNT; i++) put_point(&in, i, true_point(&in, i));
    return in;
}

static void encoded_destroy(struct encoded *in) {
    base_set_destroy(&in->set);
    free(in->memory);
}

static wmsm_status load(const struct encoded *in, wmsm_check check, wmsm_bases **bases,
                        wmsm_error *error) {
    wmsm_points points = points_for(in->engine, in->bytes, COUNT);
    points.encoding = &in->encoding;
    points.check = check;
    return wmsm_bases_load(in->engine->context, &points, bases, error);
}

static size_t element_width(const struct encoded *in) {
    const uint32_t padded = in->encoding.element_bytes;
    return padded ? padded : in->engine->oracle->element_bytes;
}

static size_t element_count(const struct encoded *in) {
    return (size_t)in->engine->oracle->field.degree * (in->encoding.compressed ? 1 : 2);
}

/* Replaces one element of a point by `keep` times itself plus `multiple` times p. Bits above p's
 * own, where flags lie, stay; a carry out of the element is lost. */
static void shift_element(const struct encoded *in, size_t i, size_t element, bool keep,
                          unsigned multiple) {
    mpz_srcptr p = in->engine->oracle->field.p;
    uint8_t *bytes = point_at(in, i) + element * element_width(in);
    mpz_t value;
    mpz_init(value);
    integer_read(value, oracle_point_order(in->engine->oracle, &in->encoding), bytes,
                 element_width(in));
    if (!keep)
        for (size_t bit = mpz_sizeinbase(p, 2); bit-- > 0;) mpz_clrbit(value, bit);
    mpz_addmul_ui(value, p, multiple);
    mpz_fdiv_r_2exp(value, value, 8 * element_width(in));
    integer_write(value, oracle_point_order(in->engine->oracle, &in->encoding), bytes,
                  element_width(in));
    mpz_clear(value);
}

/* Loads the points, and computes with scalars and a result in the same encoding. */
static void assert_sums(const struct encoded *in, wmsm_check check) {
    struct engine *engine = in->engine;
    const wmsm_encoding *e = &in->encoding;
    wmsm_bases *bases;
    wmsm_error error;
    if (load(in, check, &bases, &error) != WMSM_OK) fail_test("%s: %s", in->name, error.message);

    const struct terms terms = {0, COUNT, SCALARS_UNIFORM};
    uint8_t *plain = scalars_create(&in->set, &engine->random, terms, 0);
    const size_t width = e->scalar_bytes ? e->scalar_bytes : ORACLE_SCALAR_BYTES;
    const size_t stride = e->scalar_stride ? e->scalar_stride : width;
    const size_t total = (COUNT - 1) * stride + width;
    uint8_t *scalars = memset(allocate(total, 1), JUNK, total);
    mpz_t s;
    mpz_init(s);
    for (size_t i = 0; i < COUNT; i++) {
        uint8_t *scalar = plain + i * ORACLE_SCALAR_BYTES;
        memset(scalar + width, 0, ORACLE_SCALAR_BYTES - width);
        integer_read(s, WMSM_LITTLE_ENDIAN, scalar, width);
        oracle_encode_scalar(engine->oracle, e, s, scalars + i * stride);
    }
    mpz_clear(s);

    uint8_t sums[2][WMSM_MAX_POINT_BYTES], expected[WMSM_MAX_POINT_BYTES];
    const struct oracle_point points[2] = {expected_sum(&in->set, terms, plain),
                                           engine->oracle->identity};
    const wmsm_msm msms[2] = {
        {.size = sizeof *msms, .count = COUNT, .scalars = scalars, .result = sums[0]},
        {.size = sizeof *msms,
         .offset = INFINITY_AT,
         .count = 1,
         .scalars = scalars,
         .result = sums[1]},
    };
    engine_compute(engine, (wmsm_request){.bases = bases,
                                          .msms = msms,
                                          .msm_count = 2,
                                          .scalar_encoding = e,
                                          .result_encoding = e});
    for (size_t k = 0; k < 2; k++) {
        const size_t size = oracle_encode_point(engine->oracle, e, points[k], expected);
        if (memcmp(sums[k], expected, size) != 0) fail_test("%s: sum %zu is wrong", in->name, k);
    }
    wmsm_bases_destroy(bases);
    free(scalars);
    free(plain);
}

/* Runs `test` on each preset that the curve has. */
static void for_each_preset(struct engine *engine, void (*test)(const struct encoded *)) {
    size_t tried = 0;
    for (uint32_t i = 0; wmsm_encoding_name(i); i++) {
        wmsm_encoding encoding = WMSM_INIT(wmsm_encoding);
        if (wmsm_encoding_preset(wmsm_encoding_name(i), engine->curve, &encoding, NULL) != WMSM_OK)
            continue;
        struct encoded in = encoded_create(engine, wmsm_encoding_name(i), encoding);
        test(&in);
        encoded_destroy(&in);
        tried++;
    }
    assert_true(tried >= 3);
}

static void sum_good_points(const struct encoded *in) {
    if (in->encoding.unreduced)
        for (size_t i = INFINITY_AT + 1; i < COUNT; i++)
            shift_element(in, i, i % element_count(in), true, 1);
    assert_sums(in, (wmsm_check)random_below(&in->engine->random, 3));
}

static void presets_decode_and_encode(void **state) { for_each_preset(*state, sum_good_points); }

static void strides_and_scalar_widths(void **state) {
    struct engine *engine = *state;
    static const uint32_t widths[] = {1, 4, 13, 31};
    for (uint32_t i = 0; i < COUNT_OF(widths); i++) {
        if (!engine_takes(engine, 2)) continue;
        const wmsm_encoding encoding = {
            .size = sizeof encoding,
            .byte_order = i % 2 ? WMSM_BIG_ENDIAN : WMSM_LITTLE_ENDIAN,
            .fp2_order = i < 2 ? WMSM_C1_FIRST : WMSM_C0_FIRST,
            .point_stride = (uint32_t)engine->oracle->point_bytes + widths[i],
            .scalar_bytes = widths[i],
            .scalar_stride = widths[i] + 3 * i,
        };
        struct encoded in = encoded_create(engine, "strided", encoding);
        assert_sums(&in, WMSM_CHECK_CURVE);
        encoded_destroy(&in);
    }
}

/* Each way to spoil point `i`; false where the curve or the encoding leaves no room for it. */

static bool out_of_range(const struct encoded *in, size_t i) {
    const size_t element = random_below(&in->engine->random, element_count(in));
    shift_element(in, i, element, false, in->encoding.unreduced ? 2 : 1);
    return true;
}

static bool padded_with_junk(const struct encoded *in, size_t i) {
    const size_t width = element_width(in), padding = width - in->engine->oracle->element_bytes;
    if (padding == 0) return false;
    const size_t element = random_below(&in->engine->random, element_count(in));
    const size_t byte = random_below(&in->engine->random, padding);
    const bool big = oracle_point_order(in->engine->oracle, &in->encoding) == WMSM_BIG_ENDIAN;
    point_at(in, i)[element * width + (big ? byte : width - 1 - byte)] = 1;
    return true;
}

/* 0x40 marks infinity, and may not stand beside a coordinate. */
static bool wrongly_flagged(const struct encoded *in, size_t i) {
    if (in->encoding.flags != WMSM_FLAGS_ZCASH) return false;
    point_at(in, i)[0] |= 0x40;
    return true;
}

static bool without_a_root(const struct encoded *in, size_t i) {
    const struct oracle *o = in->engine->oracle;
    if (!in->encoding.compressed) return false;
    struct oracle_point point;
    struct oracle_element kept;
    do kept = element_random(&o->field, &in->engine->random);
    while (oracle_lift(o, kept, &point));
    put_point(in, i, (struct oracle_point){kept, kept});
    return true;
}

static bool off_the_curve(const struct encoded *in, size_t i) {
    const struct oracle_field *field = &in->engine->oracle->field;
    if (in->encoding.compressed) return false;
    struct oracle_point point = true_point(in, i);
    point.y = element_add(field, point.y, element_small(field, 1));
    put_point(in, i, point);
    return true;
}

static bool outside_the_subgroup(const struct encoded *in, size_t i) {
    if (in->engine->oracle->prime_order) return false;
    put_point(in, i, oracle_random_outsider(in->engine->oracle, &in->engine->random));
    return true;
}

static const struct flaw {
    bool (*spoil)(const struct encoded *, size_t i);
    const char *cause;  /* in the message */
    wmsm_check weakest; /* check that refuses it */
} flaws[] = {
    {out_of_range, "modulus", WMSM_CHECK_NONE},
    {padded_with_junk, "padding", WMSM_CHECK_NONE},
    {wrongly_flagged, "flag", WMSM_CHECK_NONE},
    {without_a_root, "curve", WMSM_CHECK_NONE},
    {off_the_curve, "curve", WMSM_CHECK_CURVE},
    {outside_the_subgroup, "subgroup", WMSM_CHECK_SUBGROUP},
};

static void assert_refused(const struct encoded *in, const struct flaw *flaw, size_t index) {
    wmsm_bases *bases = NULL;
    wmsm_error error = {0};
    if (load(in, flaw->weakest, &bases, &error) != WMSM_ERROR_POINT || error.index != index ||
        !strstr(error.message, flaw->cause))
        fail_test("%s: expected \"%s\" at %zu, got \"%s\"", in->name, flaw->cause, index,
                  error.message);
    wmsm_bases_destroy(bases);

    if (flaw->weakest == WMSM_CHECK_NONE) return;
    const wmsm_check weaker =
        flaw->weakest == WMSM_CHECK_CURVE ? WMSM_CHECK_NONE : WMSM_CHECK_CURVE;
    assert_ok(load(in, weaker, &bases, &error), &error);
    wmsm_bases_destroy(bases);
}

/* The last point is bad as well, so the first of two must be named. */
static void refuse_bad_points(const struct encoded *in) {
    static const size_t places[] = {0, 31, 63, 64, COUNT - 1};
    for (const struct flaw *flaw = flaws; flaw < flaws + COUNT_OF(flaws); flaw++) {
        const size_t index = places[random_below(&in->engine->random, COUNT_OF(places))];
        if (!engine_takes(in->engine, 2) || !flaw->spoil(in, index)) continue;
        if (index != COUNT - 1) flaw->spoil(in, COUNT - 1);
        assert_refused(in, flaw, index);
        put_point(in, index, true_point(in, index));
        put_point(in, COUNT - 1, true_point(in, COUNT - 1));
    }
}

static void bad_points_are_refused(void **state) { for_each_preset(*state, refuse_bad_points); }

/* Changes the first point towards what a decoder must tell apart: flags, fills and edge values. */
static void mutate(const struct encoded *in) {
    struct random *random = &in->engine->random;
    const size_t width = element_width(in), element = random_below(random, element_count(in));
    const bool big = oracle_point_order(in->engine->oracle, &in->encoding) == WMSM_BIG_ENDIAN;
    uint8_t *bytes = point_at(in, 0) + element * width;
    const uint8_t bit = (uint8_t)(1 << random_below(random, 8));
    switch (random_below(random, 6)) {
    case 0: bytes[big ? 0 : width - 1] ^= (uint8_t)(random_below(random, 8) << 5); break;
    case 1: point_at(in, 0)[random_below(random, 2) * (in->stride - 1)] ^= bit; break;
    case 2: point_at(in, 0)[random_below(random, in->stride)] ^= bit; break;
    case 3: memset(point_at(in, 0), random_below(random, 2) ? 0xFF : 0, in->stride); break;
    case 4: shift_element(in, 0, element, true, 1); break;
    default: /* 0, 1, p - 1, p, 2p or 2p + 1 */
        shift_element(in, 0, element, false, (unsigned)random_below(random, 3));
        bytes[big ? width - 1 : 0] ^= (uint8_t)random_below(random, 2);
    }
}

/* The host's decoder is other code than the kernels, and the one that the fuzzer reaches. */
static void judge_mutants(const struct encoded *in) {
    static const uint8_t one[ORACLE_SCALAR_BYTES] = {1};
    struct engine *engine = in->engine;
    for (int round = test_full() ? 100 : engine->thorough ? 24 : 4; round > 0; round--) {
        put_point(in, 0, true_point(in, round % 3 ? (size_t)round % COUNT : INFINITY_AT));
        do mutate(in);
        while (random_below(&engine->random, 3) == 0);

        uint8_t plain[WMSM_MAX_POINT_BYTES], summed[WMSM_MAX_POINT_BYTES];
        const wmsm_status expected = wmsm_points_convert(engine->curve, &in->encoding, in->bytes, 1,
                                                         WMSM_CHECK_CURVE, NULL, plain, NULL);
        wmsm_points points = points_for(engine, in->bytes, 1);
        points.encoding = &in->encoding;
        wmsm_bases *bases = NULL;
        wmsm_error error = {0};
        if (wmsm_bases_load(engine->context, &points, &bases, &error) != expected)
            fail_test("%s: the host gives status %d, the GPU \"%s\"", in->name, expected,
                      error.message);
        if (expected != WMSM_OK) continue;
        const struct oracle_point sum = engine_sum(engine, bases, one, 0, 1, UNTUNED);
        oracle_write(engine->oracle, &sum, 1, summed);
        if (memcmp(summed, plain, engine->oracle->point_bytes) != 0)
            fail_test("%s: the host and the GPU read different points", in->name);
        wmsm_bases_destroy(bases);
    }
}

static void mutants_are_judged_as_on_the_host(void **state) {
    for_each_preset(*state, judge_mutants);
}

static void scalars_past_their_range_are_refused(void **state) {
    struct engine *engine = *state;
    struct bases bases = bases_create(engine, (struct bases_recipe){.count = COUNT});
    mpz_t bound;
    mpz_init(bound);
    for (wmsm_scalar_range range = WMSM_SCALARS_BELOW_R; range <= WMSM_SCALARS_BELOW_2R; range++) {
        uint8_t good[COUNT][ORACLE_SCALAR_BYTES] = {{0}}, bad[COUNT][ORACLE_SCALAR_BYTES] = {{0}};
        mpz_mul_ui(bound, engine->oracle->r, range == WMSM_SCALARS_BELOW_R ? 1 : 2);
        integer_write(bound, WMSM_LITTLE_ENDIAN, bad[41], ORACLE_SCALAR_BYTES);
        integer_write(bound, WMSM_LITTLE_ENDIAN, bad[60], ORACLE_SCALAR_BYTES);
        mpz_sub_ui(bound, bound, 1);
        integer_write(bound, WMSM_LITTLE_ENDIAN, good[3], ORACLE_SCALAR_BYTES);

        uint8_t sum[WMSM_MAX_POINT_BYTES];
        const wmsm_encoding encoding = {.size = sizeof encoding, .scalar_range = range};
        const wmsm_msm msms[] = {
            {.size = sizeof *msms, .count = COUNT, .scalars = good, .result = sum},
            {.size = sizeof *msms, .count = COUNT, .scalars = bad, .result = sum},
        };
        const wmsm_request request = {.size = sizeof request,
                                      .bases = bases.loaded,
                                      .msms = msms,
                                      .msm_count = 2,
                                      .scalar_encoding = &encoding};
        wmsm_error error;
        assert_int_equal(wmsm_compute(engine->context, &request, NULL, &error), WMSM_ERROR_SCALAR);
        assert_int_equal(error.msm, 1);
        assert_int_equal(error.index, 41);
    }
    mpz_clear(bound);
    check_sum(engine, &bases, COUNT, SCALARS_UNIFORM, UNTUNED); /* the context still works */
    bases_destroy(&bases);
}

int run_decoding_tests(struct engine *engine) {
    const struct CMUnitTest decoding[] = {
        ENGINE_TEST(presets_decode_and_encode),
        ENGINE_TEST(strides_and_scalar_widths),
        ENGINE_TEST(bad_points_are_refused),
        ENGINE_TEST(scalars_past_their_range_are_refused),
    };
    const struct CMUnitTest kernels[] = {ENGINE_TEST(mutants_are_judged_as_on_the_host)};
    const int failures = cmocka_run_group_tests(decoding, NULL, NULL);
    return failures + (on_gpu(engine) ? cmocka_run_group_tests(kernels, NULL, NULL) : 0);
}
