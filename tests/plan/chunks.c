/* However a batch is cut into passes, chunks and pieces, each term meets each window once. */
#include "support/testing.h"

#include "curve/registry.h"
#include "msm/plan/planner.h"
#include "msm/plan/shapes.h"
#include "plan/native.h"
#include "support/random.h"

enum { MOST_MSMS = 6, MOST_TERMS = 3000 };

static void walk(const struct plan *plan, unsigned windows_met[MOST_MSMS][MOST_TERMS]) {
    struct piece pieces[MOST_MSMS];
    for (struct pass pass = {0}; plan_next_pass(plan, &pass);) {
        for (struct chunk chunk = {0}; plan_next_chunk(plan, &pass, &chunk, pieces);) {
            assert_true(chunk.scalar_count <= plan->max_chunk);
            uint32_t scalars = 0;
            for (const struct piece *piece = pieces; piece < pieces + chunk.piece_count; piece++) {
                assert_int_equal(piece->first_scalar, scalars);
                assert_true(piece->first_base + piece->count <= plan->segment_points);
                scalars += piece->count;
                unsigned *met = windows_met[piece_msm(plan, &pass, piece)] +
                                piece_first_term(plan, &pass, &chunk, piece);
                for (uint32_t i = 0; i < piece->count; i++) {
                    assert_int_equal(met[i], pass.first_window);
                    met[i] += pass.window_count;
                }
            }
            assert_int_equal(scalars, chunk.scalar_count);
        }
    }
}

static void each_term_meets_each_window_once(void **state) {
    (void)state;
    const struct group *group = group_find(WMSM_BN254);
    struct limbs limbs;
    wmsm_error error;
    assert_ok(group_limbs(group, WMSM_FIELD_SHADOW, &limbs, &error), &error);
    struct random random = random_seeded(1);
    for (int i = 0; i < 300; i++) {
        struct msm_terms msms[MOST_MSMS] = {0};
        struct plan_input input = {
            .variant = {group, WMSM_FIELD_SHADOW, WMSM_ACCUMULATOR_XYZZ, .threads = 64},
            .limbs = &limbs,
            .limits = wmsm_limits_portable(),
            .additions = 1e9,
            .msms = msms,
            .sample.density = i % 4 ? 1 : 0.01,
            .copies = i % 7 ? 1 : 3,
            .streamed_point_bytes = i % 7 == 1 ? 64 : 0,
            .lone_thread = i % 3 == 0,
            .staging_ms_a_mib = 0.1,
        };
        if (i % 5 == 1 && input.sample.density == 1)
            input.caps = (struct plan_caps){.bins = 8, .tile = 4};
        input.msm_count = 1 + (uint32_t)random_below(&random, MOST_MSMS);
        input.budget = (uint64_t)1 << (17 + random_below(&random, 8));
        input.limits.max_storage_binding_size = (uint64_t)1 << (15 + random_below(&random, 8));
        for (uint32_t m = 0; m < input.msm_count; m++) {
            msms[m].first_base = random_below(&random, 5000);
            msms[m].count = random_below(&random, 4) ? random_below(&random, MOST_TERMS) : 0;
        }
        struct plan plan;
        assert_ok(plan_make(&input, &plan, &error), &error);

        unsigned windows_met[MOST_MSMS][MOST_TERMS] = {0};
        walk(&plan, windows_met);
        for (uint32_t m = 0; m < MOST_MSMS; m++)
            for (uint32_t term = 0; term < MOST_TERMS; term++)
                assert_int_equal(windows_met[m][term],
                                 term < msms[m].count ? plan.windows.count : 0);
    }
}

/* The number of chunks of 2^20 terms in a browser, whose GPU and host have these speeds. */
static unsigned browser_chunks(double additions_per_ms, double staging_ms_a_mib) {
    const struct group *group = group_find(WMSM_BN254);
    struct limbs limbs;
    wmsm_error error;
    assert_ok(group_limbs(group, WMSM_FIELD_SHADOW, &limbs, &error), &error);
    const struct plan_input input = {
        .variant = {group, WMSM_FIELD_SHADOW, WMSM_ACCUMULATOR_XYZZ, .threads = 1 << 15},
        .limbs = &limbs,
        .limits = wmsm_limits_portable(),
        .budget = UINT64_MAX,
        .additions = SUBMISSION_MS * additions_per_ms,
        .msms = &(struct msm_terms){.count = 1 << 20},
        .msm_count = 1,
        .sample.density = 1,
        .in_subgroup = true,
        .copies = 1,
        .lone_thread = true,
        .staging_ms_a_mib = staging_ms_a_mib,
    };
    struct plan plan;
    assert_ok(plan_make(&input, &plan, &error), &error);
    struct pass pass = {0};
    struct piece piece;
    unsigned chunks = 0;
    assert_true(plan_next_pass(&plan, &pass));
    for (struct chunk chunk = {0}; plan_next_chunk(&plan, &pass, &chunk, &piece); chunks++)
        if (chunk.first) assert_true(chunk.scalar_count <= 1 << 17);
    assert_int_equal(plan.uploads, chunks);
    return chunks;
}

static void a_browser_ramps_by_the_speeds_of_its_gpu_and_host(void **state) {
    (void)state;
    assert_int_equal(browser_chunks(2e6, 0.32), 8);
    assert_int_equal(browser_chunks(3e5, 0.32), 5);
    assert_int_equal(browser_chunks(1e5, 0.32), 4);
    assert_int_equal(browser_chunks(2e6, 0.11), 8);
    assert_int_equal(browser_chunks(3e5, 0.11), 4);
}

static void a_long_sum_does_not_end_in_a_short_chunk(void **state) {
    (void)state;
    struct random random = random_seeded(2);
    for (int i = 0; i < 100; i++) {
        const struct msm_terms terms = {.count = (1 << 19) + random_below(&random, 15 << 20)};
        const struct plan plan = plan_of(native_input(H200, WMSM_BN254, &terms));
        struct pass pass = {0};
        struct chunk chunk = {0};
        struct piece piece;
        assert_true(plan_next_pass(&plan, &pass));
        while (plan_next_chunk(&plan, &pass, &chunk, &piece))
            assert_true(chunk.scalar_count <= plan.max_chunk);
        assert_true(chunk.scalar_count >= chunk.previous_count / 4);
    }
}

/* The accumulator of a short chunk would still have to fetch all of the next. */
static void no_chunk_before_the_last_is_cut_short_by_its_segment(void **state) {
    (void)state;
    struct random random = random_seeded(3);
    for (int i = 0; i < 100; i++) {
        const struct msm_terms terms = {.count = (4 << 20) + random_below(&random, 12 << 20)};
        struct plan_input input = native_input(H200, WMSM_BN254, &terms);
        input.limits.max_storage_binding_size = (128 + random_below(&random, 128)) << 20;
        const struct plan plan = plan_of(input);
        struct pass pass = {0};
        struct piece piece;
        uint64_t taken = 0;
        assert_true(plan_next_pass(&plan, &pass) && plan.segment_points < terms.count);
        for (struct chunk chunk = {0}; plan_next_chunk(&plan, &pass, &chunk, &piece);) {
            assert_true(chunk.first || chunk.scalar_count <= 4 * chunk.previous_count);
            taken += chunk.scalar_count;
        }
        assert_int_equal(taken, terms.count);
    }
}

static struct plan plan_with_threads_of(wmsm_adapter adapter) {
    struct plan plan = {.input.limits = wmsm_limits_portable()};
    wmsm_error error;
    assert_ok(variant_choose(group_find(WMSM_BN254), &adapter, &WMSM_INIT(wmsm_tuning),
                             &plan.input.variant, &error),
              &error);
    plan.threads = plan.input.variant.threads;
    return plan;
}

static void a_short_stream_takes_one_wave_of_threads(void **state) {
    (void)state;
    struct plan plan = plan_with_threads_of((wmsm_adapter){.vendor = "nvidia"});
    assert_int_equal(slicing_of(&plan, 1 << 20).threads, 132 * 256);
    assert_int_equal(slicing_of(&plan, 1 << 23).threads, plan.threads);
}

static void only_a_long_stream_on_a_known_gpu_gets_a_wave_of_short_slices(void **state) {
    (void)state;
    struct plan plan = plan_with_threads_of(H200);
    assert_int_equal(slicing_of(&plan, 1 << 20).slices, plan.threads);
    const struct slicing slicing = slicing_of(&plan, 1 << 24);
    assert_int_equal(slicing.long_slices, plan.threads);
    assert_int_equal(slicing.slices, plan.threads * 3 / 2);

    plan.threads = 1024; /* as a small budget leaves them */
    assert_int_equal(slicing_of(&plan, 1 << 24).slices, plan.threads);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_term_meets_each_window_once),
        cmocka_unit_test(a_browser_ramps_by_the_speeds_of_its_gpu_and_host),
        cmocka_unit_test(a_long_sum_does_not_end_in_a_short_chunk),
        cmocka_unit_test(no_chunk_before_the_last_is_cut_short_by_its_segment),
        cmocka_unit_test(a_short_stream_takes_one_wave_of_threads),
        cmocka_unit_test(only_a_long_stream_on_a_known_gpu_gets_a_wave_of_short_slices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
