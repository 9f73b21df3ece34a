/* bench, generate and demo, on the CPU. */
#include "run.h"

#include <glob.h>
#include <math.h>
#include <string.h>
#include <time.h>

#define BENCH "bench --device cpu"

static void a_row_for_each_curve_size_and_shape(void **state) {
    (void)state;
    static const char *const shapes[] = {"uniform", "bits", "small", "equal", "witness"};
    const json_t *result = json_of(run(BENCH " --curve pallas,ed-bls12-377 --log-n 0,4-5 --scalars "
                                             "all --batch 2 --runs 7 --warm-up 1 --json"));
    assert_true(json_is_null(json_object_get(result, "adapter")));
    assert_int_equal(json_array_size(array_of(result, "rows", 0)), 2 * 3 * 5);
    size_t index;
    const json_t *row;
    json_array_foreach(array_of(result, "rows", 0), index, row) {
        assert_string_equal(text_of(row, "curve"), index < 15 ? "pallas" : "ed-bls12-377");
        assert_int_equal((int)number_of(row, "log_n"), ((int[]){0, 4, 5})[index / 5 % 3]);
        assert_string_equal(text_of(row, "scalars"), shapes[index % 5]);
        assert_true(flag_of(row, "verified"));
        assert_true(number_of(row, "first_ms") > 0);

        int below = 0, above = 0;
        const json_t *runs = array_of(row, "runs_ms", 7);
        for (size_t i = 0; i < 7; i++) {
            const double ms = json_number_value(json_array_get(runs, i));
            assert_true(ms >= number_of(row, "min_ms"));
            below += ms < number_of(row, "median_ms");
            above += ms > number_of(row, "median_ms");
        }
        assert_true(below <= 3 && above <= 3);
    }
}

static void variants_are_compared_with_the_first(void **state) {
    (void)state;
#define VARIANTS BENCH " --log-n 4,6 --variant window=3 --variant window=5,threads=1"
    const json_t *rows = array_of(json_of(run(VARIANTS " --json")), "rows", 4);
    const json_t *first = json_array_get(rows, 2), *second = json_array_get(rows, 3);
    assert_string_equal(text_of(second, "variant"), "window=5,threads=1");
    assert_int_equal((int)number_of(first, "window"), 3);
    assert_int_equal((int)number_of(second, "window"), 5);
    assert_int_equal(json_array_size(array_of(second, "runs_ms", 8)), 8);
    const double ratio = number_of(first, "min_ms") / number_of(second, "min_ms");
    assert_true(fabs(number_of(second, "speedup") / ratio - 1) < 1e-4);
    assert_contains(run(VARIANTS).out, "Speed-up over window=3");
    assert_refused(run(BENCH " --variant windw=3"), "windw=3");
    assert_refused(run(BENCH " --variant window=99"), "--window|99");
}

static void the_first_run_stands_apart(void **state) {
    (void)state;
    const json_t *row =
        json_array_get(array_of(json_of(run(BENCH " --first-run --log-n 4 --json")), "rows", 1), 0);
    const double all = (number_of(row, "first_ms") + 5 * number_of(row, "mean_ms")) / 6;
    assert_int_equal(json_array_size(array_of(row, "runs_ms", 5)), 5);
    assert_true(fabs(number_of(row, "mean_with_first_ms") / all - 1) < 1e-4);
    assert_contains(run(BENCH " --first-run --log-n 4").out, "run 5 | average with 1st");
}

static void warming_up_takes_its_time_and_adds_no_runs(void **state) {
    (void)state;
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    const json_t *result = json_of(run(BENCH " --log-n 2 --runs 2 --warm-up 1000 --json"));
    clock_gettime(CLOCK_MONOTONIC, &end);
    assert_true((end.tv_sec - start.tv_sec) * 1000 + (end.tv_nsec - start.tv_nsec) / 1000000 >=
                1000);
    const json_t *row = json_array_get(array_of(result, "rows", 1), 0);
    assert_int_equal(json_array_size(array_of(row, "runs_ms", 2)), 2);
}

static void a_soak_samples_its_memory(void **state) {
    (void)state;
    const json_t *result = json_of(run(BENCH " --soak 40 --log-n 4 --json"));
    assert_int_equal((int)number_of(result, "jobs"), 40);
    assert_int_equal((int)number_of(result, "wrong"), 0);
    const json_t *last = json_array_get(array_of(result, "samples", 10), 9);
    assert_int_equal((int)number_of(last, "jobs"), 40);
    assert_true(number_of(last, "host_bytes") > 1e6);
}

static void a_stale_result_is_caught(void **state) {
    (void)state;
#ifdef WMSM_STALE_PROGRAM
    struct outcome outcome = run(WMSM_STALE_PROGRAM " " BENCH " --log-n 4 --json");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.out, "\"verified\": false");
    assert_contains(outcome.err, "WRONG");

    outcome = run(WMSM_STALE_PROGRAM " " BENCH " --curve bn254 --soak 9 --log-n 4");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "WRONG");

    outcome = run(WMSM_STALE_PROGRAM " demo --device cpu --log-n 4");
    assert_int_equal(outcome.status, 1);
    assert_null(strstr(outcome.out, "Verified"));
#else
    skip();
#endif
}

static void generated_files_have_the_printed_sum(void **state) {
    (void)state;
    enum { COUNT = 9 };
#define GENERATE "generate --curve bls12-377 --count 9 --points p.bin --scalars s.bin"
    const struct oracle *curve = oracle_of(WMSM_BLS12_377);
    const json_t *result = json_of(run(GENERATE " --json"));
    char *bytes = read_file("p.bin", NULL), *scalars = read_file("s.bin", NULL);
    struct oracle_point points[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        points[i] = oracle_read(curve, (uint8_t *)bytes + i * curve->point_bytes);
    const struct oracle_point sum = oracle_msm(curve, points, (uint8_t *)scalars, COUNT);
    assert_point(result, curve, sum);
    free(scalars);
    free(bytes);

    assert_refused(run(GENERATE), "p.bin: exists");
    assert_done(run(GENERATE " --force --points-format arkworks-memory-bool"));
    assert_point(json_of(run("compute --curve bls12-377 --points p.bin --scalars s.bin "
                             "--points-format arkworks-memory-bool --json")),
                 curve, sum);

    assert_fails(run("generate --count 1 --points new.bin --scalars no/s.bin"), 1, "no/s.bin");
    glob_t left;
    assert_int_equal(glob("new.bin*", 0, NULL, &left), GLOB_NOMATCH);
    globfree(&left);
}

/* Counts the scalars of `shape` that have 0, 1, 2 to 16, and more bits. */
static void count_widths(const char *shape, int counts[4]) {
    assert_done(run("generate --count 1000 --shape %s --points p --scalars s --force", shape));
    char *scalars = read_file("s", NULL);
    mpz_t value;
    mpz_init(value);
    memset(counts, 0, 4 * sizeof *counts);
    for (size_t i = 0; i < 1000; i++) {
        mpz_import(value, ORACLE_SCALAR_BYTES, -1, 1, 0, 0, scalars + i * ORACLE_SCALAR_BYTES);
        assert_true(mpz_cmp(value, oracle_of(WMSM_BN254)->r) < 0);
        const size_t bits = mpz_sizeinbase(value, 2);
        counts[(mpz_sgn(value) > 0) + (bits > 1) + (bits > 16)]++;
        const bool repeated =
            memcmp(scalars, scalars + i * ORACLE_SCALAR_BYTES, ORACLE_SCALAR_BYTES) == 0;
        if (i > 0 && bits > 16) assert_int_equal(repeated, strcmp(shape, "equal") == 0);
    }
    mpz_clear(value);
    free(scalars);
}

static void shapes_are_what_their_names_say(void **state) {
    (void)state;
    static const struct {
        const char *name;
        int counts[4];
    } shapes[] = {{"uniform", {0, 0, 0, 1000}},
                  {"bits", {500, 500, 0, 0}},
                  {"small", {0, 0, 1000, 0}},
                  {"equal", {0, 0, 0, 1000}},
                  {"witness", {400, 400, 150, 50}}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        int counts[4];
        count_widths(shapes[i].name, counts);
        for (size_t width = 0; width < 4; width++) {
            const int expected = shapes[i].counts[width];
            assert_true(abs(counts[width] - expected) <= 3 * sqrt(expected) + 1);
        }
    }
}

static void the_demo_says_where_it_ran(void **state) {
    (void)state;
    const struct outcome outcome = run("demo --device cpu --log-n 8");
    assert_done(outcome);
    assert_contains(outcome.out, "Ran on the CPU");
    assert_contains(outcome.out, "Verified");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_row_for_each_curve_size_and_shape),
        cmocka_unit_test(variants_are_compared_with_the_first),
        cmocka_unit_test(the_first_run_stands_apart),
        cmocka_unit_test(warming_up_takes_its_time_and_adds_no_runs),
        cmocka_unit_test(a_soak_samples_its_memory),
        cmocka_unit_test(a_stale_result_is_caught),
        cmocka_unit_test(generated_files_have_the_printed_sum),
        cmocka_unit_test(shapes_are_what_their_names_say),
        cmocka_unit_test(the_demo_says_where_it_ran),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
