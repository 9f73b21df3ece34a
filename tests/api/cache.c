/* The cache of bases. Usage: test_api_cache cpu|gpu */
#include "api/problem.h"

#include <pthread.h>
#include <stdlib.h>

#include <wmsm/cache.h>

#include "msm/bases.h"

/* A set is a window of COUNT points in the problem, known by its first. */
enum { COUNT = 100, POINT_BYTES = 64, SET_COST = COUNT * 2 * POINT_BYTES, ALL_POINTS = 20000 };

static struct problem problem;
static wmsm_device device;
static wmsm_context *context;

static wmsm_cache *cache_for(unsigned sets) {
    wmsm_cache *cache;
    assert_int_equal(wmsm_cache_create(context, (uint64_t)sets * SET_COST, &cache, NULL), WMSM_OK);
    return cache;
}

static wmsm_cache_info info_of(wmsm_cache *cache) {
    wmsm_cache_info info = WMSM_INIT(wmsm_cache_info);
    assert_int_equal(wmsm_cache_describe(cache, &info, NULL), WMSM_OK);
    assert_true(info.bytes <= info.max_bytes);
    return info;
}

static wmsm_points window(size_t first, size_t count) {
    wmsm_points points = problem_points(&problem);
    points.bytes = problem.points + first * POINT_BYTES;
    points.count = count;
    return points;
}

/* It asserts nothing, so that any thread may call it. */
static bool sum_is_right(wmsm_bases *bases, size_t first, size_t count) {
    struct call call;
    call_init(&call, &problem, bases, first, count);
    call.msm.offset = 0;
    const wmsm_status status = wmsm_compute(context, &call.request, &call.report, NULL);
    call.msm.offset = first;
    return status == WMSM_OK && call.report.device == device && call_is_right(&call);
}

static bool is_hit(wmsm_cache *cache, wmsm_points points) {
    const uint64_t hits = info_of(cache).hits;
    wmsm_bases *bases;
    assert_int_equal(wmsm_cache_load(cache, &points, &bases, NULL), WMSM_OK);
    wmsm_bases_destroy(bases);
    return info_of(cache).hits > hits;
}

static unsigned hits_in_cycle(wmsm_cache *cache, size_t first, unsigned sets) {
    unsigned hits = 0;
    for (size_t i = 0; i < sets; i++) hits += is_hit(cache, window(first + i, COUNT));
    return hits;
}

static void a_set_serves_its_content_and_prefixes_from_any_address(void **state) {
    (void)state;
    wmsm_cache *cache = cache_for(10);
    wmsm_points points = window(0, 200);
    uint8_t *copy = malloc((size_t)200 * POINT_BYTES);
    points.bytes = memcpy(copy, points.bytes, (size_t)200 * POINT_BYTES);
    assert_false(is_hit(cache, points));
    free(copy);

    for (size_t count = 64; count <= 200; count += 68) {
        wmsm_bases *bases;
        points = window(0, count);
        assert_int_equal(wmsm_cache_load(cache, &points, &bases, NULL), WMSM_OK);
        assert_int_equal(wmsm_bases_count(bases), 200);
        assert_true(sum_is_right(bases, 0, count));
        wmsm_bases_destroy(bases);
    }
    assert_false(is_hit(cache, window(0, 201)));
    const wmsm_cache_info info = info_of(cache);
    assert_int_equal(info.sets, 1); /* the longer set has taken the shorter one's place */
    assert_int_equal(info.bytes, 201 * 2 * POINT_BYTES);
    assert_int_equal(info.hits, 3);
    assert_int_equal(info.misses, 2);
    wmsm_cache_destroy(cache);
}

static void one_changed_point_anywhere_is_a_miss(void **state) {
    (void)state;
    wmsm_cache *cache = cache_for(0);
    const wmsm_points points = window(0, ALL_POINTS);
    assert_false(is_hit(cache, points));
    static const size_t places[] = {0, 16, 8191, 8192, 16384, ALL_POINTS - 17, ALL_POINTS - 1};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        uint8_t *point = problem.points + places[i] * POINT_BYTES, saved[POINT_BYTES];
        memcpy(saved, point, POINT_BYTES);
        memset(point, 0, POINT_BYTES);
        assert_false(is_hit(cache, points));
        memcpy(point, saved, POINT_BYTES);
        assert_true(is_hit(cache, points));
    }
    wmsm_cache_destroy(cache);
}

static void the_gaps_of_a_stride_do_not_count(void **state) {
    (void)state;
    enum { STRIDE = POINT_BYTES + 8 };
    wmsm_cache *cache = cache_for(10);
    uint8_t spaced[COUNT][STRIDE] = {0};
    for (size_t i = 0; i < COUNT; i++) memcpy(spaced[i], window(i, 1).bytes, POINT_BYTES);
    wmsm_points points = window(0, COUNT);
    points.bytes = spaced;
    points.encoding = &(wmsm_encoding){.size = sizeof(wmsm_encoding), .point_stride = STRIDE};
    assert_false(is_hit(cache, points));
    for (size_t i = 0; i < COUNT; i++) spaced[i][STRIDE - 1] = 1;
    assert_true(is_hit(cache, points));
    memset(spaced[COUNT / 2], 0, POINT_BYTES);
    assert_false(is_hit(cache, points));
    wmsm_cache_destroy(cache);
}

static void the_same_bytes_under_other_settings_are_another_set(void **state) {
    (void)state;
    static const uint8_t infinities[COUNT * POINT_BYTES];
    wmsm_cache *cache = cache_for(10);
    wmsm_points points = window(0, COUNT);
    points.bytes = infinities;
    assert_false(is_hit(cache, points));
    points.encoding = &(wmsm_encoding){.size = sizeof(wmsm_encoding), .scalar_bytes = 4};
    assert_true(is_hit(cache, points));

    points.encoding = &(wmsm_encoding){.size = sizeof(wmsm_encoding), .montgomery_bits = 256};
    assert_false(is_hit(cache, points));
    points.curve = WMSM_PALLAS;
    assert_false(is_hit(cache, points));
    points.check = WMSM_CHECK_SUBGROUP;
    assert_false(is_hit(cache, points));
    points.in_subgroup = 1;
    assert_false(is_hit(cache, points));
    points.precompute = 2;
    assert_false(is_hit(cache, points));
    points.tuning = &(wmsm_tuning){.size = sizeof(wmsm_tuning), .window = 5};
    assert_false(is_hit(cache, points));
    assert_true(is_hit(cache, points));
    wmsm_cache_destroy(cache);
}

static void all_that_fit_stay_when_a_cycle_is_too_large(void **state) {
    (void)state;
    static const struct {
        unsigned room, cycle, stay;
    } cases[] = {{1, 2, 1}, {4, 5, 4}, {5, 7, 5}, {2, 20, 2}, {20, 25, 20}, {1000, 70, 64}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        wmsm_cache *cache = cache_for(cases[i].room);
        assert_int_equal(hits_in_cycle(cache, 0, cases[i].cycle), 0);
        for (int round = 0; round < 10; round++)
            assert_int_equal(hits_in_cycle(cache, 0, cases[i].cycle), cases[i].stay);
        wmsm_cache_destroy(cache);
    }
}

static void sets_that_fall_out_of_use_give_way(void **state) {
    (void)state;
    wmsm_cache *cache = cache_for(5);
    hits_in_cycle(cache, 0, 5);
    for (int round = 0; round < 2; round++) assert_int_equal(hits_in_cycle(cache, 100, 5), 0);
    assert_int_equal(hits_in_cycle(cache, 100, 5), 5);

    /* Sets that never come again displace nothing, whether it is in use or not. */
    for (size_t once = 200; once < 260; once++) {
        assert_false(is_hit(cache, window(once, COUNT)));
        assert_true(is_hit(cache, window(100, COUNT)));
    }
    assert_int_equal(hits_in_cycle(cache, 100, 5), 5);
    wmsm_cache_destroy(cache);
}

static void a_set_displaces_the_least_recently_used_and_only_if_it_then_fits(void **state) {
    (void)state;
    wmsm_cache *cache = cache_for(3);
    const wmsm_points twice = window(500, (size_t)2 * COUNT);
    hits_in_cycle(cache, 0, 3);
    for (int round = 0; round < 3; round++) {
        assert_false(is_hit(cache, twice));
        assert_int_equal(hits_in_cycle(cache, 0, 2), 2);
    }
    assert_true(is_hit(cache, window(2, COUNT)));
    assert_true(is_hit(cache, window(1, COUNT)));

    for (int round = 0; round < 3; round++) assert_int_equal(is_hit(cache, twice), round == 2);
    assert_true(is_hit(cache, window(1, COUNT)));
    assert_int_equal(info_of(cache).sets, 2);
    wmsm_cache_destroy(cache);
}

static void tiny_and_oversized_sets_load_but_displace_nothing(void **state) {
    (void)state;
    wmsm_cache *cache = cache_for(1);
    assert_false(is_hit(cache, window(0, COUNT)));
    for (int round = 0; round < 10; round++) {
        assert_false(is_hit(cache, window(1, 0)));
        assert_false(is_hit(cache, window(1, 3)));
        assert_false(is_hit(cache, window(1, COUNT + 1)));
    }
    assert_true(is_hit(cache, window(0, COUNT)));
    wmsm_cache_destroy(cache);
}

static void a_failed_load_is_not_kept(void **state) {
    (void)state;
    wmsm_cache *cache = cache_for(10);
    const wmsm_points points = window(0, COUNT);
    wmsm_bases *bases;
    wmsm_error error;
    problem.points[(size_t)7 * POINT_BYTES] ^= 1;
    for (int round = 0; round < 2; round++) {
        assert_int_equal(wmsm_cache_load(cache, &points, &bases, &error), WMSM_ERROR_POINT);
        assert_int_equal(error.index, 7);
        assert_null(bases);
    }
    problem.points[(size_t)7 * POINT_BYTES] ^= 1;
    assert_int_equal(info_of(cache).sets, 0);

    assert_int_equal(wmsm_cache_load(NULL, &points, &bases, &error), WMSM_ERROR_ARGUMENT);
    assert_int_equal(wmsm_cache_load(cache, NULL, &bases, &error), WMSM_ERROR_ARGUMENT);
    assert_mentions(error.message, "wmsm_points");
    wmsm_cache_destroy(cache);
}

static void bases_outlive_their_cache(void **state) {
    (void)state;
    wmsm_cache *cache = cache_for(10);
    const wmsm_points points = window(5, COUNT);
    wmsm_bases *bases[2];
    for (size_t i = 0; i < 2; i++) {
        wmsm_job *job;
        assert_int_equal(wmsm_cache_load_start(cache, &points, &bases[i], &job, NULL), WMSM_OK);
        assert_int_equal(finish(job, NULL, NULL), WMSM_OK);
    }
    assert_ptr_equal(bases[0], bases[1]);
    /* Or a lost GPU would leave the cache serving bases that are gone. */
    assert_non_null(bases[0]->set.host_points);
    wmsm_cache_clear(cache);
    assert_int_equal(info_of(cache).bytes, 0);
    wmsm_cache_destroy(cache);
    wmsm_bases_destroy(bases[0]);
    assert_true(sum_is_right(bases[1], 5, COUNT));
    wmsm_bases_destroy(bases[1]);
}

/* Returns NULL if all went well. Each load is preceded by one that is cancelled. */
static void *use_sets(void *cache) {
    for (size_t i = 0; i < 24; i++) {
        const size_t first = i % 4, count = COUNT - i % 3;
        const wmsm_points points = window(first, count);
        wmsm_bases *bases;
        wmsm_job *job;
        if (wmsm_cache_load_start(cache, &points, &bases, &job, NULL) != WMSM_OK) return cache;
        wmsm_job_destroy(job);
        wmsm_bases_destroy(bases);

        if (wmsm_cache_load(cache, &points, &bases, NULL) != WMSM_OK) return cache;
        if (i == 10) wmsm_cache_clear(cache);
        const bool right = sum_is_right(bases, first, count);
        wmsm_bases_destroy(bases);
        if (!right) return cache;
    }
    return NULL;
}

static void threads_share_a_cache(void **state) {
    (void)state;
    wmsm_cache *cache = cache_for(3);
    pthread_t threads[4];
    for (size_t i = 0; i < 4; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, use_sets, cache), 0);
    for (size_t i = 0; i < 4; i++) {
        void *failure;
        pthread_join(threads[i], &failure);
        assert_null(failure);
    }
    const wmsm_cache_info info = info_of(cache);
    assert_int_equal(info.hits + info.misses, 4 * 24 * 2);
    assert_true(info.hits > 0);
    wmsm_cache_destroy(cache);
}

int main(int argc, char **argv) {
    device = argc > 1 && strcmp(argv[1], "gpu") == 0 ? WMSM_DEVICE_GPU : WMSM_DEVICE_CPU;
    context = context_with((wmsm_options){.device = device, .threads = 3});
    problem = problem_create(WMSM_BN254, ALL_POINTS);
    const struct CMUnitTest on_either[] = {
        cmocka_unit_test(a_set_serves_its_content_and_prefixes_from_any_address),
        cmocka_unit_test(a_failed_load_is_not_kept),
        cmocka_unit_test(bases_outlive_their_cache),
    };
    const struct CMUnitTest on_the_cpu[] = {
        cmocka_unit_test(one_changed_point_anywhere_is_a_miss),
        cmocka_unit_test(the_gaps_of_a_stride_do_not_count),
        cmocka_unit_test(the_same_bytes_under_other_settings_are_another_set),
        cmocka_unit_test(all_that_fit_stay_when_a_cycle_is_too_large),
        cmocka_unit_test(sets_that_fall_out_of_use_give_way),
        cmocka_unit_test(a_set_displaces_the_least_recently_used_and_only_if_it_then_fits),
        cmocka_unit_test(tiny_and_oversized_sets_load_but_displace_nothing),
        cmocka_unit_test(threads_share_a_cache),
    };
    int failures = cmocka_run_group_tests(on_either, NULL, NULL);
    if (device == WMSM_DEVICE_CPU) failures += cmocka_run_group_tests(on_the_cpu, NULL, NULL);
    problem_destroy(&problem);
    wmsm_context_destroy(context);
    return failures;
}
