/* cpu_msm against the oracle. Bases are drawn from a few points and their negatives, so doublings
 * and cancellations are common, and the oracle needs one multiplication for each of those points.
 * Arguments name the groups to run; the default is all. */
#include <string.h>

#include "math/host_points.h"
#include "math/toy_groups.h"
#include "msm/cpu/cpu.h"
#include "support/oracle_encoding.h"
#include "support/testing.h"

enum { PALETTE = 4, THREADS = 3 };
enum shape { UNIFORM, RUNS, ZEROS, BITS, EQUAL, EDGES, HALF_DIGITS, WITNESS, SHAPES };

static struct subject subjects[SUBJECTS];
static size_t subject_count;
static struct pool *threads;

struct problem {
    struct subject subject;
    bool in_subgroup;
    size_t count;
    uint8_t *bases, *scalars;
    struct oracle_point sum;
};

static void draw_edge(const struct oracle *oracle, struct random *random, mpz_t k) {
    mpz_set_ui(k, 0);
    if (random_below(random, 2))
        mpz_setbit(k, random_below(random, 8) ? random_below(random, 257) : 256);
    else
        mpz_fdiv_q_2exp(k, oracle->r, random_below(random, 2));
    mpz_add_ui(k, k, random_below(random, 3));
    mpz_sub_ui(k, k, 1);
    mpz_fdiv_r_2exp(k, k, SCALAR_BITS);
}

static void draw_scalar(const struct oracle *oracle, enum shape shape, struct random *random,
                        uint8_t *scalar, mpz_t k) {
    if (shape == WITNESS && random_below(random, 20)) shape = BITS;
    switch (shape) {
    case UNIFORM: random_bytes(random, scalar, SCALAR_BYTES); break;
    case RUNS: random_runs(random, scalar, SCALAR_BYTES); break;
    case BITS: scalar[0] = (uint8_t)random_below(random, 2); break;
    case EQUAL: memset(scalar, 0xD7, SCALAR_BYTES); break;
    case HALF_DIGITS: memset(scalar, random_below(random, 2) ? 0x80 : 0x7F, 15); break;
    case WITNESS: random_bytes(random, scalar, 1 + random_below(random, SCALAR_BYTES)); break;
    case EDGES:
        draw_edge(oracle, random, k);
        integer_write(k, WMSM_LITTLE_ENDIAN, scalar, SCALAR_BYTES);
        break;
    default: break;
    }
    integer_read(k, WMSM_LITTLE_ENDIAN, scalar, SCALAR_BYTES);
}

static void draw_palette(const struct oracle *oracle, bool in_subgroup, struct random *random,
                         struct oracle_point *palette) {
    oracle_random_points(oracle, random, palette, PALETTE - 1);
    palette[PALETTE - 1] = oracle->identity;
    if (in_subgroup || oracle->prime_order) return;
    palette[0] = oracle_random_outsider(oracle, random);
    /* Of order 2 or 3, on the curves that have such a point. */
    struct oracle_point small;
    if (oracle_lift(oracle, element_small(&oracle->field, -1), &small) ||
        oracle_lift(oracle, element_small(&oracle->field, 0), &small))
        palette[1] = small;
}

static struct problem problem_of(struct subject subject, bool in_subgroup, enum shape shape,
                                 size_t count, struct random *random) {
    const struct oracle *oracle = subject.oracle;
    const size_t bytes = group_host_point_bytes(subject.group);
    struct problem problem = {subject,
                              in_subgroup,
                              count,
                              allocate(count + 1, bytes),
                              allocate(count + 1, SCALAR_BYTES),
                              oracle->identity};
    struct oracle_point palette[PALETTE];
    uint64_t hosts[PALETTE][2][MAX_POINT_WORDS];
    mpz_t weights[PALETTE], k;
    mpz_init(k);
    draw_palette(oracle, in_subgroup, random, palette);
    for (size_t j = 0; j < PALETTE; j++) {
        mpz_init(weights[j]);
        host_point(subject, palette[j], hosts[j][0]);
        host_point(subject, oracle_negate(oracle, palette[j]), hosts[j][1]);
    }
    for (size_t i = 0; i < count; i++) {
        const size_t j = (size_t)random_below(random, PALETTE);
        const bool negated = random_below(random, 2);
        memcpy(problem.bases + i * bytes, hosts[j][negated], bytes);
        draw_scalar(oracle, shape, random, problem.scalars + i * SCALAR_BYTES, k);
        (negated ? mpz_sub : mpz_add)(weights[j], weights[j], k);
    }
    for (size_t j = 0; j < PALETTE; j++) {
        problem.sum =
            oracle_add(oracle, problem.sum, oracle_multiply(oracle, palette[j], weights[j]));
        mpz_clear(weights[j]);
    }
    mpz_clear(k);
    return problem;
}

static void problem_free(struct problem *problem) {
    free(problem->bases);
    free(problem->scalars);
}

static struct msm_batch batch_of(const struct problem *problem, struct msm_terms *terms) {
    *terms = (struct msm_terms){.count = problem->count, .scalars = problem->scalars};
    return (struct msm_batch){.group = problem->subject.group,
                              .layout = {.bytes = SCALAR_BYTES, .stride = SCALAR_BYTES},
                              .in_subgroup = problem->in_subgroup,
                              .msms = terms,
                              .count = 1};
}

static void solve(const struct problem *problem, struct pool *pool, unsigned width) {
    struct msm_terms terms;
    const struct msm_batch batch = batch_of(problem, &terms);
    struct control control = {0};
    unsigned used = width;
    group_point sum;
    wmsm_error error;
    assert_ok(cpu_msm(pool, &batch, problem->bases, &used, &sum, &control, &error), &error);
    assert_point(problem->subject, &sum, problem->sum);
    assert_true(used >= WMSM_MIN_WINDOW && (!width || used <= width));
    assert_int_equal(control.progress, PROGRESS_FULL);
}

static void every_shape_of_scalars(void **state) {
    (void)state;
    struct random random = random_seeded(1);
    for (size_t s = 0; s < subject_count; s++) {
        for (unsigned i = 0; i < 2 * SHAPES; i++) {
            struct problem problem =
                problem_of(subjects[s], i % 2, (enum shape)(i / 2), 70, &random);
            solve(&problem, i % 3 ? NULL : threads, 0);
            problem_free(&problem);
        }
    }
}

static void every_width(void **state) {
    (void)state;
    struct random random = random_seeded(2);
    for (size_t s = 0; s < subject_count; s++) {
        /* The widest windows are all scanning, which is the same code for every group. */
        const unsigned widest = s + 1 == SUBJECTS ? WMSM_MAX_WINDOW : 16;
        for (unsigned in_subgroup = 0; in_subgroup < 2; in_subgroup++) {
            struct problem problem = problem_of(subjects[s], in_subgroup, RUNS, 12, &random);
            for (unsigned width = WMSM_MIN_WINDOW; width <= widest; width++)
                solve(&problem, width % 4 == 1 ? threads : NULL, width);
            problem_free(&problem);
        }
    }
}

static void sizes_around_every_boundary(void **state) {
    (void)state;
    static const size_t sizes[] = {0,  1,   2,    3,    1025, 31,   32,
                                   33, 237, 1023, 1024, 2049, 4097, 20000};
    struct random random = random_seeded(3);
    for (size_t s = 0; s < subject_count; s++) {
        const bool is_toy = subjects[s].group->element_bytes < 32;
        for (size_t i = 0; i < (is_toy || test_full() ? COUNT_OF(sizes) : 5); i++) {
            struct problem problem =
                problem_of(subjects[s], (s + i) % 2, UNIFORM, sizes[i], &random);
            solve(&problem, threads, 0);
            problem_free(&problem);
        }
    }
}

/* Enough terms to fill the adder many times over, with all of them in a few buckets. */
static void crowded_buckets(void **state) {
    (void)state;
    static const enum shape shapes[] = {BITS, WITNESS, EQUAL};
    struct random random = random_seeded(4);
    for (size_t s = 0; s < subject_count; s++) {
        for (size_t i = 0; i < COUNT_OF(shapes); i++) {
            const size_t count = shapes[i] == EQUAL ? 400 : 9000;
            struct problem problem =
                problem_of(subjects[s], (s + i) % 2, shapes[i], count, &random);
            solve(&problem, i % 2 ? threads : NULL, 0);
            problem_free(&problem);
        }
    }
}

/* Cuts fall on a coarse grid, so some stretches are empty and some end where a window does. */
static void solve_in_stretches(const struct problem *problem, struct random *random) {
    struct msm_terms terms;
    const struct msm_batch batch = batch_of(problem, &terms);
    const unsigned width = random_below(random, 2) ? 0 : 8;
    struct stretch stretch = {.cuts = (unsigned)random_below(random, 24)};
    group_point sum, part;
    batch.group->set_identity(&sum);
    for (uint64_t end = 0; end < 64;) {
        stretch.from = stretch.to;
        end += random_below(random, 20);
        stretch.to = (double)MIN(end, 64) / 64;
        wmsm_error error;
        assert_ok(
            cpu_msm_stretch(&batch, problem->bases, &stretch, &(unsigned){width}, &part, &error),
            &error);
        batch.group->add(&sum, &part);
    }
    assert_point(problem->subject, &sum, problem->sum);
}

static void stretches_add_up(void **state) {
    (void)state;
    struct random random = random_seeded(5);
    for (size_t s = 0; s < subject_count; s++) {
        for (unsigned i = 0; i < 2 * SHAPES; i++) {
            const enum shape shape = (enum shape)(i / 2);
            const size_t count = shape == WITNESS ? 2100 : 1 + random_below(&random, 60);
            struct problem problem = problem_of(subjects[s], i % 2, shape, count, &random);
            solve_in_stretches(&problem, &random);
            problem_free(&problem);
        }
    }
}

/* s P + t Q for all points P and Q of a toy, with scalars that run through all residues. */
static void every_pair_of_toy_points(void **state) {
    (void)state;
    for (unsigned toy = 0; toy < TOY_COUNT; toy++) {
        const struct subject subject = subject_at(ORACLE_CURVES + toy);
        struct oracle_point points[TOY_MOST_POINTS];
        const size_t count = toy_points((enum toy)toy, points);
        for (size_t i = 0; i < 2 * count * count; i++) {
            const struct oracle_point pair[2] = {points[i / count % count], points[i % count]};
            uint64_t bases[2 * MAX_POINT_WORDS];
            uint8_t scalars[2 * SCALAR_BYTES] = {[0] = (uint8_t)(i % 61)};
            scalars[SCALAR_BYTES] = i < count * count ? scalars[0] : (uint8_t)(i % 59);
            host_point(subject, pair[0], bases);
            host_point(subject, pair[1], bases + group_host_point_bytes(subject.group) / 8);
            const struct problem problem = {subject, false,
                                            2,       (uint8_t *)bases,
                                            scalars, oracle_msm(subject.oracle, pair, scalars, 2)};
            solve(&problem, NULL, 0);
        }
    }
}

int main(int argc, char **argv) {
    for (unsigned s = 0; s < SUBJECTS; s++) {
        bool wanted = argc == 1;
        for (int i = 1; i < argc; i++) wanted |= strcmp(argv[i], subject_at(s).group->name) == 0;
        if (wanted) subjects[subject_count++] = subject_at(s);
    }
    if (subject_count < (size_t)argc - 1 || pool_create(THREADS, &threads, NULL) != WMSM_OK)
        return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shape_of_scalars),
        cmocka_unit_test(every_width),
        cmocka_unit_test(sizes_around_every_boundary),
        cmocka_unit_test(crowded_buckets),
        cmocka_unit_test(stretches_add_up),
        cmocka_unit_test(every_pair_of_toy_points),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    pool_destroy(threads);
    return failures;
}
