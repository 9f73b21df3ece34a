/* Groups small enough to enumerate, through the real emitter and kernels: test_msm_toy GROUP FIELD
 *
 * One addition in twenty meets P + P, P - P or a point of small order, in every kernel. */
#include <string.h>

#include "math/toy_groups.h"
#include "msm/rig.h"
#include "support/oracle_encoding.h"

static struct rig rig;
static struct random random_state;
static struct oracle_point points[TOY_MOST_POINTS];
static size_t point_count; /* the order of the whole curve */

/* MSMs of `length` terms each, side by side. */
struct tuples {
    size_t count, length;
    uint8_t *points, *scalars;
};

static size_t power(size_t base, size_t exponent) {
    size_t result = 1;
    while (exponent-- > 0) result *= base;
    return result;
}

static struct tuples tuples_create(size_t count, size_t length) {
    return (struct tuples){count, length, allocate(count * length, rig.oracle->point_bytes),
                           allocate(count * length, SCALAR_BYTES)};
}

static void tuples_destroy(struct tuples *tuples) {
    free(tuples->points);
    free(tuples->scalars);
}

static void set_point(struct tuples *tuples, size_t term, const struct oracle_point *point) {
    oracle_write(rig.oracle, point, 1, tuples->points + term * rig.oracle->point_bytes);
}

/* All sequences of `length` from the first `kinds` points of `from`, with scalars of one. */
static struct tuples every_tuple(const struct oracle_point *from, size_t kinds, size_t length) {
    struct tuples tuples = tuples_create(power(kinds, length), length);
    for (size_t term = 0; term < tuples.count * length; term++) {
        set_point(&tuples, term, &from[term / length / power(kinds, term % length) % kinds]);
        tuples.scalars[term * SCALAR_BYTES] = 1;
    }
    return tuples;
}

static void draw_scalars(struct tuples *tuples) {
    random_bytes(&random_state, tuples->scalars, tuples->count * tuples->length * SCALAR_BYTES);
}

static struct oracle_point expected_sum(const struct tuples *tuples, size_t k) {
    const struct oracle *o = rig.oracle;
    struct oracle_point sum = o->identity;
    mpz_t scalar;
    mpz_init(scalar);
    for (size_t term = k * tuples->length; term < (k + 1) * tuples->length; term++) {
        integer_read(scalar, WMSM_LITTLE_ENDIAN, tuples->scalars + term * SCALAR_BYTES,
                     SCALAR_BYTES);
        mpz_mod_ui(scalar, scalar, point_count);
        const struct oracle_point point = oracle_read(o, tuples->points + term * o->point_bytes);
        sum = oracle_add(o, sum, oracle_multiply(o, point, scalar));
    }
    mpz_clear(scalar);
    return sum;
}

/* `load` is whole but for its source, which defaults to the tuples' own points. */
static void check_sums(const struct tuples *tuples, struct gpu_load load) {
    if (!load.source.count)
        load.source = rig_points(&rig, NULL, tuples->points, tuples->count * tuples->length);
    struct gpu_bases bases;
    wmsm_error error;
    assert_ok(rig_load(&rig, load, &bases, &error), &error);

    enum { BATCH = 4096 };
    static struct msm_terms msms[BATCH];
    static struct oracle_point sums[BATCH];
    for (size_t first = 0; first < tuples->count; first += BATCH) {
        const size_t count = tuples->count - first < BATCH ? tuples->count - first : BATCH;
        for (size_t k = 0; k < count; k++) {
            const size_t term = (first + k) * tuples->length;
            msms[k] = (struct msm_terms){term, term, tuples->length, .scalars = tuples->scalars};
        }
        const struct gpu_msm msm = {.batch = {.msms = msms, .count = (uint32_t)count},
                                    .resident = bases};
        assert_ok(rig_sum(&rig, msm, sums, &error), &error);
        for (size_t k = 0; k < count; k++)
            if (!oracle_equal(sums[k], expected_sum(tuples, first + k)))
                fail_test("sum %zu of %zu is wrong; window %u, chunk %u, threads %u", first + k,
                          tuples->count, rig.tuning.window, rig.tuning.chunk, rig.tuning.threads);
    }
    gpu_bases_release(&bases);
}

static const struct gpu_load PLAINLY = {.check = WMSM_CHECK_CURVE, .copies = 1};

static void tune(uint32_t window, uint32_t chunk, uint32_t threads) {
    rig.tuning.window = window;
    rig.tuning.chunk = chunk;
    rig.tuning.threads = threads;
}

/* Alone in one bucket, and then in all the buckets and signs that 128 random digits give. */
static void every_pair(void **state) {
    (void)state;
    struct tuples pairs = every_tuple(points, point_count, 2);
    tune(2, 0, 0);
    check_sums(&pairs, PLAINLY);
    draw_scalars(&pairs);
    check_sums(&pairs, PLAINLY);
    tuples_destroy(&pairs);
}

/* The third point meets a sum: one with a denominator, or the identity. */
static void every_triple(void **state) {
    (void)state;
    struct oracle_point chosen[TOY_MOST_POINTS];
    size_t count = 0;
    for (size_t i = 0; i < point_count; i++)
        if (test_full() || oracle_in_subgroup(rig.oracle, points[i])) chosen[count++] = points[i];
    struct tuples triples = every_tuple(chosen, count, 3);
    tune(2, 0, 0);
    check_sums(&triples, PLAINLY);
    tuples_destroy(&triples);
}

/* Buckets that slices and chunks cut, and rows long enough for every step of the reduction. */
static void long_sums_under_any_plan(void **state) {
    (void)state;
    static const uint32_t windows[] = {2, 3, 5, 8}, threads[] = {1, 64, 5000};
    struct tuples tuples = tuples_create(4, 200);
    for (size_t w = 0; w < COUNT_OF(windows); w++) {
        for (size_t t = 0; t < COUNT_OF(threads); t++) {
            for (size_t term = 0; term < tuples.count * tuples.length; term++)
                set_point(&tuples, term, &points[random_below(&random_state, point_count)]);
            draw_scalars(&tuples);
            tune(windows[w], (w + t) % 2 ? 77 : 0, threads[t]);
            check_sums(&tuples, PLAINLY);
        }
    }
    tuples_destroy(&tuples);
}

static void every_point_times_every_scalar(void **state) {
    (void)state;
    struct tuples products = tuples_create(point_count * point_count, 1);
    for (size_t k = 0; k < products.count; k++) {
        set_point(&products, k, &points[k % point_count]);
        products.scalars[k * SCALAR_BYTES] = (uint8_t)(k / point_count);
    }
    tune(3, 0, 0);
    check_sums(&products, PLAINLY);
    tuples_destroy(&products);
}

/* The multiples of a point of order two or four reach the identity. */
static void every_point_precomputed(void **state) {
    (void)state;
    struct tuples singles = every_tuple(points, point_count, 1);
    draw_scalars(&singles);
    tune(0, 0, 0);
    for (uint32_t copies = 2; copies <= WMSM_MAX_PRECOMPUTE; copies *= 4)
        check_sums(&singles, (struct gpu_load){.check = WMSM_CHECK_CURVE, .copies = copies});
    tuples_destroy(&singles);
}

static void every_point_compressed(void **state) {
    (void)state;
    const wmsm_encoding arkworks = {.size = sizeof arkworks,
                                    .infinity = WMSM_INFINITY_FLAG,
                                    .flags = WMSM_FLAGS_ARKWORKS,
                                    .compressed = 1};
    uint8_t bytes[TOY_MOST_POINTS * WMSM_MAX_POINT_BYTES], *end = bytes;
    for (size_t i = 0; i < point_count; i++)
        end += oracle_encode_point(rig.oracle, &arkworks, points[i], end);
    struct gpu_load load = PLAINLY;
    load.source = rig_points(&rig, &arkworks, bytes, point_count);
    struct tuples singles = every_tuple(points, point_count, 1);
    tune(0, 0, 0);
    check_sums(&singles, load);
    tuples_destroy(&singles);
}

static bool is_let_in(struct oracle_point point, wmsm_check check) {
    uint8_t bytes[WMSM_MAX_POINT_BYTES];
    oracle_write(rig.oracle, &point, 1, bytes);
    const struct gpu_load load = {
        .source = rig_points(&rig, NULL, bytes, 1), .check = check, .copies = 1};
    struct gpu_bases bases = {0};
    wmsm_error error;
    const wmsm_status status = rig_load(&rig, load, &bases, &error);
    if (status != WMSM_ERROR_POINT) assert_ok(status, &error);
    gpu_bases_release(&bases);
    return status == WMSM_OK;
}

static void only_the_curve_is_let_in(void **state) {
    (void)state;
    const struct oracle *o = rig.oracle;
    const unsigned long p = mpz_get_ui(o->field.p), q = o->field.degree == 2 ? p * p : p;
    size_t let_in = 0;
    for (unsigned long x = 0; x < q; x++) {
        for (unsigned long y = 0; y < q; y++) {
            const struct oracle_point point = {{{{x % p}, {x / p}}}, {{{y % p}, {y / p}}}};
            const bool good = oracle_equal(point, o->identity) || oracle_on_curve(o, point);
            if (is_let_in(point, WMSM_CHECK_CURVE) != good) fail_test("(%lu, %lu)", x, y);
            let_in += good;
        }
    }
    assert_int_equal(let_in, point_count);
}

static void only_the_subgroup_is_let_in(void **state) {
    (void)state;
    for (size_t i = 0; i < point_count; i++)
        if (is_let_in(points[i], WMSM_CHECK_SUBGROUP) != oracle_in_subgroup(rig.oracle, points[i]))
            fail_test("point %zu", i);
}

static int run_suites(wmsm_field field) {
    const struct CMUnitTest bases[] = {
        cmocka_unit_test(only_the_curve_is_let_in),
        cmocka_unit_test(only_the_subgroup_is_let_in),
        cmocka_unit_test(every_point_compressed),
        cmocka_unit_test(every_point_precomputed),
        cmocka_unit_test(every_point_times_every_scalar),
    };
    const struct CMUnitTest sums[] = {
        cmocka_unit_test(every_pair),
        cmocka_unit_test(every_triple),
        cmocka_unit_test(long_sums_under_any_plan),
    };
    static const wmsm_tuning accumulators[] = {
        {.accumulator = WMSM_ACCUMULATOR_XYZZ},
        {.accumulator = WMSM_ACCUMULATOR_STREAM, .stream_s = 5},
        {.accumulator = WMSM_ACCUMULATOR_COOP, .coop_g = 4},
    };
    int failures = 0;
    for (size_t i = 0; i < (rig.oracle->edwards ? 1 : COUNT_OF(accumulators)); i++) {
        rig.tuning = accumulators[i];
        rig.tuning.field = field;
        printf("%s\n", wmsm_accumulator_name(rig.tuning.accumulator));
        if (i == 0) failures += cmocka_run_group_tests(bases, NULL, NULL);
        failures += cmocka_run_group_tests(sums, NULL, NULL);
    }
    return failures;
}

int main(int argc, char **argv) {
    enum toy toy = 0;
    wmsm_field field = WMSM_FIELD_WIDE;
    while (argc == 3 && toy < TOY_COUNT && strcmp(argv[1], toy_group(toy)->name) != 0) toy++;
    while (argc == 3 && wmsm_field_name(field) && strcmp(argv[2], wmsm_field_name(field)) != 0)
        field++;
    if (argc != 3 || toy == TOY_COUNT || !wmsm_field_name(field)) {
        fprintf(stderr, "usage: %s toy|toy-g2|toy-edwards|toy-odd wide|shadow|narrow\n", argv[0]);
        return 2;
    }
    rig = (struct rig){.group = toy_group(toy), .oracle = toy_oracle(toy)};
    random_state = random_seeded(toy);
    point_count = toy_points(toy, points);
    rig_open(&rig);
    const int failures = run_suites(field);
    rig_close(&rig);
    return failures != 0;
}
