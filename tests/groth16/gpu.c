/* Proofs on a GPU, in the layout and under the limits that the arguments name. Each is verified, by
 * a verifier that the public pairing vectors vouch for. */
#include <stdio.h>
#include <string.h>

#include "groth16/jobs/key.h"
#include "groth16/support.h"

static wmsm_curve curve;
static wmsm_options options = {.size = sizeof options, .device = WMSM_DEVICE_GPU};
static wmsm_tuning tuning = {.size = sizeof tuning, .accumulator = WMSM_ACCUMULATOR_XYZZ};
static wmsm_context *context;
static wmsm_error error;

static wmsm_report prove_on_gpu(wmsm_context *on, wmsm_groth16_key *key, struct bytes wtns) {
    const wmsm_source source = source_of(wtns);
    struct proven proven;
    wmsm_groth16_prove_request request = prove_request(key, &source, &proven);
    request.skip_verification = 1; /* so that nothing but the GPU can have made it */
    wmsm_report report = WMSM_INIT(wmsm_report);
    assert_ok(wmsm_groth16_prove(on, &request, &report, &error), &error);
    assert_true(report.device == WMSM_DEVICE_GPU && !report.fell_back);
    assert_int_equal(report.field, tuning.field);
    assert_ok(verify(on, key, &proven, NULL, &error), &error);
    return report;
}

static void prove_files(struct files files) {
    wmsm_groth16_key *key = load(context, files.zkey);
    prove_on_gpu(context, key, files.wtns);
    wmsm_groth16_key_destroy(key);
    files_free(files);
}

static struct files public_files(const char *folder, const char *key) {
    return (struct files){read_vector(folder, key), read_vector(folder, "witness.wtns")};
}

static void the_public_keys_prove(void **state) {
    (void)state;
    if (curve == WMSM_BLS12_381) {
        prove_files(public_files("groth16-bls", "circuit.zkey"));
    } else {
        prove_files(public_files("groth16-poseidon", "circuit.zkey"));
        prove_files(public_files("groth16-rln", "rln_final.zkey"));
    }
}

/* A witness of bits has its own batches from 2^15 on. */
static void test_keys_of_every_shape_prove(void **state) {
    (void)state;
    static const uint64_t sizes[] = {4, 5, 130, 1024};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        prove_files(
            generate(context, curve, sizes[i], i % 2 ? WMSM_WITNESS_BITS : WMSM_WITNESS_DENSE));
    for (unsigned log = 11; test_full() && log <= 18; log++)
        for (wmsm_witness_kind kind = 0; kind <= WMSM_WITNESS_BITS; kind++)
            prove_files(generate(context, curve, ((uint64_t)1 << log) - log % 2 * 77, kind));
}

static void finish_task(struct gpu *gpu, struct task **task) {
    wmsm_status status;
    while ((status = task_advance(task, &error)) == WMSM_PENDING)
        gpu->device->ops->wait(gpu->device);
    assert_ok(status, &error);
}

/* With short segments, as a key has that is past one binding. */
static void rln_s_quotient_is_the_published_one(void **state) {
    (void)state;
    const struct files files = public_files("groth16-rln", "rln_final.zkey");
    const struct bytes expected = read_vector("groth16-rln", "h_scalars.bin");
    wmsm_groth16_key *key = load(context, files.zkey);
    assert_ok(wmsm_groth16_prepare(context, key, &error), &error);
    struct gpu *gpu = context->adapters->gpu;
    const struct proving_key *host = key->host;
    const struct scalar_source witness = {.order = &host->field->constants()->p,
                                          .layout = {.bytes = 32, .stride = 32},
                                          .bytes = section_of(files.wtns, 2).data};
    for (uint64_t segment_items = 1 << 11; segment_items <= 1 << 15; segment_items *= 2) {
        struct gpu_matrix matrix;
        struct proof_vectors vectors = {0};
        struct task *task;
        assert_ok(gpu_matrix_start(gpu, &host->matrix, segment_items, &matrix, &task, &error),
                  &error);
        finish_task(gpu, &task);
        assert_ok(proof_vectors_create(gpu, host, segment_items, &vectors, &error), &error);
        uint8_t *got = allocate(expected.size, 1);
        const struct quotient_work work = {&key->gpu->plan, &matrix, &witness, &vectors, got};
        assert_ok(quotient_start(gpu, &work, &task, &error), &error);
        finish_task(gpu, &task);
        assert_memory_equal(got, expected.data, expected.size);
        proof_vectors_return(&vectors);
        gpu_matrix_release(&matrix);
        free(got);
    }
    wmsm_groth16_key_destroy(key);
    free(expected.data);
    files_free(files);
}

static void a_bad_witness_is_not_blamed_on_the_gpu(void **state) {
    (void)state;
    const struct files files = generate(context, curve, 64, WMSM_WITNESS_DENSE);
    wmsm_groth16_key *key = load(context, files.zkey);
    const wmsm_source source = source_of(files.wtns);
    struct proven proven = {0};
    const wmsm_groth16_prove_request request = prove_request(key, &source, &proven);
    uint8_t *signal = section_of(files.wtns, 2).data + 40 * 32;

    signal[0] ^= 1;
    assert_failure(wmsm_groth16_prove(context, &request, NULL, &error), &error, WMSM_ERROR_WITNESS,
                   "does not satisfy");
    signal[0] ^= 1;
    signal[31] ^= 0x80;
    assert_int_equal(wmsm_groth16_prove(context, &request, NULL, &error), WMSM_ERROR_SCALAR);
    assert_int_equal(error.index, 40);
    assert_memory_equal(&proven, &(struct proven){0}, sizeof proven);
    signal[31] ^= 0x80;
    prove_on_gpu(context, key, files.wtns);
    wmsm_groth16_key_destroy(key);
    files_free(files);
}

static bool is_all_zero(struct gpu *gpu, const struct buffer *buffer) {
    const struct device_ops *ops = gpu->device->ops;
    struct device_buffer *mapped = buffer->handle;
    if (buffer->use == BUFFER_STORAGE) {
        assert_ok(ops->buffer_create(gpu->device, "copy", BUFFER_READBACK, buffer->bytes, &mapped,
                                     &error),
                  &error);
        const struct command copy = {
            .kind = COMMAND_COPY, .buffers = {buffer->handle, mapped}, .bytes = buffer->bytes};
        assert_ok(ops->submit(gpu->device, &copy, 1, &error), &error);
    }
    void *memory = NULL;
    wmsm_status status;
    while ((status = ops->map(gpu->device, mapped, buffer->bytes, &memory, &error)) == WMSM_PENDING)
        ops->wait(gpu->device);
    assert_ok(status, &error);
    const bool zero = words_are_zero(memory, (unsigned)(buffer->bytes / 8));
    ops->unmap(gpu->device, mapped, 0);
    if (mapped != buffer->handle) ops->buffer_release(gpu->device, mapped);
    return zero;
}

static void assert_wiped(struct gpu *gpu) {
    for (const struct buffer *idle = gpu->memory.idle;
         idle < gpu->memory.idle + gpu->memory.idle_count; idle++)
        if (idle->use != BUFFER_UNIFORM && !is_all_zero(gpu, idle))
            fail_test("the buffer '%s' was not wiped", idle->name);
}

static void a_proof_leaves_only_zeros_in_its_buffers(void **state) {
    (void)state;
    const struct files files = generate(context, curve, 256, WMSM_WITNESS_DENSE);
    wmsm_groth16_key *key = load(context, files.zkey);
    assert_ok(wmsm_groth16_prepare(context, key, &error), &error);
    struct gpu *gpu = context->adapters->gpu;
    memory_trim(&gpu->memory);
    prove_on_gpu(context, key, files.wtns);
    assert_true(gpu->memory.idle_count > 10);
    assert_wiped(gpu);

    /* The last signal is out of range, so this proof ends with the others staged. */
    const struct bytes signals = section_of(files.wtns, 2);
    signals.data[signals.size - 1] |= 0x80;
    const wmsm_source source = source_of(files.wtns);
    struct proven proven;
    const wmsm_groth16_prove_request request = prove_request(key, &source, &proven);
    assert_int_equal(wmsm_groth16_prove(context, &request, NULL, &error), WMSM_ERROR_SCALAR);
    assert_wiped(gpu);
    wmsm_groth16_key_destroy(key);
    files_free(files);
}

/* From room for everything, through streamed bases, to no room for the proof's own vectors. */
static void the_memory_budget_holds(void **state) {
    (void)state;
    const struct files files = generate(context, curve, 4096, WMSM_WITNESS_DENSE);
    static const uint64_t budgets[] = {8 << 20, 5 << 19, 3 << 18};
    for (size_t i = 0; i < COUNT_OF(budgets); i++) {
        wmsm_options limited = options;
        limited.max_memory = budgets[i];
        wmsm_context *small;
        assert_ok(wmsm_context_create(&limited, &small, &error), &error);
        wmsm_groth16_key *key = load(small, files.zkey);
        if (i == 2) {
            assert_failure(wmsm_groth16_prepare(small, key, &error), &error, WMSM_ERROR_LIMIT,
                           "budget");
        } else {
            const wmsm_report report = prove_on_gpu(small, key, files.wtns);
            assert_true(report.gpu_bytes <= budgets[i]);
            assert_int_equal(strstr(report.note, "streamed") != NULL, i == 1);
        }
        wmsm_groth16_key_destroy(key);
        wmsm_context_destroy(small);
    }
    files_free(files);
}

/* It fails for want of room with no other key there, which must not count against the key. */
static void ask_for_too_wide_a_window(wmsm_context *small, wmsm_groth16_key *key,
                                      struct bytes wtns) {
    const wmsm_source witness = source_of(wtns);
    struct proven proven;
    wmsm_groth16_prove_request request = prove_request(key, &witness, &proven);
    request.tuning = &(wmsm_tuning){.size = sizeof(wmsm_tuning), .window = 20};
    assert_failure(wmsm_groth16_prove(small, &request, NULL, &error), &error, WMSM_ERROR_LIMIT,
                   "budget");
}

static void keys_take_turns_in_a_budget_that_cannot_hold_them_all(void **state) {
    (void)state;
    enum { KEYS = 12 };
    const struct files files = generate(context, curve, 4096, WMSM_WITNESS_DENSE);
    wmsm_options limited = options;
    limited.max_memory = 5 << 19;
    wmsm_context *small;
    assert_ok(wmsm_context_create(&limited, &small, &error), &error);
    wmsm_groth16_key *keys[KEYS];
    for (size_t i = 0; i < KEYS; i++) {
        keys[i] = load(small, files.zkey);
        assert_ok(wmsm_groth16_prepare(small, keys[i], &error), &error);
        if (i == 0) ask_for_too_wide_a_window(small, keys[0], files.wtns);
    }
    assert_true(prove_on_gpu(small, keys[0], files.wtns).gpu_bytes <= limited.max_memory);
    for (size_t i = 0; i < KEYS; i++) wmsm_groth16_key_destroy(keys[i]);
    wmsm_context_destroy(small);
    files_free(files);
}

/* Usage: test_groth16_gpu CURVE LAYOUT LIMITS */
int main(int argc, char **argv) {
    if (argc != 4 || wmsm_curve_find(argv[1], &curve, NULL) != WMSM_OK) return 2;
    while (tuning.field < WMSM_FIELD_NARROW && strcmp(wmsm_field_name(tuning.field), argv[2]) != 0)
        tuning.field++;
    if (strcmp(argv[3], "adapter") != 0)
        options.limits = strcmp(argv[3], "compat") == 0 ? WMSM_LIMITS_COMPAT : WMSM_LIMITS_DEFAULT;
    options.tuning = &tuning;
    if (wmsm_context_create(&options, &context, NULL) != WMSM_OK) return 1;
    printf("Vectors from %s\n", vectors_folder());

    const struct CMUnitTest on_every_curve[] = {
        cmocka_unit_test(the_public_keys_prove),
        cmocka_unit_test(test_keys_of_every_shape_prove),
        cmocka_unit_test(a_bad_witness_is_not_blamed_on_the_gpu),
        cmocka_unit_test(a_proof_leaves_only_zeros_in_its_buffers),
    };
    const struct CMUnitTest on_bn254[] = {
        cmocka_unit_test(rln_s_quotient_is_the_published_one),
        cmocka_unit_test(the_memory_budget_holds),
        cmocka_unit_test(keys_take_turns_in_a_budget_that_cannot_hold_them_all),
    };
    int failures = cmocka_run_group_tests(on_every_curve, NULL, NULL);
    if (curve == WMSM_BN254) failures += cmocka_run_group_tests(on_bn254, NULL, NULL);
    wmsm_context_destroy(context);
    return failures;
}
