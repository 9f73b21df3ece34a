/* Keys made from parts. The oracle runs the whole setup, with its own root of unity, for
 *
 *     x x = y        y (x + 5) = out        and the rows that bind the signals 1 and out
 *
 * over the signals 1, out, x, y. test_groth16_parts [cpu|gpu] */
#include <string.h>

#include "groth16/support.h"
#include "support/oracle.h"

enum { SIGNALS = 4, DOMAIN = 4, TAU = 1234567, ALPHA = 11, BETA = 13, GAMMA = 17, DELTA = 19 };

static const uint8_t witness[SIGNALS][32] = {{1}, {72}, {3}, {9}};
static const uint32_t rows[3][4] = {{3, 2, 1, 0}, {0, 1, 1}, {0, 1}};
static const uint32_t signals[3][4] = {{1, 0, 3, 2}, {2, 2, 0}, {3, 1}};
static const uint8_t values[3][4][32] = {{{1}, {1}, {1}, {1}}, {{1}, {1}, {5}}, {{1}, {1}}};
static const uint64_t term_counts[3] = {4, 3, 2};

static wmsm_context *context;
static wmsm_device device = WMSM_DEVICE_CPU;

struct setup {
    const struct oracle *g1, *g2;
    uint8_t root[32], shift[32];
    uint8_t alpha[96], beta1[96], delta1[96], beta[192], gamma[192], delta[192];
    uint8_t a[SIGNALS * 96], b1[SIGNALS * 96], b2[SIGNALS * 192], c[SIGNALS * 96], h[DOMAIN * 96];
    wmsm_groth16_verifying_key verifying_key;
    wmsm_groth16_parts parts;
};

/* points[index] = k / divisor times the generator. */
static void put(const struct oracle *group, uint8_t *points, size_t index, const mpz_t k,
                unsigned long divisor) {
    mpz_t quotient;
    mpz_init_set_ui(quotient, divisor);
    mpz_invert(quotient, quotient, group->r);
    mpz_mul(quotient, quotient, k);
    mpz_mod(quotient, quotient, group->r);
    const struct oracle_point point = oracle_multiply(group, group->generator, quotient);
    oracle_write(group, &point, 1, points + index * group->point_bytes);
    mpz_clear(quotient);
}

static void put_small(const struct oracle *group, uint8_t *point, unsigned long k) {
    mpz_t own;
    mpz_init_set_ui(own, k);
    put(group, point, 0, own, 1);
    mpz_clear(own);
}

/* At tau, the polynomial that is 1 at w^index and 0 at the other powers of w, which has `order`. */
static void lagrange(mpz_t value, const mpz_t w, unsigned order, unsigned index, const mpz_t r) {
    mpz_t x, other, gap;
    mpz_inits(x, other, gap, NULL);
    mpz_powm_ui(x, w, index, r);
    mpz_set_ui(value, 1);
    for (unsigned i = 0; i < order; i++) {
        if (i == index) continue;
        mpz_powm_ui(other, w, i, r);
        mpz_sub(gap, x, other);
        mpz_invert(gap, gap, r);
        mpz_ui_sub(other, TAU, other);
        mpz_mul(value, value, other);
        mpz_mul(value, value, gap);
    }
    mpz_clears(x, other, gap, NULL);
}

static void put_signal(struct setup *setup, const mpz_t root, uint32_t signal) {
    mpz_t columns[3], term;
    mpz_inits(columns[0], columns[1], columns[2], term, NULL);
    for (size_t matrix = 0; matrix < 3; matrix++) {
        for (size_t i = 0; i < term_counts[matrix]; i++) {
            lagrange(term, root, DOMAIN, rows[matrix][i], setup->g1->r);
            if (signals[matrix][i] == signal)
                mpz_addmul_ui(columns[matrix], term, values[matrix][i][0]);
        }
    }
    put(setup->g1, setup->a, signal, columns[0], 1);
    put(setup->g1, setup->b1, signal, columns[1], 1);
    put(setup->g2, setup->b2, signal, columns[1], 1);
    mpz_addmul_ui(columns[2], columns[0], BETA);
    mpz_addmul_ui(columns[2], columns[1], ALPHA);
    put(setup->g1, setup->c, signal, columns[2], signal < 2 ? GAMMA : DELTA);
    mpz_clears(columns[0], columns[1], columns[2], term, NULL);
}

/* The root is the cube of snarkjs's, so a prover that ignores it fails. */
static void set_up(struct setup *setup, wmsm_curve curve, bool monomial) {
    const struct oracle *g1 = oracle_of(curve), *g2 = oracle_of(curve + 1);
    *setup = (struct setup){.g1 = g1, .g2 = g2};
    mpz_t shift, root, k;
    mpz_inits(shift, root, k, NULL);
    mpz_fdiv_q_ui(k, g1->r, 2 * DOMAIN);
    mpz_set_ui(shift, 125);
    mpz_powm(shift, shift, k, g1->r);
    mpz_powm_ui(root, shift, 2, g1->r);
    mpz_export(setup->shift, NULL, -1, 1, 0, 0, shift);
    mpz_export(setup->root, NULL, -1, 1, 0, 0, root);

    for (uint32_t signal = 0; signal < SIGNALS; signal++) put_signal(setup, root, signal);
    for (unsigned i = 0; i < DOMAIN; i++) {
        mpz_ui_pow_ui(k, TAU, DOMAIN);
        mpz_sub_ui(k, k, 1);
        for (unsigned power = 0; power < i; power++) mpz_mul_ui(k, k, TAU);
        if (!monomial) lagrange(k, shift, 2 * DOMAIN, 2 * i + 1, g1->r);
        put(g1, setup->h, i, k, DELTA);
    }
    if (monomial) memset(setup->h + (DOMAIN - 1) * g1->point_bytes, 0xFF, g1->point_bytes);
    mpz_clears(shift, root, k, NULL);
    put_small(g1, setup->alpha, ALPHA);
    put_small(g1, setup->beta1, BETA);
    put_small(g1, setup->delta1, DELTA);
    put_small(g2, setup->beta, BETA);
    put_small(g2, setup->gamma, GAMMA);
    put_small(g2, setup->delta, DELTA);

    setup->verifying_key = (wmsm_groth16_verifying_key){.size = sizeof setup->verifying_key,
                                                        .curve = curve,
                                                        .public_count = 1,
                                                        .alpha = setup->alpha,
                                                        .beta = setup->beta,
                                                        .gamma = setup->gamma,
                                                        .delta = setup->delta,
                                                        .ic = setup->c};
    setup->parts =
        (wmsm_groth16_parts){.size = sizeof setup->parts,
                             .verifying_key = &setup->verifying_key,
                             .signal_count = SIGNALS,
                             .domain_size = DOMAIN,
                             .root = setup->root,
                             .shift = monomial ? NULL : setup->shift,
                             .beta1 = setup->beta1,
                             .delta1 = setup->delta1,
                             .a = setup->a,
                             .b1 = setup->b1,
                             .b2 = setup->b2,
                             .c = setup->c + 2 * g1->point_bytes,
                             .h = setup->h,
                             .matrix_a = {term_counts[0], rows[0], signals[0], values[0]},
                             .matrix_b = {term_counts[1], rows[1], signals[1], values[1]}};
}

static wmsm_status load_parts(const wmsm_groth16_parts *parts, wmsm_groth16_key **key,
                              wmsm_error *error) {
    const wmsm_groth16_key_request request = {.size = sizeof request, .parts = parts};
    return wmsm_groth16_key_load(context, &request, key, error);
}

static wmsm_status prove_example(wmsm_groth16_key *key, bool verifies, struct proven *proven,
                                 wmsm_error *error) {
    wmsm_groth16_prove_request request = prove_request(key, NULL, proven);
    wmsm_report report = WMSM_INIT(wmsm_report);
    request.witness = witness;
    request.witness_count = SIGNALS;
    request.skip_verification = !verifies;
    const wmsm_status status = wmsm_groth16_prove(context, &request, &report, error);
    if (status == WMSM_OK) assert_true(report.device == device && !report.fell_back);
    return status;
}

/* With gamma and IC, and then without them. */
static void both_forms_of_h_prove(void **state) {
    (void)state;
    for (unsigned i = 0; i < (device == WMSM_DEVICE_CPU ? 4 : 2); i++) {
        struct setup setup;
        struct proven proven;
        wmsm_groth16_key *key, *partial;
        wmsm_error error;
        set_up(&setup, i < 2 ? WMSM_BN254 : WMSM_BLS12_381, i % 2);
        assert_ok(load_parts(&setup.parts, &key, &error), &error);
        assert_ok(prove_example(key, true, &proven, &error), &error);

        setup.verifying_key.gamma = setup.verifying_key.ic = NULL;
        assert_ok(load_parts(&setup.parts, &partial, &error), &error);
        assert_failure(prove_example(partial, true, &proven, &error), &error, WMSM_ERROR_ARGUMENT,
                       "skip_verification");
        memset(&proven, 0, sizeof proven);
        assert_ok(prove_example(partial, false, &proven, &error), &error);
        assert_ok(verify(context, key, &proven, NULL, &error), &error);
        wmsm_groth16_verifier *verifier;
        assert_int_equal(wmsm_groth16_verifier_from_key(partial, &verifier, NULL),
                         WMSM_ERROR_ARGUMENT);
        wmsm_groth16_key_destroy(partial);
        wmsm_groth16_key_destroy(key);
    }
}

static void wrong_parts_are_named(void **state) {
    (void)state;
    struct setup setup;
    set_up(&setup, WMSM_BN254, false);
    static const char *const words[] = {"does not have order 4", "not a square root",
                                        "not a power of two",    "matrix B, term 1",
                                        "cannot hold",           "b2 is NULL"};
    wmsm_groth16_parts cases[COUNT_OF(words)];
    for (size_t i = 0; i < COUNT_OF(cases); i++) cases[i] = setup.parts;
    cases[0].root = setup.shift;
    cases[1].shift = setup.root;
    cases[2].domain_size = 3;
    cases[3].matrix_b.signals = (const uint32_t[]){2, SIGNALS, 0};
    cases[4].signal_count = 1;
    cases[5].b2 = NULL;
    wmsm_groth16_key *key;
    wmsm_error error;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_failure(load_parts(&cases[i], &key, &error), &error, WMSM_ERROR_ARGUMENT, words[i]);
    setup.h[64] ^= 1;
    assert_failure(load_parts(&setup.parts, &key, &error), &error, WMSM_ERROR_POINT, "H, point 1");
}

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "gpu") == 0) device = WMSM_DEVICE_GPU;
    const wmsm_options options = {.size = sizeof options, .device = device};
    if (wmsm_context_create(&options, &context, NULL) != WMSM_OK) return 1;
    const struct CMUnitTest tests[] = {cmocka_unit_test(both_forms_of_h_prove),
                                       cmocka_unit_test(wrong_parts_are_named)};
    const int result = cmocka_run_group_tests(tests, NULL, NULL);
    wmsm_context_destroy(context);
    return result;
}
