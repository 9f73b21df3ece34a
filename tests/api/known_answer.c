/* The self-test's input and answer, for every group, against the oracle. */
#include "support/testing.h"

#include "api/curves.h"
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

static void check_group(const struct group *group, struct known_answer *answer) {
    const struct oracle *oracle = oracle_of(group->id);
    const loader_set loaders =
        LOADER_DECOMPRESS | LOADER_MULTIPLES | (group->prime_order ? 0 : LOADER_SUBGROUP);
    assert_ok(known_answer_init(answer, &(struct variant){.group = group}, loaders, &error),
              &error);
    assert_int_equal(loaders_of(&answer->load), loaders);

    struct oracle_point points[KNOWN_TERMS], sums[KNOWN_MSMS];
    for (size_t i = 0; i < KNOWN_TERMS; i++) {
        points[i] = point_at(&answer->msm.streamed, i);
        assert_true(oracle_equal(points[i], point_at(&answer->load.source, i)));
    }
    for (size_t i = 0; i < KNOWN_MSMS; i++) {
        uint64_t expected[MAX_POINT_WORDS];
        const struct msm_terms *terms = &answer->terms[i];
        sums[i] = oracle_msm(oracle, points + terms->first_base, terms->scalars, terms->count);
        group->to_host_point(&answer->expected[i], expected);
        assert_true(oracle_equal(sums[i], from_host(group, expected)));
    }
    assert_false(oracle_equal(sums[0], oracle->identity));
    assert_true(oracle_equal(sums[1], oracle->identity));
    if (!group->prime_order)
        assert_false(oracle_in_subgroup(oracle, point_at(&answer->outsider.source, 0)));
}

static void the_known_answer_is_right(void **state) {
    (void)state;
    static struct known_answer answer;
    for (int curve = 1; curve <= ORACLE_CURVES; curve++) {
        const struct group *group;
        assert_ok(curve_resolve((wmsm_curve)curve, &group, &error), &error);
        check_group(group, &answer);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_known_answer_is_right)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
