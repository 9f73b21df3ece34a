/* Files with headers, whole and damaged. */
#include "forge.h"
#include "sample.h"

#include "support/oracle_encoding.h"

#include <string.h>

#define PLONK "compute --points key.zkey --scalars w.wtns"

enum { PLONK_DOMAIN = SAMPLE_TERMS - 6, FFLONK = 10 };

static struct forge forge;

static void add_prime(const mpz_t prime, uint32_t size) {
    uint8_t bytes[64];
    integer_write(prime, WMSM_LITTLE_ENDIAN, bytes, size);
    forge_prime(&forge, bytes, size);
}

/* The points come before the header, as they do in real keys. */
static void forge_key(const struct sample *sample, uint32_t protocol, uint32_t domain) {
    const uint32_t size = (uint32_t)sample->curve->element_bytes;
    const wmsm_encoding montgomery = {sizeof montgomery, .montgomery_bits = 8 * size};
    uint8_t points[sizeof sample->point_bytes];
    forge_start(&forge, "zkey", 1);
    const size_t all = sample_encode_points(sample, &montgomery, points);
    forge_section(&forge, protocol == FFLONK ? 16 : 14);
    forge_bytes(&forge, points, protocol == FFLONK ? (9 * domain + 18) * 2 * size : all);
    forge_section(&forge, 1);
    forge_u32(&forge, protocol);
    forge_section(&forge, 2);
    add_prime(sample->curve->field.p, size);
    add_prime(sample->curve->r, ORACLE_SCALAR_BYTES);
    forge_u32(&forge, 3); /* signals */
    forge_u32(&forge, 1); /* public ones */
    forge_u32(&forge, domain);
    write_file("key.zkey", forge.bytes, forge.size);
}

static void forge_witness(const struct sample *sample, uint32_t count) {
    forge_start(&forge, "wtns", 2);
    forge_section(&forge, 1);
    add_prime(sample->curve->r, ORACLE_SCALAR_BYTES);
    forge_u32(&forge, count);
    forge_section(&forge, 2);
    forge_bytes(&forge, sample->scalars, sizeof sample->scalars);
    write_file("w.wtns", forge.bytes, forge.size);
}

static const struct sample *forge_both(wmsm_curve curve) {
    const struct sample *sample = sample_create(curve);
    forge_witness(sample, SAMPLE_TERMS);
    forge_key(sample, 2, PLONK_DOMAIN);
    return sample;
}

/* Writes the last forged file with one integer changed. */
static void write_changed(const char *name, size_t at, uint64_t value, size_t size) {
    static struct forge changed;
    changed = forge;
    store_integer(changed.bytes + at, value, size);
    write_file(name, changed.bytes, changed.size);
}

static void a_plonk_key_names_its_curve(void **state) {
    (void)state;
    const wmsm_curve curves[] = {WMSM_BN254, WMSM_BLS12_381};
    for (size_t i = 0; i < COUNT_OF(curves); i++) {
        const struct sample *sample = forge_both(curves[i]);
        assert_point(json_of(run(PLONK " --json")), sample->curve, sample->sum);
        assert_point(json_of(run(PLONK " --section 14 --count 5 --json")), sample->curve,
                     sample_sum(sample, 0, 0, 5));
        assert_string_equal(text_of(json_of(run("inspect key.zkey --json")), "kind"),
                            "PLONK proving key");
        forge_key(sample, FFLONK, 0);
        assert_point(json_of(run(PLONK " --count 18 --json")), sample->curve,
                     sample_sum(sample, 0, 0, 18));
    }
    assert_refused(run(PLONK " --curve bn254"), "key.zkey|is on bls12-381, not bn254");
    assert_refused(run(PLONK " --section A"), "key.zkey: has no section A|PTau");
    assert_refused(run(PLONK " --points w.wtns"), "w.wtns|holds no points");
    forge_witness(sample_create(WMSM_BN254), SAMPLE_TERMS);
    assert_refused(run(PLONK), "w.wtns: holds scalars of bn254, not of bls12-381");
}

static void a_header_is_not_believed(void **state) {
    (void)state;
    const struct sample *sample = forge_both(WMSM_BN254);
    write_changed("key.zkey", 4, 9, 4);
    assert_refused(run(PLONK), "key.zkey: the file is version 9");
    write_changed("key.zkey", 8, UINT32_MAX, 4);
    assert_refused(run(PLONK), "key.zkey|claims 4294967295 sections and holds 3");
    write_changed("key.zkey", forge.section - 12, 14, 4);
    assert_refused(run(PLONK), "key.zkey: the file has section 14 twice");
    write_changed("key.zkey", 12, 15, 4);
    assert_refused(run(PLONK), "key.zkey: the file lacks section 14");
    write_changed("key.zkey", 16, UINT64_MAX - 3, 8);
    assert_refused(run(PLONK), "key.zkey: section 14 is cut short");
    write_changed("key.zkey", forge.section, UINT32_MAX, 4);
    assert_refused(run(PLONK), "key.zkey: section 2, a header, is cut short");
    write_changed("key.zkey", forge.section + 4, 0, 1);
    assert_refused(run(PLONK), "key.zkey: the file's modulus");
    write_changed("key.zkey", forge.section + 40, 0, 1);
    assert_refused(run(PLONK), "key.zkey: the file's group order");
    write_changed("key.zkey", 24 + 7 * 64, 0, 8);
    assert_refused(run(PLONK), "key.zkey: section PTau: point 7: ");

    forge_key(sample, 2, UINT32_MAX);
    assert_refused(run(PLONK), "key.zkey: section 14 (PTau) is cut short");
    forge_key(sample, 2, PLONK_DOMAIN - 1);
    assert_refused(run(PLONK), "key.zkey: section 14 (PTau) is oversized");
    forge_key(sample, 3, PLONK_DOMAIN);
    assert_refused(run(PLONK), "key.zkey: protocol 3");

    forge_both(WMSM_BN254);
    forge_witness(sample, SAMPLE_TERMS + 1);
    assert_refused(run(PLONK), "w.wtns: section 2|cut short");
    forge_witness(sample, SAMPLE_TERMS - 1);
    assert_refused(run(PLONK), "w.wtns: section 2|oversized");
}

static void a_file_cut_anywhere_is_refused(void **state) {
    (void)state;
    forge_both(WMSM_BN254);
    for (size_t size = 4; size < forge.size; size += size < 28 || size > 1290 ? 3 : 211) {
        write_file("key.zkey", forge.bytes, size);
        assert_refused(run(PLONK), "key.zkey|cut short");
    }
}

static void write_vector(const char *name, uint64_t count, const uint8_t *items, size_t size) {
    forge = (struct forge){.size = 8};
    store_integer(forge.bytes, count, 8);
    forge_bytes(&forge, items, size);
    write_file(name, forge.bytes, forge.size);
}

static void vectors_start_with_their_length(void **state) {
    (void)state;
    const struct sample *sample = sample_create(WMSM_BLS12_377);
    const wmsm_encoding compressed = {sizeof compressed, .infinity = WMSM_INFINITY_FLAG,
                                      .flags = WMSM_FLAGS_ARKWORKS, .compressed = 1};
    uint8_t points[sizeof sample->point_bytes], scalars[sizeof sample->scalars];
    const size_t size = sample_encode_points(sample, &compressed, points);
    memcpy(scalars, sample->scalars, sizeof scalars);
    write_vector("p.bin", SAMPLE_TERMS, points, size);
    write_vector("s.bin", SAMPLE_TERMS, scalars, sizeof scalars);
#define VECTORS                                                                                    \
    "compute --curve bls12-377 " SAMPLE_FILES                                                      \
    " --points-format arkworks-vec-compressed --scalars-format arkworks-vec"
    assert_point(json_of(run(VECTORS " --json")), sample->curve, sample->sum);

    memset(scalars + 4 * ORACLE_SCALAR_BYTES, 0xff, ORACLE_SCALAR_BYTES);
    write_vector("s.bin", SAMPLE_TERMS, scalars, sizeof scalars);
    assert_refused(run(VECTORS " --scalars-offset 2 --count 5"), "s.bin: scalar 4: |group order");
    write_vector("p.bin", (uint64_t)1 << 60, points, size);
    assert_refused(run(VECTORS), "p.bin: its header claims 1152921504606846976 points|only 20");
    write_file("p.bin", points, 7);
    assert_refused(run(VECTORS), "p.bin: ends before");
}

static void a_kzg_setup_must_match_its_counts(void **state) {
    (void)state;
    sample_create(WMSM_BLS12_381);
#define SETUP "compute --points setup.txt --points-format kzg-setup --scalars s.bin --count 2"
    char text[512];
    snprintf(text, sizeof text, "2\n0\nc0%094d\nc0%094d\n", 0, 0);
    write_text("setup.txt", text);
    assert_true(flag_of(json_of(run(SETUP " --json")), "infinity"));
    assert_refused(run(SETUP " --section monomial"), "setup.txt: has no section monomial");
    assert_refused(run(SETUP " --curve bn254"), "setup.txt|is on bls12-381, not bn254");

    snprintf(text, sizeof text, "2\n0\nc0%094d\nc0%092d\n", 0, 0);
    write_text("setup.txt", text);
    assert_refused(run(SETUP), "setup.txt: line 4|96 hex digits");
    snprintf(text, sizeof text, "536870912\n65\nc0%094d\n", 0);
    write_text("setup.txt", text);
    assert_refused(run(SETUP), "setup.txt: the file has 1 lines of points");
    write_text("setup.txt", "3\n0\n");
    assert_refused(run(SETUP), "setup.txt|no power of two");
    write_text("setup.txt", "{\n");
    assert_refused(run(SETUP), "setup.txt: line|cut short");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plonk_key_names_its_curve),
        cmocka_unit_test(a_header_is_not_believed),
        cmocka_unit_test(a_file_cut_anywhere_is_refused),
        cmocka_unit_test(vectors_start_with_their_length),
        cmocka_unit_test(a_kzg_setup_must_match_its_counts),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
