/* EIP-4844: blobs and their commitments under Ethereum's trusted setup. */
#include <string.h>

#include "vectors/vectors.h"

enum { LOG_TERMS = 12, TERMS = 1 << LOG_TERMS, POINT_BYTES = 48, VALID_BLOBS = 7 };

static wmsm_encoding blob_encoding(void) {
    return (wmsm_encoding){.size = sizeof(wmsm_encoding),
                           .byte_order = WMSM_BIG_ENDIAN,
                           .scalar_range = WMSM_SCALARS_BELOW_R};
}

static const char *after(const char *text, const char *mark) {
    const char *found = strstr(text, mark);
    if (!found) fail_test("a file lacks \"%s\"", mark);
    return found + strlen(mark);
}

/* The Lagrange points, which a blob takes in bit-reversed order. */
static wmsm_bases *load_setup(void) {
    const struct bytes file = read_vector("kzg4844/trusted_setup.txt");
    uint8_t *points = allocate(TERMS, POINT_BYTES);
    const char *line = after((const char *)file.data, "4096\n65\n");
    for (size_t i = 0; i < TERMS; i++, line += 2 * POINT_BYTES + 1) {
        size_t reversed = 0;
        for (size_t bit = 0; bit < LOG_TERMS; bit++) reversed = reversed << 1 | (i >> bit & 1);
        const struct bytes point = from_hex(line);
        assert_int_equal(point.size, POINT_BYTES);
        memcpy(points + reversed * POINT_BYTES, point.data, POINT_BYTES);
        free(point.data);
    }
    const wmsm_encoding zcash = preset("zcash-compressed");
    wmsm_bases *bases = load(&zcash, points, TERMS);
    free(points);
    free(file.data);
    return bases;
}

/* `commitment` is NULL for a case that has none. */
static struct bytes read_blob(const char *kind, int number, struct bytes *commitment) {
    char name[64];
    snprintf(name, sizeof name, "kzg4844/%s_blob_%d.yaml", kind, number);
    const struct bytes file = read_vector(name);
    const struct bytes blob = from_hex(after((const char *)file.data, "blob: '0x"));
    if (commitment) *commitment = from_hex(after((const char *)file.data, "output: '0x"));
    free(file.data);
    assert_int_equal(blob.size, TERMS * ORACLE_SCALAR_BYTES);
    return blob;
}

static void assert_commits(wmsm_bases *setup, int number) {
    const wmsm_encoding scalars = blob_encoding(), zcash = preset("zcash-compressed");
    struct bytes expected;
    const struct bytes blob = read_blob("valid", number, &expected);
    uint8_t commitment[POINT_BYTES];
    const wmsm_msm msm = {
        .size = sizeof msm, .count = TERMS, .scalars = blob.data, .result = commitment};
    compute(setup, &scalars, &zcash, &msm, 1);
    assert_memory_equal(commitment, expected.data, POINT_BYTES);
    free(expected.data);
    free(blob.data);
}

static void assert_refused(wmsm_bases *setup, int number, uint64_t index) {
    const wmsm_encoding scalars = blob_encoding();
    const struct bytes blob = read_blob("invalid", number, NULL);
    uint8_t sum[WMSM_MAX_POINT_BYTES];
    const wmsm_msm msm = {.size = sizeof msm, .count = TERMS, .scalars = blob.data, .result = sum};
    const wmsm_request request = {.size = sizeof request,
                                  .msm_count = 1,
                                  .msms = &msm,
                                  .bases = setup,
                                  .scalar_encoding = &scalars};
    wmsm_error error;
    assert_int_equal(wmsm_compute(subject.context, &request, NULL, &error), WMSM_ERROR_SCALAR);
    assert_int_equal(error.index, index);
    free(blob.data);
}

/* The other two invalid blobs have the wrong length: tests/cli puts those to the command. */
void blob_commitments(void **state) {
    (void)state;
    wmsm_bases *setup = load_setup();
    assert_refused(setup, 0, 0);
    assert_refused(setup, 1, 2111);
    for (int number = 0; number < VALID_BLOBS; number++) assert_commits(setup, number);
    wmsm_bases_destroy(setup);
}
