/* The self-test's inputs and answers, for every group, against the oracle. */
#include "support/testing.h"

#include <string.h>

#include "api/curves.h"
#include "msm/gpu/bad_points.h"
#include "msm/gpu/known_answer.h"
#include "support/oracle.h"

static wmsm_error error;

static struct oracle_point from_host(const struct group *group, const void *host_point) {
    struct point_layout plain;
    uint8_t bytes[WMSM_MAX_POINT_BYTES];
    assert_ok(encoding_resolve(group, NULL, &plain, NULL, &error), &error);
    points_encode(group, &plain, host_point, 1, bytes);
    return oracle_read(oracle_of(group->id), bytes);
}

static struct oracle_point point_at(const struct point_source *source, size_t index) {
    uint64_t host_point[MAX_POINT_WORDS];
    assert_ok(points_decode(source, index, 1, WMSM_CHECK_CURVE, host_point, &error), &error);
    return from_host(source->group, host_point);
}

/* Terms are gathered by their base, since the oracle takes milliseconds for each multiplication. */
static struct oracle_point oracle_sum(const struct point_source *source,
                                      const struct msm_terms *terms) {
    const struct oracle *oracle = oracle_of(source->group->id);
    const size_t stride = source->layout.stride;
    size_t firsts[KNOWN_KINDS], distinct = 0;
    mpz_t weights[KNOWN_KINDS], scalar;
    mpz_init(scalar);
    for (size_t i = 0; i < terms->count; i++) {
        const size_t base = terms->first_base + i;
        size_t k = 0;
        while (k < distinct && memcmp(source->bytes + firsts[k] * stride,
                                      source->bytes + base * stride, stride) != 0)
            k++;
        if (k == KNOWN_KINDS) fail_test("there are too many different bases");
        if (k == distinct) {
            firsts[distinct++] = base;
            mpz_init(weights[k]);
        }
        mpz_import(scalar, SCALAR_BYTES, -1, 1, 0, 0, terms->scalars + i * SCALAR_BYTES);
        mpz_add(weights[k], weights[k], scalar);
    }
    struct oracle_point sum = oracle->identity;
    for (size_t k = 0; k < distinct; k++) {
        sum = oracle_add(oracle, sum,
                         oracle_multiply(oracle, point_at(source, firsts[k]), weights[k]));
        mpz_clear(weights[k]);
    }
    mpz_clear(scalar);
    return sum;
}

static const struct group *group_of(int curve) {
    const struct group *group;
    assert_ok(curve_resolve((wmsm_curve)curve, &group, &error), &error);
    return group;
}

static loader_set every_loader(const struct group *group) {
    return LOADER_DECOMPRESS | LOADER_MULTIPLES | (group->prime_order ? 0 : LOADER_SUBGROUP);
}

static void check_run(const struct group *group, unsigned run) {
    static struct known_answer answer;
    const struct variant variant = {.group = group};
    assert_ok(known_answer_init(&answer, &variant, every_loader(group), run, &error), &error);
    assert_int_equal(loaders_of(&answer.load),
                     known_run_tests_loaders(run) ? every_loader(group) : 0);
    for (size_t i = 0; i < answer.msm.batch.count; i++) {
        uint64_t expected[MAX_POINT_WORDS];
        const struct oracle_point sum = oracle_sum(&answer.load.source, &answer.terms[i]);
        group->to_host_point(&answer.expected[i], expected);
        assert_true(oracle_equal(sum, from_host(group, expected)));
        if (i == 0) assert_false(oracle_equal(sum, oracle_of(group->id)->identity));
    }
}

static void the_known_answers_are_right(void **state) {
    (void)state;
    for (int curve = 1; curve <= ORACLE_CURVES; curve++)
        for (unsigned run = 0; run < KNOWN_RUNS; run++) check_run(group_of(curve), run);
}

static void the_last_point_of_each_bad_load_is_bad(void **state) {
    (void)state;
    static struct bad_points bad;
    for (int curve = 1; curve <= ORACLE_CURVES; curve++) {
        const struct variant variant = {.group = group_of(curve)};
        unsigned flaws = 0;
        for (unsigned flaw = 0; flaw < FLAWS; flaw++) {
            assert_ok(bad_points_init(&bad, &variant, every_loader(variant.group), flaw, &error),
                      &error);
            if (!bad.flaw) continue;
            flaws++;
            const struct point_source *source = &bad.load.source;
            assert_ok(points_decode(source, 0, source->count - 1, bad.load.check, NULL, &error),
                      &error);
            if (points_decode(source, source->count - 1, 1, bad.load.check, NULL, &error) !=
                WMSM_ERROR_POINT)
                fail_test("%s: the point %s is valid", variant.group->name, bad.flaw);
        }
        const unsigned in_flags = oracle_of((wmsm_curve)curve)->edwards ? 5 : 0;
        assert_int_equal(flaws, FLAWS - in_flags - variant.group->prime_order);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_known_answers_are_right),
                                       cmocka_unit_test(the_last_point_of_each_bad_load_is_bad)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
