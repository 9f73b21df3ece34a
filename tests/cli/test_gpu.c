/* The commands that need an adapter. They keep to one group, so that little has to compile. */
#include "sample.h"

#include <string.h>
#include <unistd.h>

#define COMPUTE "compute --curve bn254 " SAMPLE_FILES " --json"
#define VARIANT " --accumulator xyzz --field shadow"

static json_t *first_adapter(void) {
    return json_array_get(array_of(json_of(run("devices --json")), "adapters", 1), 0);
}

static void compute_runs_what_was_asked(void **state) {
    (void)state;
    const struct sample *sample = sample_create(WMSM_BN254);
    const json_t *result = json_of(run(COMPUTE " --device gpu:0 --window 7" VARIANT));
    assert_point(result, sample->curve, sample->sum);
    assert_string_equal(text_of(result, "device"), "gpu");
    assert_string_equal(text_of(result, "accumulator"), "xyzz");
    assert_string_equal(text_of(result, "field"), "shadow");
    assert_int_equal((int)number_of(result, "window"), 7);
    char *adapter = strdup(text_of(result, "adapter"));
    assert_string_equal(adapter, text_of(first_adapter(), "name"));
    free(adapter);

    assert_point(json_of(run(COMPUTE " --device gpu:0,0 --limits default --max-memory 8M" VARIANT)),
                 sample->curve, sample->sum);
    assert_refused(run(COMPUTE " --device gpu:200"), "adapter|200");
    sample_plant(sample, 12, (uint8_t[64]){1, [32] = 3});
    assert_refused(run(COMPUTE " --device gpu --offset 2 --count 15" VARIANT),
                   "p.bin: point 12: |not on the curve");
}

static void devices_gives_limits_and_a_reasoned_choice(void **state) {
    (void)state;
    const json_t *adapter = first_adapter(), *choice = json_object_get(adapter, "choice");
    assert_true(number_of(json_object_get(adapter, "limits"), "max_buffer_size") >= 256 << 20);
    assert_true(json_is_boolean(json_object_get(json_object_get(adapter, "features"), "int64")));
    assert_true(*text_of(choice, "accumulator") && *text_of(choice, "reason"));
    assert_contains(run("devices").out, text_of(choice, "reason"));
    const bool software = flag_of(adapter, "software");
    if (software) assert_contains(run("demo --log-n 4").out, "Ran on the CPU");
    array_of(json_of(run("plan --log-n 16 --json")), "dispatches", 5);
}

static void bench_compares_variants_by_stage(void **state) {
    (void)state;
    const json_t *result = json_of(run("bench --log-n 6 --runs 2 --stages --field shadow --variant "
                                       "accumulator=stream --variant accumulator=xyzz --json"));
    assert_true(*text_of(result, "adapter") && *text_of(result, "backend"));
    for (size_t i = 0; i < 2; i++) {
        const json_t *row = json_array_get(array_of(result, "rows", 2), i);
        assert_string_equal(text_of(row, "accumulator"), i ? "xyzz" : "stream");
        assert_true(flag_of(row, "verified") && number_of(row, "gpu_bytes") > 0);
        assert_true(number_of(json_object_get(row, "stages_ms"), "accumulate") > 0);
    }

    result = json_of(run("bench --soak 10 --curve bn254 --log-n 6 --json" VARIANT));
    assert_true(number_of(result, "gpu_jobs") > 0);
    assert_int_equal((int)number_of(result, "wrong"), 0);
}

static void the_ab_table_has_every_accumulator(void **state) {
    (void)state;
    const struct outcome outcome = run("bench --ab --log-n 6 --runs 1");
    assert_done(outcome);
    assert_contains(outcome.out, "Speed-up over stream");
    assert_contains(outcome.out, "coop G=64");
}

static void selftest_lists_each_variant(void **state) {
    (void)state;
    const json_t *result = json_of(run("selftest --json%s", test_full() ? "" : VARIANT));
    assert_true(flag_of(result, "passed"));
    assert_true(
        flag_of(json_array_get(array_of(result, "variants", test_full() ? 10 : 1), 0), "passed"));
    if (test_full())
        assert_true(flag_of(json_array_get(array_of(result, "transforms", 2), 0), "passed"));
}

static char *reason_for_choice(void) {
    return strdup(text_of(json_object_get(first_adapter(), "choice"), "reason"));
}

static void a_profile_is_saved_preferred_and_survived(void **state) {
    (void)state;
#define TUNE "tune --log-n 6 --budget 1 --json" VARIANT
    char *untuned = reason_for_choice();
    assert_contains(text_of(json_of(run(TUNE)), "profile"), "/wmsm/profile");
    char *tuned = reason_for_choice();
    assert_string_not_equal(tuned, untuned);
    assert_contains(run("devices --profile none").out, untuned);
    assert_string_equal(text_of(json_of(run("plan --log-n 6 --json")), "accumulator"), "xyzz");

    size_t size;
    char *profile = read_file("wmsm/profile", &size);
    write_file("wmsm/profile", profile, size / 2);
    const struct sample *sample = sample_create(WMSM_BN254);
    const struct outcome outcome = run(COMPUTE);
    assert_contains(outcome.err, "warning: ignoring the tuning profile");
    assert_point(json_of(outcome), sample->curve, sample->sum);

    assert_done(run(TUNE));
    assert_int_equal(access("wmsm/profile.old", F_OK), 0);
    assert_null(strstr(run("devices").err, "warning"));
    free(profile);
    free(tuned);
    free(untuned);
}

static void a_proof_blames_no_file_for_the_engine(void **state) {
    (void)state;
    assert_done(run("generate --count 8 --key k.zkey --witness w.wtns"));
    assert_refused(run("prove k.zkey w.wtns proof public --device gpu:200"),
                   "wmsm: there is no adapter 200");
    assert_refused(run("bench --key k.zkey --witness w.wtns --device gpu:200"),
                   "wmsm: there is no adapter 200");
}

static void tuning_keeps_the_records_of_other_machines(void **state) {
    (void)state;
    write_text("shared", "wmsm-profile 1\n"
                         "adapter vulkan/10de:2335/NVIDIA//NVIDIA H200\n"
                         "driver 580.65.06\n"
                         "tuned bn254 limits=adapter field=wide accumulator=xyzz g=0 s=0 window=13 "
                         "log_n=16 us=1000\n"
                         "crc32 73a8f4ae\n");
    assert_done(run(TUNE " --profile shared"));
    size_t size;
    char *profile = read_file("shared", &size);
    assert_contains(profile, "driver 580.65.06\ntuned bn254");
    assert_null(strstr(run("devices --profile shared").err, "warning"));
    free(profile);
}

/* With an argument, the test that compiles nine accumulators. */
int main(int argc, char **argv) {
    (void)argv;
    const struct CMUnitTest table[] = {cmocka_unit_test(the_ab_table_has_every_accumulator)};
    if (argc > 1) return cmocka_run_group_tests(table, enter_scratch, leave_scratch);

    const struct CMUnitTest tests[] = {
        cmocka_unit_test(compute_runs_what_was_asked),
        cmocka_unit_test(devices_gives_limits_and_a_reasoned_choice),
        cmocka_unit_test(bench_compares_variants_by_stage),
        cmocka_unit_test(selftest_lists_each_variant),
        cmocka_unit_test(a_profile_is_saved_preferred_and_survived),
        cmocka_unit_test(tuning_keeps_the_records_of_other_machines),
        cmocka_unit_test(a_proof_blames_no_file_for_the_engine),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
