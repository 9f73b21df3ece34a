/* The stages of the CPU prover, against the inner values that snarkjs computes for RLN. */
#include <stdio.h>
#include <string.h>

#include "groth16/cpu.h"
#include "groth16/support.h"
#include "groth16/witness.h"
#include "groth16/zkey_loader.h"
#include "math/host_points.h"

static struct oracle_element element_at(const struct oracle *oracle, const json_t *json) {
    const bool is_pair = json_is_array(json);
    mpz_t c0, c1;
    mpz_init_set_str(c0, json_string_value(is_pair ? json_array_get(json, 0) : json), 10);
    mpz_init_set_str(c1, is_pair ? json_string_value(json_array_get(json, 1)) : "0", 10);
    const struct oracle_element element = element_of(&oracle->field, c0, c1);
    mpz_clears(c0, c1, NULL);
    return element;
}

static struct oracle_point expected_sum(const struct oracle *oracle, const char *name) {
    json_t *all = read_json("groth16-rln", "expected_msm.json");
    const json_t *sum = json_object_get(all, name);
    const struct oracle_point point = {element_at(oracle, json_object_get(sum, "x")),
                                       element_at(oracle, json_object_get(sum, "y"))};
    json_decref(all);
    return point;
}

static void load_key(struct pool *pool, struct proving_key *key) {
    const struct bytes file = read_vector("groth16-rln", "rln_final.zkey");
    const wmsm_source source = source_of(file);
    struct zkey_loader loader = {0};
    wmsm_error error;
    assert_ok(reader_init(&loader.reader, &source, &error), &error);
    assert_ok(zkey_load(&loader, pool, key, &(struct control){0}, &error), &error);
    zkey_loader_release(&loader);
    free(file.data);
}

static void read_signals(const struct proving_key *key, uint64_t *signals) {
    const struct bytes file = read_vector("groth16-rln", "witness.wtns");
    const wmsm_source source = source_of(file);
    struct witness witness = {0};
    wmsm_error error;
    assert_ok(reader_init(&witness.reader, &source, &error), &error);
    assert_ok(witness_open(&witness, key, &(struct control){0}, &error), &error);
    assert_ok(signals_read(&witness.source, 0, key->signal_count, signals, &error), &error);
    witness_release(&witness);
    free(file.data);
}

static void rln_has_the_inner_values_of_snarkjs(void **state) {
    (void)state;
    struct proving_key key = {0};
    struct control control = {0};
    struct pool *pool;
    wmsm_error error;
    assert_ok(pool_create(3, &pool, &error), &error);
    load_key(pool, &key);
    const size_t words = (size_t)key.domain * SCALAR_WORDS;
    uint64_t *signals = allocate(key.signal_count + 3 * (size_t)key.domain, SCALAR_BYTES);
    uint64_t *a = signals + (size_t)key.signal_count * SCALAR_WORDS;
    read_signals(&key, signals);

    /* In two ranges, as workers would. */
    const uint32_t cuts[] = {0, 1001, key.domain};
    for (size_t i = 0; i < 2; i++) {
        uint64_t *out = a + (size_t)cuts[i] * SCALAR_WORDS;
        cpu_rows(pool, &key, signals, cuts[i], cuts[i + 1] - cuts[i], out, out + words,
                 out + 2 * words);
    }
    assert_ok(cpu_quotient(pool, &key, a, &control, &error), &error);
    const struct bytes h = read_vector("groth16-rln", "h_scalars.bin");
    assert_int_equal(h.size, words * 8);
    assert_memory_equal(a, h.data, h.size);
    free(h.data);

    struct proof_sums sums;
    const struct subject g1 = {key.g1, oracle_of(WMSM_BN254)};
    const struct subject g2 = {key.g2, oracle_of(WMSM_BN254_G2)};
    for (enum proof_sum which = 0; which < SUM_COUNT; which++)
        assert_ok(cpu_sum(pool, &key, signals, which, &sums, &control, &error), &error);
    assert_point(g1, &sums.a, expected_sum(g1.oracle, "A"));
    assert_point(g1, &sums.b1, expected_sum(g1.oracle, "B1"));
    assert_point(g2, &sums.b2, expected_sum(g2.oracle, "B2"));
    assert_point(g1, &sums.c,
                 oracle_add(g1.oracle, expected_sum(g1.oracle, "C"), expected_sum(g1.oracle, "H")));

    /* The check notices a fault in any one sum, on one thread as on several. */
    for (unsigned fault = 0; fault <= SUM_COUNT; fault++) {
        struct proof_sums given = sums;
        group_point *const each[] = {&given.a, &given.b1, &given.b2, &given.c};
        struct finish finish;
        struct proof proof;
        if (fault < SUM_COUNT) (fault == SUM_B2 ? key.g2 : key.g1)->double_times(each[fault], 1);
        assert_ok(finish_prepare(&finish, &key, pool, signals + SCALAR_WORDS, true, &error),
                  &error);
        finish_assemble(&finish, &key, pool, &given, &proof);
        const wmsm_status expected = fault < SUM_COUNT ? WMSM_ERROR_WITNESS : WMSM_OK;
        assert_int_equal(finish_check(&finish, &key, pool, &proof, &error), expected);
        assert_int_equal(finish_check(&finish, &key, NULL, &proof, &error), expected);
    }
    free(signals);
    key_release(&key);
    pool_destroy(pool);
}

int main(void) {
    printf("Vectors from %s\n", vectors_folder());
    const struct CMUnitTest tests[] = {cmocka_unit_test(rln_has_the_inner_values_of_snarkjs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
