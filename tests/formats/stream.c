/* Keys and witnesses as a prover reads them: forward, in pieces, and with interruptions. */
#include "trickle.h"

#include <string.h>

#include "formats/wtns.h"
#include "formats/zkey.h"

#define RLN_KEY "groth16-rln/rln_final.zkey"
#define SMALL_KEY "groth16-bls/circuit.zkey"

enum { PIECE_BYTES = 1000 };

/* Where a section's content lies, by a walk that shares nothing with the library's. */
static uint8_t *section_of(struct blob file, uint32_t id) {
    uint8_t *at = file.bytes + 12;
    while (load_le32(at) != id) at += 12 + load_le64(at + 4);
    return at + 12;
}

struct outcome {
    wmsm_error error;
    struct zkey_header header;
    uint64_t items[ZKEY_H + 1];
};

/* Streams a key to its end. Pieces are compared with `file`, if there is one. */
static struct outcome stream(wmsm_source source, const struct blob *file, size_t piece_bytes) {
    struct outcome outcome = {0};
    struct reader reader;
    struct zkey zkey = {0};
    struct zkey_piece piece;
    wmsm_status status = reader_init(&reader, &source, &outcome.error);
    while (status == WMSM_OK || status == WMSM_PENDING) {
        status = zkey_open(&zkey, &reader, &outcome.error);
        if (status == WMSM_OK)
            status = zkey_next(&zkey, &reader, piece_bytes, &piece, &outcome.error);
        if (status != WMSM_OK) continue;
        if (piece.section == ZKEY_END) break;
        const size_t item_bytes =
            piece.group ? group_host_point_bytes(piece.group) : ZKEY_COEFFICIENT_BYTES;
        assert_true(piece.count * item_bytes <= piece_bytes);
        assert_int_equal(piece.first, outcome.items[piece.section]);
        outcome.items[piece.section] += piece.count;
        if (!file) continue;
        const uint8_t *items = section_of(*file, piece.section) + (piece.group ? 0 : 4);
        assert_memory_equal(piece.bytes, items + piece.first * item_bytes,
                            piece.count * item_bytes);
    }
    outcome.header = zkey.header;
    reader_release(&reader);
    return outcome;
}

static void assert_refused(wmsm_source source, wmsm_status status, const char *cause) {
    const wmsm_error error = stream(source, NULL, PIECE_BYTES).error;
    if (error.status != status || !strstr(error.message, cause))
        fail_test("expected \"%s\", but got status %d, \"%s\"", cause, error.status, error.message);
}

static void a_key_streams_forward(void **state) {
    (void)state;
    const struct blob file = load_vector(RLN_KEY);
    struct trickle known = {.file = file}, unknown = {.file = file};
    const wmsm_source sources[] = {memory_source(file), trickle_source(&known, file.size),
                                   trickle_source(&unknown, WMSM_UNKNOWN_LENGTH)};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        const struct outcome outcome = stream(sources[i], &file, PIECE_BYTES);
        assert_ok(outcome.error.status, &outcome.error);
        assert_int_equal(outcome.header.g2->id, WMSM_BN254_G2);
        assert_int_equal(outcome.items[ZKEY_B2], 5844);
        assert_int_equal(outcome.items[ZKEY_IC] + outcome.items[ZKEY_C], 5844);
        assert_int_equal(outcome.items[ZKEY_H], 8192);
        assert_int_equal(outcome.items[ZKEY_COEFFICIENTS], load_le32(section_of(file, 4)));
        assert_memory_equal(outcome.header.delta2, section_of(file, 2) + 660 - 128, 128);
    }
    free(file.bytes);
}

static void a_key_cut_anywhere_is_refused(void **state) {
    (void)state;
    struct blob file = load_vector(SMALL_KEY);
    while (--file.size >= 4) {
        struct trickle trickle = {.file = file};
        assert_refused(memory_source(file), WMSM_ERROR_FORMAT, "cut short");
        assert_refused(trickle_source(&trickle, WMSM_UNKNOWN_LENGTH), WMSM_ERROR_FORMAT,
                       "cut short");
    }
    free(file.bytes);
}

static void damage_is_named(void **state) {
    (void)state;
    static const struct {
        uint32_t section;
        int offset;
        uint8_t value;
        const char *cause;
    } cases[] = {
        {1, 0, 2, "is for PLONK"},
        {1, 0, 7, "protocol 7"},
        {2, 4, 0, "not that of a known pairing curve"},
        {2, 56, 0, "group order is not that of bls12-381"},
        {2, 92, 200, "200 public signals"},
        {2, 96, 3, "not a power of two"},
        {4, 0, 200, "its 200 coefficients take"},
        {4, 4, 2, "coefficient 0 names matrix 2"},
        {4, 8, 200, "coefficient 0 names constraint 200"},
        {4, 12, 200, "coefficient 0 names signal 200"},
        {4, 47, 0x74, "coefficient 0 is not below the group order"},
        {6, -12, 5, "section 5 twice"},
        {6, -12, 20, "lacks section 6 (B1)"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct blob file = load_vector(SMALL_KEY);
        section_of(file, cases[i].section)[cases[i].offset] = cases[i].value;
        assert_refused(memory_source(file), WMSM_ERROR_FORMAT, cases[i].cause);
        free(file.bytes);
    }
}

static void other_files_are_named(void **state) {
    (void)state;
    static char texts[][2][48] = {{"wtns....", "it is a witness"},
                                  {"\x1f\x8b\x08....", "gzip"},
                                  {"version https://git-lfs.github.com/spec/v1", "Git LFS"},
                                  {"<!DOCTYPE html>", "web page"},
                                  {"", "empty"}};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_refused(memory_source((struct blob){(uint8_t *)texts[i][0], strlen(texts[i][0])}),
                       WMSM_ERROR_FORMAT, texts[i][1]);
}

static void a_failed_read_is_no_fault_of_the_file(void **state) {
    (void)state;
    struct trickle trickle = {load_vector(SMALL_KEY), .fails_at = 2000};
    assert_refused(trickle_source(&trickle, trickle.file.size), WMSM_ERROR_READ, "read at byte");
    free(trickle.file.bytes);
}

/* The small key, with 2^26 points of zeros, 6 GiB, in place of its section H. */
struct stretched {
    struct blob file;
    uint64_t h_offset, old_size, new_size;
};

static wmsm_status read_stretched(void *user, uint64_t offset, size_t count, void *out,
                                  size_t *copied) {
    const struct stretched *key = user;
    const uint64_t h_end = key->h_offset + key->new_size;
    *copied = 1;
    if (offset < key->h_offset) {
        *(uint8_t *)out = key->file.bytes[offset];
    } else if (offset >= h_end) {
        *(uint8_t *)out = key->file.bytes[offset - key->new_size + key->old_size];
    } else { /* the reader does not look at points, so they need not be written */
        *copied = count < h_end - offset ? count : (size_t)(h_end - offset);
    }
    return WMSM_OK;
}

static void a_key_may_pass_4_gib(void **state) {
    (void)state;
    const uint32_t domain = 1 << 26;
    struct stretched key = {load_vector(SMALL_KEY), .new_size = (uint64_t)domain * 96};
    uint8_t *h = section_of(key.file, ZKEY_H);
    key.h_offset = (uint64_t)(h - key.file.bytes);
    key.old_size = load_le64(h - 8);
    memcpy(section_of(key.file, 2) + 96, &domain, sizeof domain);
    memcpy(h - 8, &key.new_size, sizeof key.new_size);
    const wmsm_source source = {sizeof source, .read = read_stretched, .user = &key,
                                .length = key.file.size - key.old_size + key.new_size};
    const struct outcome outcome = stream(source, NULL, 1 << 20);
    assert_ok(outcome.error.status, &outcome.error);
    assert_int_equal(outcome.items[ZKEY_H], domain);
    free(key.file.bytes);
}

static void a_witness_streams_forward(void **state) {
    (void)state;
    struct trickle trickle = {.file = load_vector("groth16-rln/witness.wtns")};
    const wmsm_source source = trickle_source(&trickle, WMSM_UNKNOWN_LENGTH);
    struct reader reader;
    struct wtns wtns = {0};
    const uint8_t *values;
    wmsm_error error;
    wmsm_status status;
    assert_ok(reader_init(&reader, &source, &error), &error);
    while ((status = wtns_open(&wtns, &reader, &error)) == WMSM_PENDING) continue;
    assert_ok(status, &error);
    assert_int_equal(wtns.group->id, WMSM_BN254);
    assert_int_equal(wtns.count, 5844);
    while ((status = wtns_values(&wtns, &reader, 1, 5843, &values, &error)) == WMSM_PENDING)
        continue;
    assert_ok(status, &error);
    assert_memory_equal(values, section_of(trickle.file, 2) + 32, 5843 * 32);
    reader_release(&reader);
    free(trickle.file.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_key_streams_forward),
        cmocka_unit_test(a_key_cut_anywhere_is_refused),
        cmocka_unit_test(damage_is_named),
        cmocka_unit_test(other_files_are_named),
        cmocka_unit_test(a_failed_read_is_no_fault_of_the_file),
        cmocka_unit_test(a_key_may_pass_4_gib),
        cmocka_unit_test(a_witness_streams_forward),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
