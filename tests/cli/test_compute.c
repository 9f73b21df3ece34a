/* `wmsm compute` on raw files: its output, its ranges, and what it refuses. */
#include "sample.h"

#include "support/oracle_encoding.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define COMPUTE "compute --curve bn254 " SAMPLE_FILES

static void every_curve_gives_the_oracles_sum(void **state) {
    (void)state;
    for (wmsm_curve id = 1; id <= (wmsm_curve)ORACLE_CURVES; id++) {
        const struct sample *sample = sample_create(id);
        const char *name = sample->curve->name;
        const json_t *result = json_of(run("compute --curve %s " SAMPLE_FILES " --json", name));
        assert_point(result, sample->curve, sample->sum);
        assert_string_equal(text_of(result, "curve"), name);
        assert_int_equal((int)number_of(result, "n"), SAMPLE_TERMS);
        assert_string_equal(text_of(result, "device"), "cpu");
        assert_true(number_of(result, "ms") > 0);
        assert_true(json_is_null(json_object_get(result, "adapter")));
        assert_true(json_is_null(json_object_get(result, "accumulator")));
        assert_true(json_is_null(json_object_get(result, "field")));

        result = json_of(run("compute --curve %s " SAMPLE_FILES " --count 0 --json", name));
        assert_point(result, sample->curve, sample->curve->identity);
    }
}

static void plain_output_has_the_same_point(void **state) {
    (void)state;
    sample_create(WMSM_BN254);
    const json_t *result = json_of(run(COMPUTE " --json"));
    const struct outcome plain = run(COMPUTE);
    assert_contains(plain.out, text_of(result, "x"));
    assert_contains(plain.out, text_of(result, "y"));
    assert_string_equal(plain.err, "");
    assert_contains(run(COMPUTE " --count 0").out, "infinity");
}

static void offsets_and_count_pick_the_terms(void **state) {
    (void)state;
    const struct sample *sample = sample_create(WMSM_BN254);
    assert_point(json_of(run(COMPUTE " --offset 3 --scalars-offset 5 --count 4 --json")),
                 sample->curve, sample_sum(sample, 3, 5, 4));
    assert_point(json_of(run(COMPUTE " --offset 18 --scalars-offset 18 --json")), sample->curve,
                 sample_sum(sample, 18, 18, 2));
    assert_point(json_of(run(COMPUTE " --offset 20 --scalars-offset 20 --json")), sample->curve,
                 sample->curve->identity);

    assert_refused(run(COMPUTE " --offset 1"), "unequal|p.bin has 19 points|s.bin has 20 scalars");
    assert_refused(run(COMPUTE " --offset 21"), "--offset 21 is past the end|p.bin has 20");
    assert_refused(run(COMPUTE " --scalars-offset 21 --count 0"), "--scalars-offset 21|s.bin");
    assert_refused(run(COMPUTE " --scalars-offset 1 --count 20"), "--count 20|s.bin has 19");
    assert_refused(run(COMPUTE " --offset 2 --count 18446744073709551615"), "past the end|p.bin");
    assert_refused(run(COMPUTE " --offset 18446744073709551615 --count 2"), "past the end|p.bin");
}

static void empty_files_sum_to_the_identity(void **state) {
    (void)state;
    write_text("p.bin", "");
    write_text("s.bin", "");
    assert_true(flag_of(json_of(run(COMPUTE " --json")), "infinity"));
}

static void a_scalar_means_its_multiple_outside_the_subgroup_too(void **state) {
    (void)state;
    const struct oracle *curve = oracle_of(WMSM_BLS12_381);
    struct random random = random_seeded(1);
    const struct oracle_point outsider = oracle_random_outsider(curve, &random);
    uint8_t point[WMSM_MAX_POINT_BYTES], scalar[ORACLE_SCALAR_BYTES];
    oracle_write(curve, &outsider, 1, point);
    memset(scalar, 0xff, sizeof scalar);
    write_file("p.bin", point, curve->point_bytes);
    write_file("s.bin", scalar, sizeof scalar);
    assert_point(json_of(run("compute --curve bls12-381 " SAMPLE_FILES " --json")), curve,
                 oracle_msm(curve, &outsider, scalar, 1));
    assert_refused(run("compute --curve bls12-381 " SAMPLE_FILES " --check subgroup"),
                   "p.bin: point 0|subgroup");
}

static void a_bad_point_is_named_by_its_index_in_the_file(void **state) {
    (void)state;
    const struct sample *sample = sample_create(WMSM_BN254);
    uint8_t bad[64] = {1, [32] = 3};
    sample_plant(sample, 12, bad);
    assert_refused(run(COMPUTE), "p.bin: point 12: |not on the curve");
    assert_refused(run(COMPUTE " --offset 10 --count 5"), "p.bin: point 12: ");
    assert_done(run(COMPUTE " --count 12"));
    assert_done(run(COMPUTE " --check none"));

    integer_write(sample->curve->field.p, WMSM_LITTLE_ENDIAN, bad, 32);
    sample_plant(sample, 19, bad);
    assert_refused(run(COMPUTE), "p.bin: point 19: |modulus");
}

static void files_that_cannot_be_read_are_refused(void **state) {
    (void)state;
    const struct sample *sample = sample_create(WMSM_BN254);
    write_file("cut.bin", sample->point_bytes, 100);
    assert_refused(run(COMPUTE " --points cut.bin"), "cut.bin: point 1 is cut short|36 bytes");
    assert_refused(run(COMPUTE " --scalars cut.bin"), "cut.bin: scalar 3 is cut short");
    assert_refused(run(COMPUTE " --points missing"), "missing: No such file");
    assert_int_equal(mkdir("folder", 0700), 0);
    assert_refused(run(COMPUTE " --scalars folder"), "folder: is a directory");
    assert_refused(run(COMPUTE " --section A"), "p.bin|no sections");
    assert_refused(run(COMPUTE " --points-format blob"), "p.bin|holds no points");
    assert_refused(run(COMPUTE " --points-format zkey"), "p.bin|is not a .zkey");
    assert_refused(run(COMPUTE " --points-format zcash"), "p.bin|bn254");
    assert_refused(run(COMPUTE " --scalars-format LE2"), "--scalars-format|LE2|mont|blob");
    assert_refused(run("compute " SAMPLE_FILES), "--curve is required");
}

static void pipes_serve_as_files(void **state) {
    (void)state;
    const struct sample *sample = sample_create(WMSM_BN254);
    assert_point(
        json_of(run_fed(sample->scalars, sizeof sample->scalars, COMPUTE " --scalars - --json")),
        sample->curve, sample->sum);

    /* More than a pipe holds at once. */
    enum { PADDED = 1 << 20 };
    uint8_t *points = allocate(PADDED, 1);
    memcpy(points + PADDED - SAMPLE_TERMS * 64, sample->point_bytes, SAMPLE_TERMS * 64);
    assert_point(json_of(run_fed(points, PADDED, COMPUTE " --points /dev/stdin --offset %d --json",
                                 PADDED / 64 - SAMPLE_TERMS)),
                 sample->curve, sample->sum);
    free(points);
}

static void output_goes_through_a_link(void **state) {
    (void)state;
    sample_create(WMSM_BN254);
    write_text("target", "old");
    assert_int_equal(symlink("target", "link"), 0);
    assert_done(run(COMPUTE " --output link"));
    struct stat about;
    assert_true(lstat("link", &about) == 0 && S_ISLNK(about.st_mode));
    assert_true(stat("target", &about) == 0 && about.st_size == 64);
    assert_refused(run("generate --count 1 --points - --scalars new.bin"), "name a file");
}

static void check_preset(const struct sample *sample, const char *preset,
                         const wmsm_encoding *encoding) {
    uint8_t bytes[SAMPLE_TERMS * 2 * WMSM_MAX_POINT_BYTES] = {0};
    const size_t size = sample_encode_points(sample, encoding, bytes);
    write_file("p.bin", bytes, size);
    write_file("s.bin", bytes, sample_encode_scalars(sample, encoding, bytes));
    assert_point(json_of(run("compute --curve %s " SAMPLE_FILES " --points-format %s "
                             "--scalars-format %s --result-format %s --output sum.bin --json",
                             sample->curve->name, preset, preset, preset)),
                 sample->curve, sample->sum);

    size_t written;
    char *sum = read_file("sum.bin", &written);
    assert_int_equal(written, size / SAMPLE_TERMS);
    assert_memory_equal(sum, bytes,
                        oracle_encode_point(sample->curve, encoding, sample->sum, bytes));
    free(sum);
}

static void every_preset_serves_for_input_and_output(void **state) {
    (void)state;
    const wmsm_curve curves[] = {WMSM_BN254, WMSM_BLS12_381_G2};
    for (uint32_t i = 0; wmsm_encoding_name(i); i++) {
        int used = 0;
        for (size_t c = 0; c < COUNT_OF(curves); c++) {
            wmsm_encoding encoding = WMSM_INIT(wmsm_encoding);
            if (wmsm_encoding_preset(wmsm_encoding_name(i), curves[c], &encoding, NULL) != WMSM_OK)
                continue;
            check_preset(sample_create(curves[c]), wmsm_encoding_name(i), &encoding);
            used++;
        }
        assert_true(used > 0);
    }
}

static void a_wrong_format_gets_a_suggestion(void **state) {
    (void)state;
    const struct sample *sample = sample_create(WMSM_BN254);
    assert_refused(run(COMPUTE " --points-format be"), "p.bin: point 0|fits --points-format le");
    assert_refused(run(COMPUTE " --curve pallas"), "fits --curve bn254 --points-format le");

    /* Half the size: the counts are the first thing to go wrong. */
    wmsm_encoding encoding = WMSM_INIT(wmsm_encoding);
    uint8_t bytes[sizeof sample->point_bytes];
    assert_int_equal(wmsm_encoding_preset("gnark-compressed", WMSM_BN254, &encoding, NULL),
                     WMSM_OK);
    write_file("p.bin", bytes, sample_encode_points(sample, &encoding, bytes));
    assert_refused(run(COMPUTE), "unequal|fits --points-format gnark-compressed");

    sample_plant(sample, 19, (uint8_t[64]){1});
    assert_null(strstr(run(COMPUTE).err, "fit"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_curve_gives_the_oracles_sum),
        cmocka_unit_test(plain_output_has_the_same_point),
        cmocka_unit_test(offsets_and_count_pick_the_terms),
        cmocka_unit_test(empty_files_sum_to_the_identity),
        cmocka_unit_test(a_scalar_means_its_multiple_outside_the_subgroup_too),
        cmocka_unit_test(a_bad_point_is_named_by_its_index_in_the_file),
        cmocka_unit_test(files_that_cannot_be_read_are_refused),
        cmocka_unit_test(pipes_serve_as_files),
        cmocka_unit_test(output_goes_through_a_link),
        cmocka_unit_test(every_preset_serves_for_input_and_output),
        cmocka_unit_test(a_wrong_format_gets_a_suggestion),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
