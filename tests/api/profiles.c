/* Stored profiles. The adapters are made up, and no device is opened. */
#include "api/problem.h"

#include "device/device.h"
#include "runtime/records.h"

/* As release 0.1.0 wrote it; the figures are invented. Never edit this: every release must read it.
 */
static const char version_1[] =
    "wmsm-profile 1\n"
    "adapter vulkan/10de:2335/NVIDIA//NVIDIA H200\n"
    "driver 580.65.06\n"
    "tuned bn254 limits=adapter field=wide accumulator=stream g=0 s=32 window=13 log_n=16 us=1250\n"
    "tuned bn254 limits=default field=narrow accumulator=coop g=8 s=0 window=0 log_n=16 us=4100\n"
    "tuned ed-bls12-377 limits=adapter field=shadow accumulator=xyzz g=0 s=0 window=16 log_n=20 "
    "us=9800\n"
    "tuned a-later-curve limits=compat field=shadow accumulator=xyzz g=0 s=0 window=0 log_n=12 "
    "us=700\n"
    "adapter webgpu/0000:0000/qualcomm/adreno-8xx/\n"
    "driver\n"
    "tuned bn254 limits=adapter field=shadow accumulator=coop g=1 s=0 window=11 log_n=14 us=63000\n"
    "crc32 618462ee\n";

static const wmsm_adapter h200 = {.vendor_id = 0x10DE,
                                  .device_id = 0x2335,
                                  .int64 = 1,
                                  .vendor = "NVIDIA",
                                  .name = "NVIDIA H200",
                                  .driver = "580.65.06",
                                  .backend = "vulkan"};
static const wmsm_adapter adreno = {
    .vendor = "qualcomm", .architecture = "adreno-8xx", .backend = "webgpu"};

static wmsm_adapter present;

static void keep_platform(struct platform *platform) { (void)platform; }

wmsm_status platform_create(struct platform **platform, wmsm_error *error) {
    static struct platform made_up = {&present, 1, NULL, keep_platform};
    (void)error;
    *platform = &made_up;
    return WMSM_OK;
}

static wmsm_error error;

static wmsm_context *context_on(wmsm_adapter adapter, wmsm_options options) {
    present = adapter;
    present.limits = wmsm_limits_desktop();
    return context_with(options);
}

static wmsm_status import(wmsm_context *context, const char *text) {
    return wmsm_profile_import(context, text, strlen(text), &error);
}

static void assert_exports(wmsm_context *context, const char *expected) {
    char *text;
    assert_ok(wmsm_profile_export(context, &text, &error), &error);
    assert_string_equal(text, expected);
    wmsm_text_destroy(text);
}

static wmsm_tuning choice_after_import(wmsm_adapter adapter, wmsm_options options, wmsm_curve curve,
                                       bool tuned) {
    wmsm_context *context = context_on(adapter, options);
    assert_ok(import(context, version_1), &error);
    wmsm_tuning choice = WMSM_INIT(wmsm_tuning);
    const char *reason;
    assert_ok(wmsm_adapter_choice(context, 0, curve, &choice, &reason, &error), &error);
    assert_true(tuned == (strstr(reason, "tuned on this") != NULL));
    wmsm_context_destroy(context);
    return choice;
}

static void version_1_decides_the_choice(void **state) {
    (void)state;
    const wmsm_options plain = {0}, restricted = {.limits = WMSM_LIMITS_DEFAULT};
    wmsm_tuning choice = choice_after_import(h200, plain, WMSM_BN254, true);
    assert_true(choice.accumulator == WMSM_ACCUMULATOR_STREAM && choice.stream_s == 32);
    assert_true(choice.field == WMSM_FIELD_WIDE && choice.window == 0);
    choice = choice_after_import(h200, restricted, WMSM_BN254, true);
    assert_true(choice.field == WMSM_FIELD_NARROW && choice.coop_g == 8);
    choice = choice_after_import(h200, plain, WMSM_ED_BLS12_377, true);
    assert_int_equal(choice.field, WMSM_FIELD_SHADOW);
    assert_int_equal(choice_after_import(adreno, plain, WMSM_BN254, true).coop_g, 1);
    choice_after_import(h200, plain, WMSM_PALLAS, false);
}

static void the_caller_overrides_a_profile(void **state) {
    (void)state;
    const wmsm_tuning asked = {.size = sizeof asked, .coop_g = 4};
    const wmsm_tuning choice =
        choice_after_import(h200, (wmsm_options){.tuning = &asked}, WMSM_BN254, false);
    assert_true(choice.accumulator == WMSM_ACCUMULATOR_COOP && choice.coop_g == 4);
    assert_int_equal(choice.stream_s, 0);
}

static void a_record_that_the_adapter_cannot_run_is_passed_over(void **state) {
    (void)state;
    wmsm_adapter without_int64 = h200;
    without_int64.int64 = 0;
    assert_int_not_equal(
        choice_after_import(without_int64, (wmsm_options){0}, WMSM_BN254, false).field,
        WMSM_FIELD_WIDE);
}

static void nothing_is_lost_on_the_way_through(void **state) {
    (void)state;
    wmsm_context *context = context_on(h200, (wmsm_options){0});
    for (int twice = 0; twice < 2; twice++) assert_ok(import(context, version_1), &error);
    assert_exports(context, version_1);
    wmsm_context_destroy(context);
}

static void an_editor_may_have_saved_it(void **state) {
    (void)state;
    char saved[2 * sizeof version_1] = "\xEF\xBB\xBF";
    size_t length = strlen(saved);
    for (const char *at = version_1; at[1]; at++) { /* the last line loses its end */
        if (*at == '\n') length += (size_t)sprintf(saved + length, " \r\n\r");
        saved[length++] = *at;
    }
    wmsm_context *context = context_on(h200, (wmsm_options){0});
    assert_ok(import(context, saved), &error);
    assert_exports(context, version_1);
    wmsm_context_destroy(context);
}

static void assert_refused(wmsm_context *context, const char *text, size_t length) {
    char *before, *exact = allocate(length + !length, 1); /* so that a sanitizer sees an overrun */
    memcpy(exact, text, length);
    assert_ok(wmsm_profile_export(context, &before, &error), &error);
    assert_int_equal(wmsm_profile_import(context, exact, length, &error), WMSM_ERROR_PROFILE);
    assert_exports(context, before);
    wmsm_text_destroy(before);
    free(exact);
}

static void every_cut_and_every_flipped_bit_is_refused(void **state) {
    (void)state;
    wmsm_context *context = context_on(h200, (wmsm_options){0});
    char text[sizeof version_1];
    const size_t length = sizeof text - 1;
    for (size_t at = 0; at + 1 < length; at++) {
        assert_refused(context, version_1, at);
        for (int bit = 0; bit < 8; bit++) {
            memcpy(text, version_1, sizeof text);
            text[at] = (char)(text[at] ^ 1 << bit);
            assert_refused(context, text, length);
        }
    }
    wmsm_context_destroy(context);
}

static void a_stale_or_newer_profile_says_so(void **state) {
    (void)state;
    wmsm_adapter changed = h200;
    strcpy(changed.driver, "590.1");
    wmsm_context *context = context_on(changed, (wmsm_options){0});
    assert_refused(context, version_1, strlen(version_1));
    assert_int_equal(import(context, version_1), WMSM_ERROR_PROFILE);
    assert_mentions(error.message, "'580.65.06', which is now '590.1'");
    present.device_id++;
    assert_int_equal(import(context, version_1), WMSM_ERROR_PROFILE);
    assert_mentions(error.message, "not here");
    assert_int_equal(import(context, "wmsm-profile 2\n"), WMSM_ERROR_PROFILE);
    assert_mentions(error.message, "format 2");

    assert_int_equal(wmsm_profile_merge(context, version_1, 100, &error), WMSM_ERROR_PROFILE);
    assert_ok(wmsm_profile_merge(context, version_1, strlen(version_1), &error), &error);
    assert_exports(context, version_1);
    wmsm_context_destroy(context);
}

static wmsm_status import_record(wmsm_adapter adapter, uint32_t coop_g) {
    struct record record = {.key = record_key_of(&adapter, "bn254", WMSM_LIMITS_ADAPTER),
                            .tuning = {.accumulator = WMSM_ACCUMULATOR_COOP, .coop_g = coop_g},
                            .microseconds = 1};
    char *text;
    assert_ok(records_print(&(struct records){&record, 1, 1}, &text, &error), &error);
    wmsm_context *context = context_on(adapter, (wmsm_options){0});
    const wmsm_status status = import(context, text);
    wmsm_context_destroy(context);
    free(text);
    return status;
}

static void a_profile_cannot_choose_the_whole_workgroup_as_g(void **state) {
    (void)state;
    assert_ok(import_record(h200, WMSM_MAX_COOP_G / 2), &error);
    assert_int_equal(import_record(h200, WMSM_MAX_COOP_G), WMSM_ERROR_PROFILE);
}

static void an_adapter_may_spell_itself_any_way(void **state) {
    (void)state;
    assert_ok(import_record((wmsm_adapter){0}, 1), &error);
    assert_ok(
        import_record((wmsm_adapter){.name = "GPU\xC2\xAE\ncrc32 0 ", .driver = "  1\r\n "}, 1),
        &error);
    wmsm_adapter longest = {0};
    memset(longest.vendor, 'v', sizeof longest.vendor - 1);
    memset(longest.architecture, 'a', sizeof longest.architecture - 1);
    memset(longest.name, 'n', sizeof longest.name - 1);
    memset(longest.driver, 'd', sizeof longest.driver - 1);
    assert_ok(import_record(longest, 1), &error);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_1_decides_the_choice),
        cmocka_unit_test(the_caller_overrides_a_profile),
        cmocka_unit_test(a_record_that_the_adapter_cannot_run_is_passed_over),
        cmocka_unit_test(nothing_is_lost_on_the_way_through),
        cmocka_unit_test(an_editor_may_have_saved_it),
        cmocka_unit_test(every_cut_and_every_flipped_bit_is_refused),
        cmocka_unit_test(a_stale_or_newer_profile_says_so),
        cmocka_unit_test(a_profile_cannot_choose_the_whole_workgroup_as_g),
        cmocka_unit_test(an_adapter_may_spell_itself_any_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
