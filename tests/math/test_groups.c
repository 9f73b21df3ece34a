/* Every call of struct group against the oracle: on all points of the toys, and on the awkward
 * points of the real groups. */
#include <string.h>

#include "math/host_points.h"
#include "math/toy_groups.h"
#include "support/testing.h"

static size_t sample_points(unsigned index, struct oracle_point *points) {
    if (index >= ORACLE_CURVES) return toy_points((enum toy)(index - ORACLE_CURVES), points);
    const struct oracle *oracle = subject_at(index).oracle;
    struct random random = random_seeded(index);
    size_t count = 0;
    points[count++] = oracle->identity;
    points[count++] = oracle->generator;
    oracle_random_points(oracle, &random, &points[count++], 1);
    points[count++] = oracle_negate(oracle, points[2]);
    if (oracle->prime_order) return count;
    points[count++] = oracle_random_outsider(oracle, &random);
    /* Order 3 on the BLS curves and 4 on Edwards; order 2 on BLS12-377 and on Edwards. */
    for (long kept = 0; kept >= -1; kept--)
        count += oracle_lift(oracle, element_small(&oracle->field, kept), &points[count]);
    return count;
}

static bool is_infinity(const struct oracle *oracle, struct oracle_point point) {
    return !oracle->edwards && oracle_equal(point, oracle->identity);
}

/* The point's four coordinates under a random denominator. */
static void projective(struct subject subject, struct oracle_point point, struct random *random,
                       uint64_t *words) {
    const struct oracle_field *field = &subject.oracle->field;
    struct oracle_element z = element_small(field, 0);
    while (element_is_zero(z) && !is_infinity(subject.oracle, point))
        z = element_random(field, random);
    const bool edwards = subject.oracle->edwards;
    const struct oracle_element zz = element_mul(field, z, z), zzz = element_mul(field, zz, z);
    const struct oracle_element x = element_mul(field, point.x, zz);
    words = host_coordinate(subject, x, words);
    words = host_coordinate(subject, element_mul(field, point.y, edwards ? zz : zzz), words);
    words = host_coordinate(subject, zz, words);
    host_coordinate(subject, edwards ? element_mul(field, x, point.y) : zzz, words);
}

static group_point imported(struct subject subject, struct oracle_point point,
                            struct random *random) {
    uint64_t words[2 * MAX_POINT_WORDS];
    group_point result;
    projective(subject, point, random, words);
    assert_true(subject.group->import(&result, words));
    return result;
}

static struct oracle_element element_from(const struct oracle *oracle, const natural parts[2]) {
    struct oracle_element a = {0};
    for (unsigned i = 0; i < oracle->field.degree; i++) memcpy(a.c[i], &parts[i], sizeof a.c[i]);
    return a;
}

static void constants_are_the_oracles(void **state) {
    (void)state;
    for (unsigned s = 0; s < SUBJECTS; s++) {
        const struct oracle *oracle = subject_at(s).oracle;
        const struct group_constants *constants = subject_at(s).group->constants();
        const struct oracle_field *field = &oracle->field;
        mpz_t value;
        mpz_init(value);
        mpz_import(value, NATURAL_WORDS, -1, 4, 0, 0, &constants->p);
        assert_int_equal(mpz_cmp(value, field->p), 0);
        mpz_import(value, NATURAL_WORDS, -1, 4, 0, 0, &constants->r);
        assert_int_equal(mpz_cmp(value, oracle->r), 0);
        assert_int_equal(subject_at(s).group->prime_order, oracle->prime_order);
        assert_true(element_equal(element_from(oracle, constants->coefficient), oracle->b));
        const struct oracle_point generator = {element_from(oracle, constants->generator_x),
                                               element_from(oracle, constants->generator_y)};
        assert_true(oracle_on_curve(oracle, generator) && oracle_in_subgroup(oracle, generator));

        mpz_pow_ui(value, field->p, field->degree);
        mpz_sub_ui(value, value, 1);
        struct oracle_element root = element_from(oracle, constants->root_of_unity);
        for (mp_bitcnt_t i = 1; i < mpz_scan1(value, 0); i++) root = element_mul(field, root, root);
        assert_true(element_equal(root, element_small(field, -1)));
        mpz_clear(value);
    }
}

/* A point of order two has y = 0, so -b must be no cube. */
static void a_small_b_is_the_coefficient_of_a_curve_of_odd_order(void **state) {
    (void)state;
    for (unsigned s = 0; s < SUBJECTS; s++) {
        const int b = subject_at(s).group->small_b;
        const struct oracle *oracle = subject_at(s).oracle;
        if (!b) continue;
        assert_true(!oracle->edwards && oracle->field.degree == 1 && abs(b) <= 20);
        assert_true(element_equal(element_small(&oracle->field, b), oracle->b));
        mpz_t power, third;
        mpz_init_set_si(power, -b);
        mpz_init(third);
        assert_int_equal(mpz_fdiv_q_ui(third, oracle->field.p, 3), 1);
        mpz_powm(power, power, third, oracle->field.p);
        assert_int_not_equal(mpz_cmp_ui(power, 1), 0);
        mpz_clears(power, third, NULL);
    }
}

static void every_pair_adds(void **state) {
    (void)state;
    struct random random = random_seeded(100);
    for (unsigned s = 0; s < SUBJECTS; s++) {
        const struct subject subject = subject_at(s);
        struct oracle_point points[TOY_MOST_POINTS];
        const size_t count = sample_points(s, points);
        for (size_t i = 0; i < count * count; i++) {
            const struct oracle_point a = points[i / count], b = points[i % count];
            group_point sum = imported(subject, a, &random);
            const group_point other = imported(subject, b, &random);
            subject.group->add(&sum, &other);
            assert_point(subject, &sum, oracle_add(subject.oracle, a, b));
            if (is_infinity(subject.oracle, b)) continue;
            uint64_t words[MAX_POINT_WORDS];
            host_point(subject, b, words);
            subject.group->add_operand(&sum, (struct operand){.point = words, .negated = true});
            assert_point(subject, &sum, a);
        }
    }
}

static void every_point_doubles(void **state) {
    (void)state;
    struct random random = random_seeded(101);
    for (unsigned s = 0; s < SUBJECTS; s++) {
        const struct subject subject = subject_at(s);
        struct oracle_point points[TOY_MOST_POINTS];
        for (size_t i = sample_points(s, points); i-- > 0;) {
            struct oracle_point expected = points[i];
            for (unsigned times = 0; times < 6; times++) {
                group_point a = imported(subject, points[i], &random);
                subject.group->double_times(&a, times);
                assert_point(subject, &a, expected);
                expected = oracle_add(subject.oracle, expected, expected);
                subject.group->add(&a, &a);
                assert_point(subject, &a, expected);
            }
        }
    }
}

/* All pairs under all signs go through one call, so the rare ones sit between ordinary ones. */
static void check_pairs(struct subject subject, const struct oracle_point *points, size_t count) {
    const struct group *group = subject.group;
    const size_t total = 4 * count * count;
    uint64_t hosts[TOY_MOST_POINTS][MAX_POINT_WORDS];
    struct pair *pairs = allocate(total, sizeof *pairs);
    uint8_t *cells = allocate((1 + SCRATCH_CELLS) * total, group->cell_bytes);
    for (size_t i = 0; i < count; i++) host_point(subject, points[i], hosts[i]);
    for (size_t i = 0; i < total; i++)
        pairs[i] = (struct pair){.a = {hosts[i / 4 / count], false, i & 1},
                                 .b = {hosts[i / 4 % count], false, i & 2},
                                 .sum = cells + i * group->cell_bytes};
    group->add_pairs(pairs, total, cells + total * group->cell_bytes);
    for (size_t i = 0; i < total; i++) {
        struct oracle_point a = points[i / 4 / count], b = points[i / 4 % count];
        if (i & 1) a = oracle_negate(subject.oracle, a);
        if (i & 2) b = oracle_negate(subject.oracle, b);
        group_point sum;
        group->set_identity(&sum);
        if (pairs[i].sum) group->add_operand(&sum, (struct operand){pairs[i].sum, true, i & 1});
        assert_point(subject, &sum, oracle_add(subject.oracle, a, b));
    }
    free(cells);
    free(pairs);
}

static void every_pair_adds_in_bulk(void **state) {
    (void)state;
    for (unsigned s = 0; s < SUBJECTS; s++) {
        struct oracle_point points[TOY_MOST_POINTS];
        const size_t count = sample_points(s, points), first = !subject_at(s).oracle->edwards;
        check_pairs(subject_at(s), points + first, count - first);
    }
}

static void membership_is_the_oracles(void **state) {
    (void)state;
    for (unsigned s = 0; s < SUBJECTS; s++) {
        const struct subject subject = subject_at(s);
        const struct oracle *oracle = subject.oracle;
        struct oracle_point points[TOY_MOST_POINTS];
        for (size_t i = sample_points(s, points); i-- > 1;) {
            uint64_t words[MAX_POINT_WORDS];
            struct oracle_point point = points[i];
            host_point(subject, point, words);
            assert_true(subject.group->is_on_curve(words));
            assert_int_equal(subject.group->is_in_subgroup(words),
                             oracle_in_subgroup(oracle, point));

            struct oracle_element *kept = oracle->edwards ? &point.y : &point.x;
            *kept = element_add(&oracle->field, *kept, element_small(&oracle->field, 1));
            if (is_infinity(oracle, point)) continue;
            host_point(subject, point, words);
            assert_int_equal(subject.group->is_on_curve(words), oracle_on_curve(oracle, point));
            const bool lifts = oracle_lift(oracle, *kept, &point);
            assert_int_equal(subject.group->decompress(words), lifts);
            if (lifts) assert_true(subject.group->is_on_curve(words));
        }
    }
}

static void damaged_coordinates_are_noticed(void **state) {
    (void)state;
    struct random random = random_seeded(102);
    for (unsigned s = 0; s < ORACLE_CURVES; s++) {
        const struct subject subject = subject_at(s);
        const unsigned n = subject.group->element_bytes / 8;
        for (unsigned element = 0; element < 4 * subject.group->degree; element++) {
            uint64_t words[2 * MAX_POINT_WORDS];
            group_point point;
            projective(subject, subject.oracle->generator, &random, words);
            words[element * n] ^= 1;
            assert_true(subject.group->import(&point, words));
            assert_false(subject.group->is_valid(&point));
            natural_to_words(words + element * n, n, &subject.group->constants()->p);
            assert_false(subject.group->import(&point, words));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(constants_are_the_oracles),
        cmocka_unit_test(a_small_b_is_the_coefficient_of_a_curve_of_odd_order),
        cmocka_unit_test(every_pair_adds),
        cmocka_unit_test(every_point_doubles),
        cmocka_unit_test(every_pair_adds_in_bulk),
        cmocka_unit_test(membership_is_the_oracles),
        cmocka_unit_test(damaged_coordinates_are_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
