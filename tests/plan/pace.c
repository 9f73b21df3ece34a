/* The size of a submission, and what is precomputed, follow the speed that jobs have shown. */
#include "support/testing.h"

#include "curve/registry.h"
#include "groth16/gpu/multiples.h"

/* The time of a full submission on an NVIDIA GPU of this speed, after some jobs of 2^22 terms. */
static double submission_ms_at(double additions_per_ms) {
    struct device device = {.adapter = {.vendor_id = 0x10DE}};
    struct gpu *gpu;
    wmsm_error error;
    assert_ok(gpu_create(&device, NULL, 0, &gpu, &error), &error);
    const double additions = 15 << 22;
    for (int job = 0; job < 4; job++) gpu_observe(gpu, additions, additions / additions_per_ms);

    const double settled = gpu_submission_additions(gpu);
    gpu_observe(gpu, 100, 5000); /* a tiny job that was held up */
    assert_true(gpu_submission_additions(gpu) == settled);
    gpu_destroy(gpu);
    return settled / additions_per_ms;
}

static void submissions_come_to_last_about_as_long_on_slow_and_fast_gpus(void **state) {
    (void)state;
    const double speeds[] = {1e4, 5e4, 4e5, 1.5e6};
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        const double ms = submission_ms_at(speeds[i]);
        assert_true(ms >= SUBMISSION_MS / 2.0 && ms <= SUBMISSION_MS * 2);
    }
}

static void the_first_submission_suits_a_small_card(void **state) {
    (void)state;
    struct device device = {.adapter = {.vendor_id = 0x10DE}};
    struct gpu *gpu;
    wmsm_error error;
    assert_ok(gpu_create(&device, NULL, 0, &gpu, &error), &error);
    assert_true(gpu_submission_additions(gpu) / 4e4 <= SUBMISSION_MS);
    gpu_observe(gpu, 16 << 20, 8); /* one job on a large one */
    assert_true(gpu_submission_additions(gpu) / 2e6 >= SUBMISSION_MS / 2.0);
    gpu_destroy(gpu);
}

static void the_speed_of_the_host_is_learnt_at_once_and_outlasts_a_stall(void **state) {
    (void)state;
    struct device device = {.adapter = {.vendor_id = 0x10DE}};
    struct gpu *gpu;
    wmsm_error error;
    assert_ok(gpu_create(&device, NULL, 0, &gpu, &error), &error);
    const double cautious = gpu->staging_ms_a_mib;
    gpu_observe_staging(gpu, 1 << 20, 0.01); /* too short to tell */
    assert_true(gpu->staging_ms_a_mib == cautious);

    gpu_observe_staging(gpu, 32 << 20, 3.2);
    const double settled = gpu->staging_ms_a_mib;
    assert_true(settled >= 0.1 && settled < 0.15);
    gpu_observe_staging(gpu, 32 << 20, 4.5);
    assert_true(gpu->staging_ms_a_mib == settled);
    gpu_observe_staging(gpu, 32 << 20, 500);
    assert_true(gpu->staging_ms_a_mib > settled && gpu->staging_ms_a_mib < 2 * settled);
    gpu_destroy(gpu);
}

static void a_key_gets_the_multiples_that_time_and_memory_allow(void **state) {
    (void)state;
    struct device device = {.adapter = {.vendor_id = 0x10DE}};
    struct gpu *gpu;
    wmsm_error error;
    assert_ok(gpu_create(&device, NULL, 0, &gpu, &error), &error);
    const struct proving_key key = {.g1 = group_find(WMSM_BN254), /* 24 MiB of points */
                                    .g2 = group_find(WMSM_BN254_G2),
                                    .signal_count = 1 << 16,
                                    .domain = 1 << 16};
    assert_int_equal(key_copies_that_pay(&key, gpu, 100), 1);
    gpu_observe(gpu, 2e7, 10);
    assert_int_equal(key_copies_that_pay(&key, gpu, 100), 16);
    assert_int_equal(key_copies_that_pay(&key, gpu, 7), 1);

    gpu->memory.budget = 256 << 20;
    assert_int_equal(key_copies_that_pay(&key, gpu, 100), 4);
    gpu->memory.budget = UINT64_MAX;
    gpu->memory.used_bytes = 1000 << 20; /* by other keys */
    assert_int_equal(key_copies_that_pay(&key, gpu, 100), 1);
    gpu->memory.used_bytes = 0;
    gpu_destroy(gpu);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(submissions_come_to_last_about_as_long_on_slow_and_fast_gpus),
        cmocka_unit_test(the_first_submission_suits_a_small_card),
        cmocka_unit_test(the_speed_of_the_host_is_learnt_at_once_and_outlasts_a_stall),
        cmocka_unit_test(a_key_gets_the_multiples_that_time_and_memory_allow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
