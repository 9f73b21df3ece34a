/* The setups of halo2, gnark and Ethereum, files with other headers, and files that are none. */
#include "forge.h"
#include "sample.h"

#include "support/oracle_encoding.h"

#include <string.h>

#define SUM "compute --points srs --scalars s.bin --json"
#define KZG_TEXT "v/kzg4844/trusted_setup.txt"
#define KZG_JSON "v/kzg4844/trusted_setup.json"

static struct forge forge;

/* Descriptors from the producers' sources, not from the library's presets. */
#define HALO2(convention)                                                                          \
    { .infinity = WMSM_INFINITY_FLAG, .flags = WMSM_FLAGS_##convention, .compressed = 1 }
#define PASTA                                                                                      \
    { .flags = WMSM_FLAGS_BARRETENBERG, .compressed = 1 }

static void add_points(const struct oracle *curve, const wmsm_encoding *encoding,
                       const struct oracle_point *points, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint8_t bytes[WMSM_MAX_POINT_BYTES];
        forge_bytes(&forge, bytes, oracle_encode_point(curve, encoding, points[i], bytes));
    }
}

static void add_generators(wmsm_curve id, const wmsm_encoding *encoding, size_t count) {
    while (count-- > 0) add_points(oracle_of(id), encoding, &oracle_of(id)->generator, 1);
}

static void assert_g2_is_generator(wmsm_curve g2) {
    write_text("one", "1");
    assert_point(json_of(run("compute --points srs --section g2 --offset 1 --scalars one "
                             "--scalars-format text --json")),
                 oracle_of(g2), oracle_of(g2)->generator);
}

static void assert_inspected_as(const char *format, const struct sample *sample) {
    const json_t *first =
        json_array_get(array_of(json_of(run("inspect srs --json")), "contents", 1), 0);
    assert_string_equal(text_of(first, "format"), format);
    assert_string_equal(text_of(first, "curve"), sample->curve->name);
}

static void halo2_parameters_are_read_in_every_form(void **state) {
    (void)state;
    static const struct {
        wmsm_curve g1, g2;
        wmsm_encoding encoding;
    } forms[] = {{WMSM_BN254, WMSM_BN254_G2, {.montgomery_bits = 256}},
                 {WMSM_BLS12_381, WMSM_BLS12_381_G2, {.montgomery_bits = 384}},
                 {WMSM_BN254, WMSM_BN254_G2, HALO2(HALO2CURVES)},
                 {WMSM_BN254, WMSM_BN254_G2, HALO2(HALO2CURVES_OLD)},
                 {WMSM_PALLAS, 0, PASTA},
                 {WMSM_VESTA, 0, PASTA}};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const struct sample *sample = sample_create(forms[i].g1);
        forge = (struct forge){{3}, .size = 4};
        add_points(sample->curve, &forms[i].encoding, sample->points, 16);
        add_generators(forms[i].g2 ? forms[i].g2 : forms[i].g1, &forms[i].encoding, 2);
        write_file("srs", forge.bytes, forge.size);

        assert_point(json_of(run(SUM " --count 8")), sample->curve, sample_sum(sample, 0, 0, 8));
        assert_point(json_of(run(SUM " --count 8 --points-format halo2-srs --section lagrange")),
                     sample->curve, sample_sum(sample, 8, 0, 8));
        if (forms[i].g2) assert_g2_is_generator(forms[i].g2);
        assert_inspected_as("halo2-srs", sample);
        write_file("srs", forge.bytes, forge.size - 1);
        assert_refused(run(SUM " --points-format halo2-srs"), "srs: the file is cut short");
    }
}

/* The Lagrange polynomials sum to 1, so their commitments sum to the first power of tau. */
static void real_halo2_parameters_are_consistent(void **state) {
    (void)state;
    write_text("ones", "[1, 1, 1, 1, 1, 1, 1, 1]");
    assert_point(
        json_of(run("compute --points v/halo2/plonk_fibonacci_srs.bin --section g_lagrange "
                    "--scalars ones --scalars-format text --json")),
        oracle_of(WMSM_BN254), oracle_of(WMSM_BN254)->generator);
}

static void add_gnark_verifying_key(wmsm_curve g1, const wmsm_encoding *encoding) {
    add_generators(g1 + 1, encoding, 2);
    add_generators(g1, encoding, 1);
    forge.size += g1 == WMSM_BN254 ? 33792 : 48384; /* the lines of two Miller loops */
}

static void a_gnark_srs_is_read_in_every_form(void **state) {
    (void)state;
    enum { RAW, COMPRESSED, DUMP };
    for (wmsm_curve g1 = WMSM_BN254; g1 <= WMSM_BLS12_377; g1 += 2) {
        const struct sample *sample = sample_create(g1);
        const wmsm_encoding memory = {.montgomery_bits = g1 == WMSM_BN254 ? 256 : 384};
        for (int form = RAW; form <= DUMP; form++) {
            const wmsm_encoding written = {.byte_order = WMSM_BIG_ENDIAN,
                                           .fp2_order = WMSM_C1_FIRST,
                                           .flags = WMSM_FLAGS_GNARK,
                                           .compressed = form == COMPRESSED};
            forge = (struct forge){.size = 0};
            if (form == DUMP) {
                add_gnark_verifying_key(g1, &written);
                store_integer(forge.bytes + forge.size, 0xdeadbeef, 8);
                store_integer(forge.bytes + forge.size + 8, SAMPLE_TERMS, 8);
                forge.size += 16;
                add_points(sample->curve, &memory, sample->points, SAMPLE_TERMS);
            } else {
                forge_bytes(&forge, (uint8_t[]){0, 0, 0, SAMPLE_TERMS}, 4);
                add_points(sample->curve, &written, sample->points, SAMPLE_TERMS);
                add_gnark_verifying_key(g1, &written);
            }
            write_file("srs", forge.bytes, forge.size);
            assert_point(json_of(run(SUM)), sample->curve, sample->sum);
            assert_g2_is_generator(g1 + 1);
            assert_inspected_as("gnark-srs", sample);
            write_file("srs", forge.bytes, form == DUMP ? forge.size - 1 : 600);
            assert_refused(run(SUM " --points-format gnark-srs"), "srs: the file is cut short");
        }
    }
}

static void write_blob(void) {
    enum { BLOB_BYTES = 131072 };
    uint8_t *blob = allocate(BLOB_BYTES, 1);
    for (size_t i = 31; i < BLOB_BYTES; i += 32) blob[i] = (uint8_t)(i / 32 % 251);
    write_file("blob", blob, BLOB_BYTES);
    free(blob);
}

static void the_kzg_setup_as_json_equals_its_text(void **state) {
    (void)state;
    write_blob();
    static const char *const sections[] = {"lagrange", "monomial", "g2"};
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
#define SOME "compute --scalars blob --scalars-format be --count 65 --json --result-format le"
        char *expected = strdup(text_of(
            json_of(run(SOME " --points " KZG_TEXT " --section %s", sections[i])), "result"));
        assert_string_equal(
            text_of(json_of(run(SOME " --points " KZG_JSON " --section %s", sections[i])),
                    "result"),
            expected);
        free(expected);
    }
    assert_string_equal(text_of(json_of(run("inspect " KZG_JSON " --json")), "kind"), "KZG setup");
    size_t size;
    char *json = read_file(KZG_JSON, &size);
    write_file("cut.json", json, size / 2);
    assert_refused(run(SOME " --points cut.json"), "cut.json: line|cut short");
    free(json);
}

static void a_blob_that_gives_no_commitment_is_warned_of(void **state) {
    (void)state;
    write_blob();
#define BLOB "compute --points " KZG_TEXT " --points-format kzg-setup --scalars blob"
    struct outcome outcome = run(BLOB " --count 9");
    assert_done(outcome);
    assert_contains(outcome.err, "warning: blob has the size of a blob");
    outcome = run(BLOB " --scalars-format blob --section monomial");
    assert_done(outcome);
    assert_contains(outcome.err, "warning: the sum is this blob's EIP-4844 commitment only if");
    assert_string_equal(run(BLOB " --scalars-format blob").err, "");
    assert_string_equal(run(BLOB " --scalars-format le --count 9").err, "");
}

static void any_header_can_be_passed_over(void **state) {
    (void)state;
    const struct sample *sample = sample_create(WMSM_BN254);
    forge = (struct forge){"header", .size = 7};
    forge_bytes(&forge, sample->point_bytes, SAMPLE_TERMS * 64);
    forge_bytes(&forge, sample->scalars, sizeof sample->scalars);
    forge_bytes(&forge, "trailer", 7);
    write_file("both", forge.bytes, forge.size);
#define BOTH "compute --curve bn254 --points-skip 7 --count 20 --json"
    assert_point(json_of(run(BOTH " --points both --scalars both --scalars-skip 1287")),
                 sample->curve, sample->sum);
    assert_point(json_of(run_fed(forge.bytes, forge.size,
                                 BOTH " --points - --scalars - --scalars-skip 1287")),
                 sample->curve, sample->sum);
    assert_refused(
        run_fed(forge.bytes, forge.size, BOTH " --points - --scalars - --scalars-skip 7"),
        "standard input: the same bytes would serve as points and as scalars");
    assert_contains(run(BOTH " --points both --scalars both --scalars-skip 0").err,
                    "warning: both: the same bytes");
    assert_refused(run(BOTH " --points both --scalars s.bin --scalars-skip 641"),
                   "--scalars-skip 641 is past the end: s.bin has 640 bytes");
}

static void a_file_that_is_something_else_is_named(void **state) {
    (void)state;
    sample_create(WMSM_BN254);
    static const char files[][2][65] = {
        {"\x1f\x8b\x08", "is compressed with gzip"},
        {"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a214614",
         "is a Git LFS pointer"}};
    static const char *const calls[] = {
        "compute --points other --section A --scalars s.bin",
        "compute --points other --points-format zkey --section A --scalars s.bin",
        "compute --points other --points-format kzg-setup --scalars s.bin",
        "compute --curve bn254 --points p.bin --scalars other --count 2", "inspect other"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        write_file("other", files[i][0], 64);
        for (size_t j = 0; j < COUNT_OF(calls); j++)
            assert_refused(run("%s", calls[j]), files[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(halo2_parameters_are_read_in_every_form),
        cmocka_unit_test(real_halo2_parameters_are_consistent),
        cmocka_unit_test(a_gnark_srs_is_read_in_every_form),
        cmocka_unit_test(the_kzg_setup_as_json_equals_its_text),
        cmocka_unit_test(a_blob_that_gives_no_commitment_is_warned_of),
        cmocka_unit_test(any_header_can_be_passed_over),
        cmocka_unit_test(a_file_that_is_something_else_is_named),
    };
    return cmocka_run_group_tests(tests, enter_scratch_with_vectors, leave_scratch);
}
