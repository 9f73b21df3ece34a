/* <wmsm/files.h>: a file is listed alike from memory and from a slow download. */
#include "trickle.h"

#include <string.h>

static wmsm_status describe(wmsm_source source, wmsm_format format, wmsm_file **file,
                            wmsm_file_info *info, wmsm_error *error) {
    assert_ok(wmsm_file_open(&source, format, 0, file, error), error);
    *info = WMSM_INIT(wmsm_file_info);
    wmsm_status status;
    while ((status = wmsm_file_describe(*file, info, error)) == WMSM_PENDING) continue;
    return status;
}

static void every_format_is_listed_from_any_source(void **state) {
    (void)state;
    static const struct {
        const char *path, *format;
        uint32_t sections, index;
        const char *name;
        wmsm_curve curve;
        uint64_t count;
    } cases[] = {
        {"groth16-rln/rln_final.zkey", "zkey", 6, 2, "B2", WMSM_BN254_G2, 5844},
        {"groth16-bls/witness.wtns", "wtns", 1, 0, "witness", WMSM_BLS12_381, 4},
        {"ptau/powersOfTau28_hez_final_08.ptau", "ptau", 9, 5, "lTauG1", WMSM_BN254, 1023},
        {"kzg4844/trusted_setup.txt", "kzg-setup", 3, 2, "g2", WMSM_BLS12_381_G2, 65},
        {"halo2/plonk_fibonacci_srs.bin", "halo2-srs", 3, 1, "g_lagrange", WMSM_BN254, 8},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct blob blob = load_vector(cases[i].path);
        struct trickle trickle = {.file = blob};
        const bool needs_length = strcmp(cases[i].format, "halo2-srs") == 0;
        const wmsm_source sources[] = {
            memory_source(blob),
            trickle_source(&trickle, needs_length ? blob.size : WMSM_UNKNOWN_LENGTH)};
        for (size_t j = 0; j < COUNT_OF(sources); j++) {
            wmsm_file *file;
            wmsm_file_info info;
            wmsm_section section = WMSM_INIT(wmsm_section);
            wmsm_error error;
            assert_ok(describe(sources[j], WMSM_FORMAT_UNKNOWN, &file, &info, &error), &error);
            assert_string_equal(wmsm_format_name(info.format), cases[i].format);
            assert_int_equal(info.section_count, cases[i].sections);
            assert_ok(wmsm_file_section(file, cases[i].index, &section, &error), &error);
            assert_string_equal(section.name, cases[i].name);
            assert_int_equal(section.curve, cases[i].curve);
            assert_int_equal(section.count, cases[i].count);
            const void *items = section.bytes ? section.bytes : blob.bytes + section.offset;
            if (section.has_scalars) {
                assert_int_equal(*(const uint8_t *)items, 1);
            } else {
                assert_ok(wmsm_points_convert(section.curve, section.encoding, items, section.count,
                                              WMSM_CHECK_CURVE, NULL, NULL, &error),
                          &error);
            }
            assert_int_equal(wmsm_file_section(file, info.section_count, &section, NULL),
                             WMSM_ERROR_ARGUMENT);
            wmsm_file_destroy(file);
        }
        free(blob.bytes);
    }
}

static void a_damaged_file_keeps_its_format(void **state) {
    (void)state;
    struct blob blob = load_vector("groth16-bls/circuit.zkey");
    blob.size--;
    wmsm_file *file;
    wmsm_file_info info;
    wmsm_error error;
    assert_int_equal(describe(memory_source(blob), WMSM_FORMAT_UNKNOWN, &file, &info, &error),
                     WMSM_ERROR_FORMAT);
    assert_int_equal(info.format, WMSM_FORMAT_ZKEY);
    assert_int_equal(wmsm_file_section(file, 0, &WMSM_INIT(wmsm_section), NULL),
                     WMSM_ERROR_ARGUMENT);
    wmsm_file_destroy(file);
    free(blob.bytes);
}

static void bare_points_are_of_no_format(void **state) {
    (void)state;
    const struct blob blob = load_vector("aztec-ignition/bn254_g1.first513.dat");
    wmsm_file *file;
    wmsm_file_info info;
    wmsm_error error;
    assert_ok(describe(memory_source(blob), WMSM_FORMAT_UNKNOWN, &file, &info, &error), &error);
    assert_int_equal(info.format, WMSM_FORMAT_UNKNOWN);
    assert_int_equal(info.section_count, 0);
    wmsm_file_destroy(file);
    for (wmsm_format format = WMSM_FORMAT_ZKEY; wmsm_format_name(format); format++) {
        assert_int_equal(describe(memory_source(blob), format, &file, &info, &error),
                         WMSM_ERROR_FORMAT);
        wmsm_file_destroy(file);
    }
    free(blob.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_is_listed_from_any_source),
        cmocka_unit_test(a_damaged_file_keeps_its_format),
        cmocka_unit_test(bare_points_are_of_no_format),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
