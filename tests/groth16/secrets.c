/* What a proof does with secrets, and with a system that fails it. The linker wraps getentropy and
 * the heap's calls. */
#include <errno.h>
#include <malloc.h>
#include <string.h>

#include "groth16/support.h"

int __real_getentropy(void *bytes, size_t count), __wrap_getentropy(void *bytes, size_t count);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size), *__wrap_realloc(void *block, size_t size);
void __real_free(void *block), __wrap_free(void *block);
void *__wrap_malloc(size_t size);

static int draws_left = -1, allocations_left = -1; /* until one fails; negative: none does */
static uint8_t forced_entropy;                     /* if not 0, every random byte */
static struct bytes *freed;                        /* if not NULL, gains each block that is freed */

int __wrap_getentropy(void *bytes, size_t count) {
    errno = EIO;
    if (draws_left-- == 0) return -1;
    if (!forced_entropy) return __real_getentropy(bytes, count);
    memset(bytes, forced_entropy, count);
    return 0;
}

/* New blocks are zeroed, so that a freed one holds only what was written to it. */
void *__wrap_calloc(size_t count, size_t size) {
    void *block = allocations_left-- == 0 ? NULL : __real_calloc(count, size);
    if (block) memset(block, 0, malloc_usable_size(block));
    return block;
}

void *__wrap_malloc(size_t size) { return __wrap_calloc(1, size); }

void *__wrap_realloc(void *block, size_t size) {
    return allocations_left-- == 0 ? NULL : __real_realloc(block, size);
}

void __wrap_free(void *block) {
    if (freed && block) append_bytes(freed, block, malloc_usable_size(block) / 8 * 8);
    __real_free(block);
}

static wmsm_status read_bytes(void *user, uint64_t offset, size_t count, void *out,
                              size_t *copied) {
    const struct bytes *file = user;
    *copied = offset < file->size ? file->size - (size_t)offset : 0;
    if (*copied > count) *copied = count;
    if (*copied) memcpy(out, file->data + offset, *copied);
    return WMSM_OK;
}

/* Through a read function, so that the library has to copy the witness. */
static wmsm_status try_prove(wmsm_context *context, wmsm_groth16_key *key, struct bytes wtns,
                             wmsm_error *error) {
    struct proven proven;
    const wmsm_source source = {sizeof source, .length = wtns.size, .read = read_bytes,
                                .user = &wtns};
    const wmsm_groth16_prove_request request = prove_request(key, &source, &proven);
    return wmsm_groth16_prove(context, &request, NULL, error);
}

static void a_failing_generator_fails_the_proof(void **state) {
    (void)state;
    wmsm_context *context = cpu_context(1);
    const struct files files = generate(context, WMSM_BN254, 8, WMSM_WITNESS_DENSE);
    wmsm_groth16_key *key = load(context, files.zkey);
    wmsm_error error;
    for (int draws = 0; draws < 2; draws++) {
        draws_left = draws;
        assert_failure(try_prove(context, key, files.wtns, &error), &error, WMSM_ERROR_RANDOM,
                       "secure random generator");
    }
    forced_entropy = 0xFF; /* the largest value to reduce */
    assert_ok(try_prove(context, key, files.wtns, &error), &error);
    forced_entropy = 0;
    wmsm_groth16_key_destroy(key);
    files_free(files);
    wmsm_context_destroy(context);
}

static int compare_words(const void *a, const void *b) { return memcmp(a, b, 8); }

/* Two proofs differ in their private signals and their blinding, and in nothing else. So a word
 * that only the first leaves in freed memory is a secret that was not wiped, or else a
 * time. Times lie apart, where a scalar or a point fills four words in a row. */
static void freed_memory_holds_no_secret(void **state) {
    (void)state;
    enum { SIZE = 5000 }; /* enough for the transform to work in tiles */
    wmsm_context *context = cpu_context(1);
    const struct files files = generate(context, WMSM_BN254, SIZE, WMSM_WITNESS_DENSE);
    wmsm_groth16_key *key = load(context, files.zkey);
    struct bytes logs[2] = {0};
    for (size_t i = 0; i < 2; i++) {
        uint8_t *signals = section_of(files.wtns, 2).data;
        for (size_t at = 3 * 32; i == 1 && at < SIZE * 32; at += 8) signals[at] ^= 1;
        freed = &logs[i];
        const wmsm_status status = try_prove(context, key, files.wtns, NULL);
        freed = NULL;
        assert_int_equal(status, i ? WMSM_ERROR_WITNESS : WMSM_OK);
    }
    qsort(logs[1].data, logs[1].size / 8, 8, compare_words);
    assert_true(logs[0].size > 4 * SIZE * 32);
    for (size_t at = 0, run = 0; at + 8 <= logs[0].size; at += 8) {
        const uint8_t *word = logs[0].data + at;
        const bool is_small = word[6] == 0 && word[7] == 0; /* as addresses are */
        run = is_small || bsearch(word, logs[1].data, logs[1].size / 8, 8, compare_words) ? 0
                                                                                          : run + 1;
        if (run == 4) fail_test("a secret at byte %zu of %zu that were freed", at, logs[0].size);
    }
    free(logs[0].data);
    free(logs[1].data);
    wmsm_groth16_key_destroy(key);
    files_free(files);
    wmsm_context_destroy(context);
}

static wmsm_status drop_bytes(void *user, const void *bytes, size_t count) {
    (void)user, (void)bytes, (void)count;
    return WMSM_OK;
}

static void every_allocation_may_fail(void **state) {
    (void)state;
    wmsm_context *context = cpu_context(1);
    struct files files = generate(context, WMSM_BN254, 8, WMSM_WITNESS_DENSE);
    const wmsm_source zkey = {sizeof zkey, .length = files.zkey.size, .read = read_bytes,
                              .user = &files.zkey};
    const wmsm_groth16_generate_request test_key = {sizeof test_key, WMSM_BN254, 4,
                                                    .write_zkey = drop_bytes};
    int allocations = 0;
    for (wmsm_status status = WMSM_ERROR_MEMORY; status != WMSM_OK; allocations++) {
        wmsm_groth16_key *key;
        wmsm_error error;
        allocations_left = allocations;
        status = try_load(context, zkey, WMSM_CHECK_CURVE, &key, &error);
        if (status == WMSM_OK) status = try_prove(context, key, files.wtns, &error);
        if (status == WMSM_OK) status = wmsm_groth16_generate(context, &test_key, &error);
        assert_int_equal(status, allocations_left < 0 ? WMSM_ERROR_MEMORY : WMSM_OK);
        allocations_left = -1;
        wmsm_groth16_key_destroy(key);
    }
    assert_true(allocations > 30);
    files_free(files);
    wmsm_context_destroy(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_failing_generator_fails_the_proof),
                                       cmocka_unit_test(freed_memory_holds_no_secret),
                                       cmocka_unit_test(every_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
