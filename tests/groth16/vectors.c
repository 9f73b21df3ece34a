/* Proofs with every Groth16 key of the public vectors, on the CPU. */
#include <stdio.h>
#include <string.h>

#include "groth16/support.h"

static void check_proof(struct bytes zkey, struct bytes wtns, wmsm_curve curve) {
    wmsm_context *context = cpu_context(2);
    wmsm_groth16_key *key;
    wmsm_error error;
    assert_ok(try_load(context, source_of(zkey), WMSM_CHECK_SUBGROUP, &key, &error), &error);
    const wmsm_groth16_key_info info = describe(key);
    assert_int_equal(info.curve, curve);
    assert_int_equal(info.signal_count, section_of(wtns, 2).size / 32);

    struct proven proven = prove(context, key, wtns);
    assert_memory_equal(proven.signals, section_of(wtns, 2).data + 32, 32 * info.public_count);
    assert_ok(verify(context, key, &proven, NULL, &error), &error);
    proven.signals[0][0] ^= 1;
    assert_int_equal(verify(context, key, &proven, NULL, &error), WMSM_ERROR_PROOF);
    wmsm_groth16_key_destroy(key);
    wmsm_context_destroy(context);
}

static void keys_with_a_witness(void **state) {
    (void)state;
    static const struct {
        const char *folder, *key;
        wmsm_curve curve;
    } sets[] = {{"groth16-rln", "rln_final.zkey", WMSM_BN254},
                {"groth16-poseidon", "circuit.zkey", WMSM_BN254},
                {"groth16-bls", "circuit.zkey", WMSM_BLS12_381}};
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        const struct files files = {read_vector(sets[i].folder, sets[i].key),
                                    read_vector(sets[i].folder, "witness.wtns")};
        check_proof(files.zkey, files.wtns, sets[i].curve);
        files_free(files);
    }
}

/* Their circuit is c = a b, with the signals 1, c, a, b. A test circuit of four signals lends the
 * frame of the .wtns. */
static void multipliers(void **state) {
    (void)state;
    static const uint8_t signals[4][32] = {{1}, {33}, {3}, {11}};
    wmsm_context *context = cpu_context(1);
    for (unsigned bls = 0; bls < 2; bls++) {
        const wmsm_curve curve = bls ? WMSM_BLS12_381 : WMSM_BN254;
        const struct files frame = generate(context, curve, 4, WMSM_WITNESS_DENSE);
        const struct bytes zkey = read_vector("groth16-mopro", bls ? "multiplier2_bls_final.zkey"
                                                                   : "multiplier2_final.zkey");
        memcpy(section_of(frame.wtns, 2).data, signals, sizeof signals);
        check_proof(zkey, frame.wtns, curve);
        free(zkey.data);
        files_free(frame);
    }
    wmsm_context_destroy(context);
}

static void a_key_is_unsafe_until_it_has_a_contribution(void **state) {
    (void)state;
    wmsm_context *context = cpu_context(1);
    const struct bytes zkey = read_vector("groth16-rln", "rln_final.zkey");
    wmsm_groth16_key *key = load(context, zkey);
    assert_false(describe(key).unsafe);
    assert_true(describe(key).host_bytes < zkey.size);
    wmsm_groth16_key_destroy(key);

    enum { GAMMA_AT = 340, DELTA_AT = 532, G2_BYTES = 128 };
    uint8_t *header = section_of(zkey, 2).data;
    memcpy(header + DELTA_AT, header + GAMMA_AT, G2_BYTES);
    key = load(context, zkey);
    assert_true(describe(key).unsafe);
    wmsm_groth16_key_destroy(key);
    free(zkey.data);
    wmsm_context_destroy(context);
}

int main(void) {
    printf("Vectors from %s\n", vectors_folder());
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_with_a_witness),
        cmocka_unit_test(multipliers),
        cmocka_unit_test(a_key_is_unsafe_until_it_has_a_contribution),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
