/* librapidsnark's statuses and buffer rules, on the CPU. bindings/rapidsnark/check has the GPU, a
 * real client and snarkjs's verifier. */
#include "support/testing.h"

#include <jansson.h>
#include <prover.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <verifier.h>

enum { ROOM = 2048, UNTOUCHED = 0x5A };

struct file {
    char path[1024];
    char *bytes; /* with a terminator */
    size_t size;
};

static struct circuit {
    const char *folder;
    struct file zkey, wtns, signals, verification_key;
} circuits[] = {{.folder = "groth16-poseidon"}, {.folder = "groth16-bls"}};

static const struct circuit *const poseidon = &circuits[0], *const bls = &circuits[1];

static void read_file(struct file *file, const char *folder, const char *name) {
    snprintf(file->path, sizeof file->path, "%s/%s/%s", vectors_folder(), folder, name);
    FILE *stream = fopen(file->path, "rb");
    if (!stream) fail_test("cannot read %s", file->path);
    file->bytes = allocate(1 << 20, 1);
    file->size = fread(file->bytes, 1, (1 << 20) - 1, stream);
    fclose(stream);
}

struct call {
    int status;
    char proof[ROOM], signals[ROOM], message[ROOM];
    unsigned long long proof_size, signals_size;
};

#define OUTPUTS(call)                                                                              \
    (call).proof, &(call).proof_size, (call).signals, &(call).signals_size, (call).message, ROOM

static struct call with_room(unsigned long long proof_size, unsigned long long signals_size) {
    struct call call = {.proof_size = proof_size, .signals_size = signals_size};
    memset(call.proof, UNTOUCHED, ROOM);
    memset(call.signals, UNTOUCHED, ROOM);
    return call;
}

static struct call prove(const struct file *zkey, const struct file *wtns, struct call call) {
    call.status = groth16_prover(zkey->bytes, zkey->size, wtns->bytes, wtns->size, OUTPUTS(call));
    return call;
}

static int verify(const struct circuit *circuit, const char *proof, const char *signals) {
    return groth16_verify(proof, signals, circuit->verification_key.bytes, NULL, 0);
}

static void assert_proven(const struct circuit *circuit, const struct call *call) {
    if (call->status != PROVER_OK) fail_test("%s", call->message);
    assert_int_equal(call->proof_size, strlen(call->proof));
    assert_int_equal(call->signals_size, strlen(call->signals));
    assert_int_equal(verify(circuit, call->proof, call->signals), VERIFIER_VALID_PROOF);
    json_t *signals = json_loads(call->signals, 0, NULL);
    json_t *expected = json_loads(circuit->signals.bytes, 0, NULL);
    assert_true(json_equal(signals, expected));
    json_decref(signals);
    json_decref(expected);
}

static void every_way_to_prove_fits_the_stated_sizes(void **state) {
    (void)state;
    for (const struct circuit *c = circuits; c < circuits + COUNT_OF(circuits); c++) {
        unsigned long long proof_size, of_bytes, of_path;
        groth16_proof_size(&proof_size);
        assert_false(
            groth16_public_size_for_zkey_buf(c->zkey.bytes, c->zkey.size, &of_bytes, NULL, 0));
        assert_false(groth16_public_size_for_zkey_file(c->zkey.path, &of_path, NULL, 0));
        assert_int_equal(of_bytes, of_path);

        struct call calls[4];
        for (size_t i = 0; i < COUNT_OF(calls); i++) calls[i] = with_room(proof_size, of_bytes);
        calls[0] = prove(&c->zkey, &c->wtns, calls[0]);
        calls[1].status =
            groth16_prover_zkey_file(c->zkey.path, c->wtns.bytes, c->wtns.size, OUTPUTS(calls[1]));

        void *provers[2], *copy = memcpy(allocate(c->zkey.size, 1), c->zkey.bytes, c->zkey.size);
        assert_false(groth16_prover_create(&provers[0], copy, c->zkey.size, NULL, 0));
        assert_false(groth16_prover_create_zkey_file(&provers[1], c->zkey.path, NULL, 0));
        free(copy);
        for (size_t i = 0; i < 2; i++) {
            calls[2 + i].status = groth16_prover_prove(provers[i], c->wtns.bytes, c->wtns.size,
                                                       OUTPUTS(calls[2 + i]));
            groth16_prover_destroy(provers[i]);
        }
        for (size_t i = 0; i < COUNT_OF(calls); i++) assert_proven(c, &calls[i]);
    }
}

static void short_buffers_give_sizes_that_will_do(void **state) {
    (void)state;
    const unsigned long long length =
        prove(&bls->zkey, &bls->wtns, with_room(ROOM, ROOM)).signals_size;
    const unsigned long long sizes[][2] = {{0, 0}, {100, ROOM}, {ROOM, length}};
    for (size_t i = 0; i < 30; i++) {
        struct call call =
            prove(&bls->zkey, &bls->wtns, with_room(sizes[i % 3][0], sizes[i % 3][1]));
        assert_int_equal(call.status, PROVER_ERROR_SHORT_BUFFER);
        assert_true(call.message[0] && call.proof[0] == UNTOUCHED && call.signals[0] == UNTOUCHED);
        assert_int_equal(call.signals_size, length + 1);
        call = prove(&bls->zkey, &bls->wtns, call);
        assert_proven(bls, &call);
        assert_int_equal(call.signals[length + 1], UNTOUCHED);
    }
}

static void assert_refused(struct call call, int status, const char *words) {
    if (call.status != status || !strstr(call.message, words))
        fail_test("status %d: %s", call.status, call.message);
    assert_int_equal(call.proof[0], UNTOUCHED);
}

static void bad_input_has_its_status_and_cause(void **state) {
    (void)state;
    const struct call room = with_room(ROOM, ROOM);
    const struct file *zkey = &poseidon->zkey, *wtns = &poseidon->wtns, nothing = {0};
    struct file cut = *zkey, untrue = *wtns;
    cut.size /= 2;
    untrue.bytes = memcpy(allocate(wtns->size, 1), wtns->bytes, wtns->size);
    untrue.bytes[wtns->size - 32] ^= 1;

    assert_refused(prove(zkey, &bls->wtns, room), PROVER_INVALID_WITNESS_LENGTH, "4 signals");
    assert_refused(prove(zkey, &untrue, room), PROVER_ERROR, "witness");
    assert_refused(prove(zkey, zkey, room), PROVER_ERROR, "the witness: ");
    assert_refused(prove(&cut, wtns, room), PROVER_ERROR, "the key: ");
    assert_refused(prove(&nothing, wtns, room), PROVER_ERROR, "zkey_buffer is NULL");
    assert_refused(prove(zkey, &nothing, room), PROVER_ERROR, "wtns_buffer is NULL");
    free(untrue.bytes);

    const char *paths[] = {"no-such.zkey", vectors_folder(), wtns->path};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        struct call call = room;
        call.status = groth16_prover_zkey_file(paths[i], wtns->bytes, wtns->size, OUTPUTS(call));
        assert_refused(call, PROVER_ERROR, paths[i]);
    }

    char message[8] = "#######";
    unsigned long long size;
    assert_int_equal(groth16_public_size_for_zkey_file("no-such.zkey", &size, message, 4),
                     PROVER_ERROR);
    assert_memory_equal(message, "no-\0###", 8);
    assert_int_equal(groth16_public_size_for_zkey_buf(wtns->bytes, wtns->size, &size, NULL, 9),
                     PROVER_ERROR);
    groth16_prover_destroy(NULL);
}

static void the_verifier_tells_invalid_from_unreadable(void **state) {
    (void)state;
    struct call call = prove(&poseidon->zkey, &poseidon->wtns, with_room(ROOM, ROOM));
    assert_int_equal(verify(poseidon, call.proof, "[\"1\"]"), VERIFIER_INVALID_PROOF);
    assert_int_equal(verify(poseidon, call.proof, "[\"1\", \"2\"]"), VERIFIER_ERROR);
    assert_int_equal(verify(poseidon, call.proof, "[\"1\""), VERIFIER_ERROR);
    assert_int_equal(verify(poseidon, NULL, call.signals), VERIFIER_ERROR);
    assert_int_equal(verify(poseidon, "{}", call.signals), VERIFIER_ERROR);
    assert_int_equal(verify(bls, call.proof, call.signals), VERIFIER_ERROR);
    call.proof[40] ^= 1; /* a digit of the first point, which leaves its curve */
    assert_int_equal(verify(poseidon, call.proof, call.signals), VERIFIER_INVALID_PROOF);
}

struct caller {
    pthread_t thread;
    void *prover;
    struct call call;
};

static void *prove_on_a_thread(void *argument) {
    struct caller *caller = argument;
    caller->call.status = groth16_prover_prove(caller->prover, poseidon->wtns.bytes,
                                               poseidon->wtns.size, OUTPUTS(caller->call));
    return NULL;
}

static void threads_share_a_prover(void **state) {
    (void)state;
    void *prover;
    assert_false(groth16_prover_create_zkey_file(&prover, poseidon->zkey.path, NULL, 0));
    struct caller callers[4];
    for (size_t i = 0; i < COUNT_OF(callers); i++) {
        callers[i] = (struct caller){.prover = prover, .call = with_room(ROOM, ROOM)};
        assert_false(pthread_create(&callers[i].thread, NULL, prove_on_a_thread, &callers[i]));
    }
    for (size_t i = 0; i < COUNT_OF(callers); i++) pthread_join(callers[i].thread, NULL);
    for (size_t i = 0; i < COUNT_OF(callers); i++) assert_proven(poseidon, &callers[i].call);
    groth16_prover_destroy(prover);
}

static int read_circuits(void **state) {
    (void)state;
    for (struct circuit *c = circuits; c < circuits + COUNT_OF(circuits); c++) {
        read_file(&c->zkey, c->folder, "circuit.zkey");
        read_file(&c->wtns, c->folder, "witness.wtns");
        read_file(&c->signals, c->folder, "public.json");
        read_file(&c->verification_key, c->folder, "verification_key.json");
    }
    return setenv("WMSM_RAPIDSNARK_DEVICE", "cpu", 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_share_a_prover),
        cmocka_unit_test(every_way_to_prove_fits_the_stated_sizes),
        cmocka_unit_test(short_buffers_give_sizes_that_will_do),
        cmocka_unit_test(bad_input_has_its_status_and_cause),
        cmocka_unit_test(the_verifier_tells_invalid_from_unreadable),
    };
    return cmocka_run_group_tests(tests, read_circuits, NULL);
}
