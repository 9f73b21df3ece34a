/* Loading .zkey files: as streams, in other orders, and damaged. */
#include <stdatomic.h>
#include <string.h>

#include "groth16/support.h"
#include "support/oracle.h"

enum { ENTRY_BYTES = 44, SIZES_AT = 72, POINTS_AT = 84 /* in section 2, on BN254 */ };

static wmsm_context *context;
static struct files files;

static int set_up(void **state) {
    (void)state;
    context = cpu_context(2);
    files = generate(context, WMSM_BN254, 50, WMSM_WITNESS_DENSE);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    files_free(files);
    wmsm_context_destroy(context);
    return 0;
}

static struct bytes copy_of(struct bytes file) {
    struct bytes copy = {0};
    assert_int_equal(append_bytes(&copy, file.data, file.size), WMSM_OK);
    return copy;
}

/* A download: pieces of any size, some of them late, and never the same byte twice. `gap` zeros
 * that take no memory follow the first `gap_at` bytes. */
struct download {
    struct bytes file;
    struct random random;
    uint64_t position, gap_at, gap;
    uint64_t stalls_at; /* if not 0 */
    atomic_bool stalled, went_back;
};

static wmsm_status read_download(void *user, uint64_t offset, size_t count, void *out,
                                 size_t *copied) {
    struct download *self = user;
    if (offset < self->position) self->went_back = true;
    self->stalled = self->stalls_at && offset >= self->stalls_at;
    if (self->stalled || random_below(&self->random, 8) == 0) return WMSM_PENDING;
    const uint64_t piece = 1 + random_below(&self->random, 3000);
    for (*copied = 0; *copied < count && *copied < piece; ++*copied, offset++) {
        const bool is_gap = offset >= self->gap_at && offset < self->gap_at + self->gap;
        const uint64_t at = offset < self->gap_at ? offset : offset - self->gap;
        if (!is_gap && at >= self->file.size) break;
        ((uint8_t *)out)[*copied] = is_gap ? 0 : self->file.data[at];
    }
    self->position = offset;
    return WMSM_OK;
}

static wmsm_source source_of_download(struct download *download) {
    download->random = random_seeded(1);
    return (wmsm_source){sizeof(wmsm_source), .length = WMSM_UNKNOWN_LENGTH, .read = read_download,
                         .user = download};
}

static void assert_proves(wmsm_source source) {
    wmsm_groth16_key *key;
    wmsm_error error;
    assert_ok(try_load(context, source, WMSM_CHECK_SUBGROUP, &key, &error), &error);
    prove(context, key, files.wtns);
    wmsm_groth16_key_destroy(key);
}

/* Frees the file. */
static void assert_refused(struct bytes file, wmsm_status status, const char *words) {
    wmsm_groth16_key *key;
    wmsm_error error;
    assert_failure(try_load(context, source_of(file), WMSM_CHECK_SUBGROUP, &key, &error), &error,
                   status, words);
    assert_null(key);
    free(file.data);
}

/* The proof is queued behind its key's load. */
static void a_key_and_a_witness_stream_forward(void **state) {
    (void)state;
    struct download zkey = {.file = files.zkey}, wtns = {.file = files.wtns};
    const wmsm_source sources[] = {source_of_download(&zkey), source_of_download(&wtns)};
    const wmsm_groth16_key_request load = {.size = sizeof load, .zkey = &sources[0]};
    wmsm_groth16_key *key;
    wmsm_job *loading, *proving;
    wmsm_error error;
    struct proven proven;
    assert_ok(wmsm_groth16_key_load_start(context, &load, &key, &loading, &error), &error);
    const wmsm_groth16_prove_request request = prove_request(key, &sources[1], &proven);
    assert_ok(wmsm_groth16_prove_start(context, &request, &proving, &error), &error);
    assert_ok(wmsm_job_wait(proving, WMSM_FOREVER, &error), &error);
    assert_ok(verify(context, key, &proven, NULL, &error), &error);
    assert_false(zkey.went_back || wtns.went_back);
    wmsm_job_destroy(proving);
    wmsm_job_destroy(loading);
    wmsm_groth16_key_destroy(key);
}

static void a_stalled_load_shows_progress_and_can_be_cancelled(void **state) {
    (void)state;
    struct download zkey = {.file = files.zkey, .stalls_at = files.zkey.size - 4000};
    wmsm_source source = source_of_download(&zkey);
    const wmsm_groth16_key_request load = {.size = sizeof load, .zkey = &source};
    wmsm_groth16_key *key;
    wmsm_job *job;
    wmsm_error error;
    assert_ok(wmsm_groth16_key_load_start(context, &load, &key, &job, &error), &error);
    while (!zkey.stalled) assert_int_equal(wmsm_job_wait(job, 1, &error), WMSM_PENDING);
    assert_true(wmsm_job_progress(job) > 0.5 && wmsm_job_progress(job) < 1);
    assert_failure(wmsm_groth16_key_describe(key, &WMSM_INIT(wmsm_groth16_key_info), &error),
                   &error, WMSM_ERROR_ARGUMENT, "still loading");
    wmsm_job_cancel(job);
    assert_int_equal(wmsm_job_wait(job, WMSM_FOREVER, &error), WMSM_ERROR_CANCELLED);

    struct proven proven;
    source = source_of(files.wtns);
    const wmsm_groth16_prove_request request = prove_request(key, &source, &proven);
    assert_failure(wmsm_groth16_prove(context, &request, NULL, &error), &error,
                   WMSM_ERROR_CANCELLED, "failed to load");
    wmsm_job_destroy(job);
    wmsm_groth16_key_destroy(key);
}

static void append_section(struct bytes *file, uint32_t id, uint64_t size, struct bytes content) {
    append_bytes(file, &id, sizeof id);
    append_bytes(file, &size, sizeof size);
    if (content.size) append_bytes(file, content.data, content.size);
}

static void sections_lie_in_any_order_and_past_4_gib(void **state) {
    (void)state;
    static const uint32_t orders[][10] = {{1, 2, 4, 3, 9, 8, 5, 6, 7, 10},
                                          {10, 9, 8, 7, 6, 5, 4, 3, 2, 1}};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        struct download zkey = {.file = copy_of((struct bytes){files.zkey.data, 12}),
                                .gap_at = 24,
                                .gap = (uint64_t)5 << 30};
        zkey.file.data[8]++;
        append_section(&zkey.file, 99, zkey.gap, (struct bytes){0});
        for (size_t j = 0; j < 10; j++) {
            const struct bytes content = section_of(files.zkey, orders[i][j]);
            append_section(&zkey.file, orders[i][j], content.size, content);
        }
        assert_proves(source_of_download(&zkey));
        free(zkey.file.data);
    }
}

static void coefficients_come_in_any_order(void **state) {
    (void)state;
    struct random random = random_seeded(2);
    const struct bytes file = copy_of(files.zkey), section = section_of(file, 4);
    uint8_t(*entries)[ENTRY_BYTES] = (void *)(section.data + 4), held[ENTRY_BYTES];
    for (size_t i = section.size / ENTRY_BYTES; i-- > 1;) {
        const size_t other = (size_t)random_below(&random, i);
        memcpy(held, entries[i], ENTRY_BYTES);
        memcpy(entries[i], entries[other], ENTRY_BYTES);
        memcpy(entries[other], held, ENTRY_BYTES);
    }
    assert_proves(source_of(file));
    free(file.data);
}

static void damage_is_named(void **state) {
    (void)state;
    static const struct {
        uint32_t section, at, value;
        wmsm_status status;
        const char *words;
    } cases[] = {
        {1, 0, 2, WMSM_ERROR_FORMAT, "for PLONK, not for Groth16"},
        {2, 4, 7, WMSM_ERROR_FORMAT, "not that of a known pairing curve"},
        {2, SIZES_AT, 51, WMSM_ERROR_FORMAT, "section 5 (A) is cut short"},
        {2, SIZES_AT, 1 << 28, WMSM_ERROR_FORMAT, "cut short"},
        {2, SIZES_AT + 4, 50, WMSM_ERROR_FORMAT, "50 public signals of 50"},
        {2, SIZES_AT + 8, 63, WMSM_ERROR_FORMAT, "not a power of two"},
        {2, POINTS_AT, 7, WMSM_ERROR_POINT, "alpha: not on the curve"},
        {2, POINTS_AT + 384, 7, WMSM_ERROR_POINT, "delta in G1: not on the curve"},
        {3, 64, 7, WMSM_ERROR_POINT, "IC, point 1: not on the curve"},
        {4, 4, 2, WMSM_ERROR_FORMAT, "coefficient 0 names matrix 2"},
        {4, 8, 64, WMSM_ERROR_FORMAT, "coefficient 0 names constraint 64"},
        {4, 12 + ENTRY_BYTES, 50, WMSM_ERROR_FORMAT, "coefficient 1 names signal 50"},
        {4, ENTRY_BYTES, UINT32_MAX, WMSM_ERROR_FORMAT, "coefficient 0 is not below"},
        {7, 128 * 49, 7, WMSM_ERROR_POINT, "B2, point 49: not on the curve"},
        {9, 64 * 63, 7, WMSM_ERROR_POINT, "H, point 63: not on the curve"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct bytes file = copy_of(files.zkey);
        memcpy(section_of(file, cases[i].section).data + cases[i].at, &cases[i].value, 4);
        assert_refused(file, cases[i].status, cases[i].words);
    }
    assert_refused(copy_of(files.wtns), WMSM_ERROR_FORMAT, "it is a witness");

    const struct bytes unblinded = copy_of(files.zkey);
    memset(section_of(unblinded, 2).data + POINTS_AT + 384, 0, 64);
    assert_refused(unblinded, WMSM_ERROR_POINT, "delta in G1: is at infinity");
}

/* Wherever it ends, and whether or not its length is known. */
static void a_cut_file_is_refused(void **state) {
    (void)state;
    for (size_t size = files.zkey.size - 1; size > 4; size -= 1 + size / 5) {
        struct download zkey = {.file = {files.zkey.data, size}};
        wmsm_groth16_key *key;
        wmsm_error error;
        assert_refused(copy_of(zkey.file), WMSM_ERROR_FORMAT, "cut short");
        assert_failure(try_load(context, source_of_download(&zkey), WMSM_CHECK_NONE, &key, &error),
                       &error, WMSM_ERROR_FORMAT, "cut short");
    }
}

/* The subgroup check finds it at once; without that, the proof's verification does. */
static void a_point_outside_the_subgroup_gives_no_proof(void **state) {
    (void)state;
    const struct oracle *twist = oracle_of(WMSM_BN254_G2);
    struct random random = random_seeded(3);
    const struct bytes file = copy_of(files.zkey);
    wmsm_encoding encoding = WMSM_INIT(wmsm_encoding);
    wmsm_error error;
    uint8_t plain[128];
    oracle_write(twist, (struct oracle_point[]){oracle_random_outsider(twist, &random)}, 1, plain);
    assert_ok(wmsm_encoding_preset("snarkjs", WMSM_BN254_G2, &encoding, &error), &error);
    assert_ok(wmsm_points_convert(WMSM_BN254_G2, NULL, plain, 1, WMSM_CHECK_CURVE, &encoding,
                                  section_of(file, 7).data + 128 * 5, &error),
              &error);

    struct proven proven;
    const wmsm_source source = source_of(files.wtns);
    const wmsm_groth16_prove_request request = prove_request(load(context, file), &source, &proven);
    assert_failure(wmsm_groth16_prove(context, &request, NULL, &error), &error, WMSM_ERROR_POINT,
                   "the key is damaged");
    wmsm_groth16_key_destroy(request.key);
    assert_refused(file, WMSM_ERROR_POINT, "B2, point 5: ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_key_and_a_witness_stream_forward),
        cmocka_unit_test(a_stalled_load_shows_progress_and_can_be_cancelled),
        cmocka_unit_test(sections_lie_in_any_order_and_past_4_gib),
        cmocka_unit_test(coefficients_come_in_any_order),
        cmocka_unit_test(damage_is_named),
        cmocka_unit_test(a_cut_file_is_refused),
        cmocka_unit_test(a_point_outside_the_subgroup_gives_no_proof),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
