/* Provers' own files and the public vectors, through the command. The argument names the device. */
#include "run.h"

#include <string.h>

#define RLN "compute --points v/groth16-rln/rln_final.zkey --scalars v/groth16-rln/witness.wtns"
#define KZG                                                                                        \
    "compute --curve bls12-381 --points v/kzg4844/trusted_setup.txt --points-format kzg-setup "    \
    "--scalars blob --scalars-format blob"

enum { BLOB_BYTES = 131072 };

static const char *device;

static json_t *load_json(const char *path) {
    json_t *value = json_load_file(path, 0, NULL);
    if (!value) fail_test("cannot read %s", path);
    return value;
}

static void assert_same_number(const json_t *ours, const json_t *recorded) {
    mpz_t a, b;
    assert_true(json_is_string(ours));
    assert_int_equal(mpz_init_set_str(a, json_string_value(ours), 0), 0);
    assert_int_equal(mpz_init_set_str(b, json_string_value(recorded), 10), 0);
    assert_int_equal(mpz_cmp(a, b), 0);
    mpz_clears(a, b, NULL);
}

static void check_section(const char *curve, const char *section, const char *more) {
    json_t *all = load_json("v/groth16-rln/expected_msm.json");
    const json_t *expected = json_object_get(all, section);
    const json_t *result = json_of(
        run(RLN " --curve %s --section %s %s --device %s --json", curve, section, more, device));
    assert_string_equal(text_of(result, "device"), device);
    assert_int_equal((int)number_of(result, "n"), (int)number_of(expected, "n"));
    for (const char *const *key = (const char *[]){"x", "y", NULL}; *key; key++) {
        const json_t *ours = json_object_get(result, *key);
        const json_t *recorded = json_object_get(expected, *key);
        if (json_is_string(recorded)) assert_same_number(ours, recorded);
        for (size_t i = 0; i < json_array_size(recorded); i++)
            assert_same_number(json_array_get(ours, i), json_array_get(recorded, i));
    }
    json_decref(all);
}

static void groth16_section_a(void **state) {
    (void)state;
    check_section("bn254", "A", "");
}

static void the_other_groth16_sections(void **state) {
    (void)state;
    check_section("bn254", "B1", "");
    check_section("bn254-g2", "B2", "");
    check_section("bn254", "C", "--scalars-offset 6");
    check_section("bn254", "H", "--scalars v/groth16-rln/h_scalars.bin");
    assert_refused(run(RLN " --section C"), "5838 points|5844 scalars|--scalars-offset 6");
    assert_refused(run(RLN " --curve bn254 --section B2"), "give --curve bn254-g2");
    assert_refused(run(RLN), "--section must name one of A, B1, B2, C, H");
}

/* Writes the blob of a test case as hex text. The caller frees the case. */
static char *write_blob(const char *kind, int number) {
    char path[64];
    snprintf(path, sizeof path, "v/kzg4844/%s_blob_%d.yaml", kind, number);
    char *yaml = read_file(path, NULL);
    const char *hex = strstr(yaml, "0x");
    write_file("blob", hex, strcspn(hex, "'"));
    return yaml;
}

static void assert_commitment(struct outcome outcome, const char *yaml) {
    char line[128];
    snprintf(line, sizeof line, "output: '%s'", text_of(json_of(outcome), "commitment"));
    assert_contains(yaml, line);
}

static void blobs_give_their_commitments(void **state) {
    (void)state;
    for (int i = 0; i <= 6; i++) {
        char *yaml = write_blob("valid", i);
        assert_commitment(run(KZG " --json"), yaml);
        free(yaml);
    }
    static const char *const reasons[] = {"blob: scalar 0: |group order",
                                          "blob: scalar 2111: |group order",
                                          "blob: holds 131073 bytes", "blob: holds 131071 bytes"};
    for (int i = 0; i <= 3; i++) {
        free(write_blob("invalid", i));
        assert_refused(run(KZG), reasons[i]);
    }
    assert_refused(run(KZG " --scalars v/kzg4844/valid_blob_0.yaml"),
                   "line 1: 'input:' is not hex");
}

static void raw_blobs_and_resaved_setups_serve_too(void **state) {
    (void)state;
    char *yaml = write_blob("valid", 2);
    const char *hex = strstr(yaml, "0x") + 2;
    uint8_t *raw = allocate(BLOB_BYTES, 1);
    for (size_t i = 0; i < BLOB_BYTES; i++)
        raw[i] = (uint8_t)strtoul((char[]){hex[2 * i], hex[2 * i + 1], 0}, NULL, 16);
    write_file("blob", raw, BLOB_BYTES);

    /* As an older setup, saved on Windows. */
    char *setup = read_file("v/kzg4844/trusted_setup.txt", NULL), *rest;
    FILE *file = fopen("setup.txt", "wb");
    assert_non_null(file);
    fputs("\357\273\277", file);
    for (int line = 0; line < 2 + 4096 + 65; line++)
        fprintf(file, "%s\r\n", strtok_r(line ? NULL : setup, "\n", &rest));
    fflush(file);
    assert_commitment(run(KZG " --points setup.txt --json"), yaml);

    /* Line 4 holds Lagrange point 1, which goes with scalar 2048. */
    fseek(file, (long)strlen("\357\273\2774096\r\n65\r\n") + 96 + 2, SEEK_SET);
    fputs("ff", file);
    fclose(file);
    assert_refused(run(KZG " --points setup.txt"),
                   "setup.txt: section lagrange: line 4: point 2048");
    free(setup);
    free(raw);
    free(yaml);
}

/* Our words for each reason that the vectors state. */
static const char *reason_for(const char *stated, const char *input) {
    if (strstr(stated, "length")) return *input ? "call: record|cut short" : "call: |empty";
    if (strstr(stated, "top bytes")) return "call: point|padding";
    if (strstr(stated, "encoding") || strstr(stated, "modulus")) return "call: point|modulus";
    if (strstr(stated, "on curve")) return "call: point|not on the curve";
    if (strstr(stated, "subgroup")) return "call: point|subgroup";
    fail_test("no words for \"%s\"", stated);
}

/* Runs every `step`th case of a file. */
static void check_calls(const char *path, const char *curve, size_t step) {
    json_t *cases = load_json(path);
    assert_true(json_array_size(cases) > 0);
    for (size_t i = 0; i < json_array_size(cases); i += step) {
        const json_t *one = json_array_get(cases, i);
        write_text("call", text_of(one, "Input"));
        const struct outcome outcome = run("compute --curve %s --points call --points-format "
                                           "eip2537-call --result-format eip2537 --json",
                                           curve);
        if (json_object_get(one, "ExpectedError")) {
            assert_refused(outcome,
                           reason_for(text_of(one, "ExpectedError"), text_of(one, "Input")));
        } else {
            assert_string_equal(text_of(json_of(outcome), "result") + 2, text_of(one, "Expected"));
        }
    }
    json_decref(cases);
}

static void call_data_gives_the_precompiles_output(void **state) {
    (void)state;
    const size_t step = test_full() ? 1 : 12;
    check_calls("v/eip2537/mul_G1_bls.json", "bls12-381", 1);
    check_calls("v/eip2537/mul_G2_bls.json", "bls12-381-g2", 1);
    check_calls("v/eip2537/msm_G1_bls.json", "bls12-381", step);
    check_calls("v/eip2537-geth/blsG2MultiExp.json", "bls12-381-g2", step);
    check_calls("v/eip2539/bls12377G1MultiExp_zexe.json", "bls12-377", step);
}

static void bad_call_data_is_refused_for_its_stated_reason(void **state) {
    (void)state;
    check_calls("v/eip2537/fail-msm_G1_bls.json", "bls12-381", 1);
    check_calls("v/eip2537/fail-mul_G1_bls.json", "bls12-381", 1);
    check_calls("v/eip2537/fail-msm_G2_bls.json", "bls12-381-g2", 1);
    check_calls("v/eip2537/fail-mul_G2_bls.json", "bls12-381-g2", 1);
    check_calls("v/eip2539/fail-bls12377G1Multiexp.json", "bls12-377", 1);
}

/* Two runs of `compute` that must print the same finite point. */
static void assert_same_sum(const char *one, const char *other) {
    json_t *first = json_incref(json_of(run("compute --scalars-format text --json %s", one)));
    const json_t *second = json_of(run("compute --scalars-format text --json %s", other));
    assert_false(flag_of(first, "infinity"));
    assert_true(json_equal(json_object_get(first, "x"), json_object_get(second, "x")));
    assert_true(json_equal(json_object_get(first, "y"), json_object_get(second, "y")));
    json_decref(first);
}

/* The Lagrange block of size 16, weighted by the 16th roots of unity, is tau times the generator.
 */
static void lagrange_points_interpolate_tau(void **state) {
    (void)state;
    mpz_t step, power, five;
    mpz_inits(step, power, NULL);
    mpz_init_set_ui(five, 5);
    mpz_fdiv_q_ui(step, oracle_of(WMSM_BN254)->r, 16);
    FILE *file = fopen("roots", "w");
    assert_non_null(file);
    for (unsigned long i = 0; i < 16; i++) {
        mpz_mul_ui(power, step, i);
        mpz_powm(power, five, power, oracle_of(WMSM_BN254)->r);
        gmp_fprintf(file, "%Zd\n", power);
    }
    fclose(file);
    mpz_clears(step, power, five, NULL);
    write_text("one", "1");
#define PTAU "--points v/ptau/powersOfTau28_hez_final_08.ptau"
    assert_same_sum(PTAU " --section lTauG1 --offset 15 --count 16 --scalars roots",
                    PTAU " --offset 1 --count 1 --scalars one");
    assert_same_sum(PTAU " --section lTauG2 --offset 15 --count 16 --scalars roots",
                    PTAU " --curve bn254-g2 --offset 1 --count 1 --scalars one");
}

static void one_setup_reads_the_same_in_three_layouts(void **state) {
    (void)state;
    write_text("weights", "3\n5\n7\n11\n");
#define IGNITION "--curve bn254 --scalars weights --offset 509 --count 4 --points v/aztec-ignition/"
    const char *crs = IGNITION "bn254_g1.first513.dat --points-format barretenberg";
    assert_same_sum(crs, IGNITION "noir_multiplier2.srs --points-format noir-srs");
    assert_same_sum(crs, IGNITION "kzg10-aztec20-srs-1024.bin --points-format arkworks-vec");
}

static void aleos_setup_gives_the_oracles_sum(void **state) {
    (void)state;
    const struct oracle *curve = oracle_of(WMSM_BLS12_377);
    size_t size;
    char *file = read_file("v/aleo-srs/powers-of-beta-15.usrs", &size);
    const struct oracle_point last =
        oracle_read(curve, (uint8_t *)file + size - curve->point_bytes);
    free(file);
    write_text("two", "2");
    assert_point(json_of(run("compute --curve bls12-377 --points v/aleo-srs/powers-of-beta-15.usrs "
                             "--points-format snarkvm-vec --offset 32767 --check subgroup "
                             "--scalars two --scalars-format text --json")),
                 curve, oracle_add(curve, last, last));
}

static void inspect_says_what_each_file_holds(void **state) {
    (void)state;
    static const struct {
        const char *path, *format, *curve;
        int count;
    } files[] = {
        {"aleo-srs/powers-of-beta-15.usrs", "snarkvm-vec", "bls12-377", 32768},
        {"aztec-ignition/bn254_g1.first513.dat", "barretenberg", "bn254", 513},
        {"aztec-ignition/bn254_g2.dat", "barretenberg", "bn254-g2", 1},
        {"aztec-ignition/kzg10-aztec20-srs-1024.bin", "arkworks-vec", "bn254", 1025},
        {"aztec-ignition/noir_multiplier2.srs", "noir-srs", "bn254", 513},
        {"groth16-mopro/multiplier2_bls_final.zkey", "zkey", "bls12-381-g2", 4},
        {"groth16-mopro/multiplier2_final.zkey", "zkey", "bn254", 4},
        {"groth16-rln/rln_final.zkey", "zkey", "bn254", 8192},
        {"groth16-rln/witness.wtns", "wtns", "bn254", 5844},
        {"kzg4844/trusted_setup.txt", "kzg-setup", "bls12-381-g2", 65},
        {"ptau/powersOfTau28_hez_final_08.ptau", "ptau", "bn254", 1023},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const json_t *result = json_of(run("inspect v/%s --json", files[i].path)), *entry;
        size_t index;
        bool found = false;
        json_array_foreach(array_of(result, "contents", 1), index, entry) {
            found |= strcmp(text_of(entry, "format"), files[i].format) == 0 &&
                     strcmp(text_of(entry, "curve"), files[i].curve) == 0 &&
                     (int)number_of(entry, "count") == files[i].count;
        }
        if (!found) fail_test("%s was not recognised", files[i].path);
    }
    assert_contains(run("inspect v/groth16-rln/h_scalars.bin").out, "| scalars |  8192 |");
    assert_refused(run("inspect v/groth16-rln/expected_msm.json"), "fit no format");
}

int main(int argc, char **argv) {
    const struct CMUnitTest on_gpu[] = {cmocka_unit_test(groth16_section_a)};
    const struct CMUnitTest on_cpu[] = {
        cmocka_unit_test(groth16_section_a),
        cmocka_unit_test(the_other_groth16_sections),
        cmocka_unit_test(blobs_give_their_commitments),
        cmocka_unit_test(raw_blobs_and_resaved_setups_serve_too),
        cmocka_unit_test(call_data_gives_the_precompiles_output),
        cmocka_unit_test(bad_call_data_is_refused_for_its_stated_reason),
        cmocka_unit_test(lagrange_points_interpolate_tau),
        cmocka_unit_test(one_setup_reads_the_same_in_three_layouts),
        cmocka_unit_test(aleos_setup_gives_the_oracles_sum),
        cmocka_unit_test(inspect_says_what_each_file_holds),
    };
    vectors_folder();
    device = argc > 1 ? argv[1] : "cpu";
    if (strcmp(device, "gpu") == 0)
        return cmocka_run_group_tests(on_gpu, enter_scratch_with_vectors, leave_scratch);
    return cmocka_run_group_tests(on_cpu, enter_scratch_with_vectors, leave_scratch);
}
