/* Proving and verifying through the public calls, on the CPU, with generated keys. */
#include <string.h>

#include "groth16/support.h"
#include "support/oracle.h"

static const wmsm_curve curves[] = {WMSM_BN254, WMSM_BLS12_381};

struct fixture {
    wmsm_context *context;
    struct files files;
    wmsm_groth16_key *key;
    uint8_t *signals; /* in the .wtns */
};

static struct fixture fixture_of(wmsm_curve curve, uint64_t size, wmsm_witness_kind kind) {
    struct fixture f = {.context = cpu_context(1 + (uint32_t)size % 3)};
    f.files = generate(f.context, curve, size, kind);
    f.key = load(f.context, f.files.zkey);
    f.signals = section_of(f.files.wtns, 2).data;
    return f;
}

static void fixture_free(struct fixture f) {
    wmsm_groth16_key_destroy(f.key);
    wmsm_context_destroy(f.context);
    files_free(f.files);
}

/* A proof that must fail, and must leave its results alone. */
static void assert_refused(struct fixture f, struct bytes wtns, wmsm_status status,
                           const char *words) {
    static const struct proven untouched;
    struct proven proven = {0};
    const wmsm_source source = source_of(wtns);
    const wmsm_groth16_prove_request request = prove_request(f.key, &source, &proven);
    wmsm_error error;
    assert_failure(wmsm_groth16_prove(f.context, &request, NULL, &error), &error, status, words);
    assert_memory_equal(&proven, &untouched, sizeof proven);
}

static void test_keys_of_many_sizes_prove(void **state) {
    (void)state;
    static const uint64_t sizes[] = {4, 5, 8, 37, 128, 1030};
    for (size_t i = 0; i < 4 * COUNT_OF(sizes); i++) {
        const wmsm_witness_kind kind = i / 2 % 2;
        const struct fixture f = fixture_of(curves[i % 2], sizes[i / 4], kind);
        const wmsm_groth16_key_info info = describe(f.key);
        assert_true(info.unsafe && info.signal_count == sizes[i / 4] && info.public_count == 2);
        assert_true(info.domain_size >= info.signal_count &&
                    info.domain_size < 2 * info.signal_count);

        size_t bits = 0, ones = 0;
        for (size_t s = 0; s < info.signal_count; s++) {
            static const uint8_t zeros[31];
            const uint8_t *signal = f.signals + 32 * s;
            bits += signal[0] <= 1 && memcmp(signal + 1, zeros, sizeof zeros) == 0;
            ones += signal[0] & 1;
        }
        assert_int_equal(bits, kind == WMSM_WITNESS_BITS ? info.signal_count : 1);
        if (info.signal_count > 1000) assert_true(ones > 400 && ones < 600);

        const struct proven proven = prove(f.context, f.key, f.files.wtns);
        wmsm_error error;
        assert_ok(verify(f.context, f.key, &proven, NULL, &error), &error);
        fixture_free(f);
    }
}

/* Equal A or equal B would mean that r or s repeats. */
static void every_proof_is_blinded_anew(void **state) {
    (void)state;
    const struct fixture f = fixture_of(WMSM_BN254, 8, WMSM_WITNESS_DENSE);
    const struct proven first = prove(f.context, f.key, f.files.wtns);
    const struct proven second = prove(f.context, f.key, f.files.wtns);
    assert_memory_not_equal(first.a, second.a, 32);
    assert_memory_not_equal(first.b, second.b, 32);
    assert_memory_not_equal(first.c, second.c, 32);
    fixture_free(f);
}

static void a_wrong_signal_gives_no_proof(void **state) {
    (void)state;
    const struct fixture f = fixture_of(WMSM_BN254, 20, WMSM_WITNESS_DENSE);
    for (size_t signal = 0; signal < 20; signal++) {
        f.signals[32 * signal + 5] ^= 1;
        assert_refused(f, f.files.wtns, WMSM_ERROR_WITNESS,
                       signal ? "does not satisfy" : "not the constant 1");
        f.signals[32 * signal + 5] ^= 1;
    }

    /* The caller may opt out, and then gets an invalid proof. */
    struct proven proven;
    const wmsm_source source = source_of(f.files.wtns);
    wmsm_groth16_prove_request request = prove_request(f.key, &source, &proven);
    wmsm_error error;
    request.skip_verification = 1;
    f.signals[32 * 7] ^= 1;
    assert_ok(wmsm_groth16_prove(f.context, &request, NULL, &error), &error);
    assert_int_equal(verify(f.context, f.key, &proven, NULL, &error), WMSM_ERROR_PROOF);
    fixture_free(f);
}

static void a_witness_of_another_kind_is_named(void **state) {
    (void)state;
    const struct fixture f = fixture_of(WMSM_BN254, 20, WMSM_WITNESS_DENSE);
    const struct files longer = generate(f.context, WMSM_BN254, 21, WMSM_WITNESS_DENSE);
    const struct files other = generate(f.context, WMSM_BLS12_381, 20, WMSM_WITNESS_DENSE);
    assert_refused(f, longer.wtns, WMSM_ERROR_WITNESS, "has 21 signals and the key has 20");
    assert_refused(f, other.wtns, WMSM_ERROR_WITNESS, "for bls12-381 and the key is for bn254");
    assert_refused(f, f.files.zkey, WMSM_ERROR_FORMAT, "it is a proving key");
    assert_refused(f, (struct bytes){f.files.wtns.data, f.files.wtns.size - 1}, WMSM_ERROR_FORMAT,
                   "cut short");
    mpz_export(f.signals + 32 * 9, NULL, -1, 1, 0, 0, oracle_of(WMSM_BN254)->r);
    assert_refused(f, f.files.wtns, WMSM_ERROR_SCALAR, "signal 9: not below the group order");
    files_free(longer);
    files_free(other);
    fixture_free(f);
}

static void witnesses_and_proofs_come_in_any_encoding(void **state) {
    (void)state;
    enum { SIZE = 12, STRIDE = 40 };
    static const char *const presets[] = {"eip196", "arkworks-compressed", "gnark-memory",
                                          "arkworks-memory-bool"};
    for (size_t i = 0; i < 2 * COUNT_OF(presets); i++) {
        const wmsm_curve curve = curves[i % 2];
        const struct fixture f = fixture_of(curve, SIZE, WMSM_WITNESS_DENSE);
        wmsm_encoding encoding = WMSM_INIT(wmsm_encoding);
        wmsm_error error;
        assert_ok(wmsm_encoding_preset(presets[i / 2], curve, &encoding, &error), &error);
        encoding.scalar_stride = STRIDE;

        uint8_t witness[SIZE][STRIDE] = {0};
        mpz_t value;
        mpz_init(value);
        for (size_t s = 0; s < SIZE; s++) {
            uint8_t little[32] = {0};
            mpz_import(value, 32, -1, 1, 0, 0, f.signals + 32 * s);
            mpz_mul_2exp(value, value, encoding.scalar_montgomery_bits);
            mpz_mod(value, value, oracle_of(curve)->r);
            mpz_export(little, NULL, -1, 1, 0, 0, value);
            for (size_t b = 0; b < 32; b++)
                witness[s][b] = little[encoding.byte_order ? 31 - b : b];
        }
        mpz_clear(value);

        struct proven proven;
        wmsm_groth16_prove_request request = prove_request(f.key, NULL, &proven);
        request.witness = witness;
        request.witness_count = SIZE;
        request.scalar_encoding = request.point_encoding = &encoding;
        assert_ok(wmsm_groth16_prove(f.context, &request, NULL, &error), &error);
        assert_memory_equal(proven.signals, f.signals + 32, 64);
        assert_ok(verify(f.context, f.key, &proven, &encoding, &error), &error);
        assert_int_not_equal(verify(f.context, f.key, &proven, NULL, &error), WMSM_OK);
        request.witness_count--;
        assert_int_equal(wmsm_groth16_prove(f.context, &request, NULL, NULL), WMSM_ERROR_WITNESS);
        fixture_free(f);
    }
}

static void the_verifier_refuses_what_it_must(void **state) {
    (void)state;
    struct random random = random_seeded(1);
    for (size_t i = 0; i < COUNT_OF(curves); i++) {
        const struct fixture f = fixture_of(curves[i], 6 + i, WMSM_WITNESS_BITS);
        const struct proven good = prove(f.context, f.key, f.files.wtns);
        wmsm_error error;
        for (unsigned which = 0; which < 3; which++) {
            const struct oracle *group = oracle_of(curves[i] + (which == 1));
            struct proven bad = good;
            uint8_t *point = (uint8_t *[]){bad.a, bad.b, bad.c}[which];
            const struct oracle_point own = oracle_read(group, point);
            const struct oracle_point others[] = {oracle_negate(group, own), group->identity};
            for (size_t j = 0; j < COUNT_OF(others); j++) {
                oracle_write(group, &others[j], 1, point);
                assert_int_equal(verify(f.context, f.key, &bad, NULL, &error), WMSM_ERROR_PROOF);
            }
            point[0] = 1;
            assert_failure(verify(f.context, f.key, &bad, NULL, &error), &error, WMSM_ERROR_POINT,
                           "not on the curve");
            memset(point, 0xFF, group->element_bytes);
            assert_int_equal(verify(f.context, f.key, &bad, NULL, &error), WMSM_ERROR_POINT);
            assert_int_equal(error.index, which);
            if (group->prime_order) continue;

            /* In G1 the pairing itself would not notice this. */
            const struct oracle_point torsion =
                oracle_multiply(group, oracle_random_outsider(group, &random), group->r);
            oracle_write(group, (struct oracle_point[]){oracle_add(group, own, torsion)}, 1, point);
            assert_failure(verify(f.context, f.key, &bad, NULL, &error), &error, WMSM_ERROR_POINT,
                           "outside the prime-order subgroup");
            assert_int_equal(error.index, which);
        }

        /* Public signal 0 is 0, and r would pass for it. */
        struct proven aliased = good;
        mpz_export(aliased.signals[0], NULL, -1, 1, 0, 0, oracle_of(curves[i])->r);
        assert_failure(verify(f.context, f.key, &aliased, NULL, &error), &error, WMSM_ERROR_SCALAR,
                       "signal 0: not below");
        fixture_free(f);
    }
}

static void a_verifier_survives_export(void **state) {
    (void)state;
    const struct fixture f = fixture_of(WMSM_BN254, 9, WMSM_WITNESS_DENSE);
    const struct proven proven = prove(f.context, f.key, f.files.wtns);
    uint8_t g1[4][64], g2[3][128];
    wmsm_groth16_verifier *verifier;
    wmsm_error error;
    assert_ok(wmsm_groth16_verifier_from_key(f.key, &verifier, &error), &error);
    assert_ok(wmsm_groth16_verifier_export(verifier, NULL, g1, g2, &error), &error);
    wmsm_groth16_verifier_destroy(verifier);

    wmsm_groth16_verifying_key points = {sizeof points, WMSM_BN254, 2,     NULL, g1[0],
                                         g2[0],         g2[1],      g2[2], g1[1]};
    assert_ok(wmsm_groth16_verifier_create(&points, &verifier, &error), &error);
    wmsm_groth16_verify_request request = {.size = sizeof request,
                                           .verifier = verifier,
                                           .public_count = 2,
                                           .public_signals = proven.signals,
                                           .a = proven.a,
                                           .b = proven.b,
                                           .c = proven.c};
    wmsm_job *job;
    assert_ok(wmsm_groth16_verify_start(f.context, &request, &job, &error), &error);
    assert_ok(wmsm_job_wait(job, WMSM_FOREVER, &error), &error);
    wmsm_job_destroy(job);
    request.public_count = 1;
    assert_failure(wmsm_groth16_verify(f.context, &request, &error), &error, WMSM_ERROR_ARGUMENT,
                   "takes 2 public signals, not 1");
    wmsm_groth16_verifier_destroy(verifier);

    struct random random = random_seeded(2);
    const struct oracle *twist = oracle_of(WMSM_BN254_G2);
    oracle_write(twist, (struct oracle_point[]){oracle_random_outsider(twist, &random)}, 1, g2[2]);
    assert_failure(wmsm_groth16_verifier_create(&points, &verifier, &error), &error,
                   WMSM_ERROR_POINT, "delta: outside");
    memset(g2[1], 0, sizeof g2[1]);
    assert_failure(wmsm_groth16_verifier_create(&points, &verifier, &error), &error,
                   WMSM_ERROR_POINT, "gamma: is at infinity");
    g1[3][0] ^= 1;
    assert_failure(wmsm_groth16_verifier_create(&points, &verifier, &error), &error,
                   WMSM_ERROR_POINT, "IC, point 2: not on the curve");
    points.curve = WMSM_BLS12_377;
    assert_failure(wmsm_groth16_verifier_create(&points, &verifier, &error), &error,
                   WMSM_ERROR_ARGUMENT, "not bls12-377");
    fixture_free(f);
}

static wmsm_status refuse_bytes(void *user, const void *bytes, size_t count) {
    (void)bytes, (void)count;
    ++*(unsigned *)user;
    return WMSM_ERROR_LIMIT;
}

static void generating_is_repeatable_and_can_fail(void **state) {
    (void)state;
    wmsm_context *one = cpu_context(1), *three = cpu_context(3);
    const struct files a = generate(one, WMSM_BN254, 600, WMSM_WITNESS_DENSE);
    const struct files b = generate(three, WMSM_BN254, 600, WMSM_WITNESS_DENSE);
    assert_int_equal(a.zkey.size, b.zkey.size);
    assert_memory_equal(a.zkey.data, b.zkey.data, a.zkey.size);

    unsigned calls = 0;
    wmsm_groth16_generate_request request = {sizeof request, WMSM_BN254, 4,
                                             .write_zkey = refuse_bytes, .zkey_user = &calls};
    wmsm_error error;
    assert_failure(wmsm_groth16_generate(one, &request, &error), &error, WMSM_ERROR_LIMIT, "write");
    request.constraint_count = 3;
    assert_failure(wmsm_groth16_generate(one, &request, &error), &error, WMSM_ERROR_ARGUMENT,
                   "at least 4");
    request.constraint_count = (1 << 27) + 1;
    assert_failure(wmsm_groth16_generate(one, &request, &error), &error, WMSM_ERROR_LIMIT, "2^27");
    assert_int_equal(calls, 1);
    files_free(a);
    files_free(b);
    wmsm_context_destroy(one);
    wmsm_context_destroy(three);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_keys_of_many_sizes_prove),
        cmocka_unit_test(every_proof_is_blinded_anew),
        cmocka_unit_test(a_wrong_signal_gives_no_proof),
        cmocka_unit_test(a_witness_of_another_kind_is_named),
        cmocka_unit_test(witnesses_and_proofs_come_in_any_encoding),
        cmocka_unit_test(the_verifier_refuses_what_it_must),
        cmocka_unit_test(a_verifier_survives_export),
        cmocka_unit_test(generating_is_repeatable_and_can_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
