/* The pairing checks of Ethereum's precompiles: EIP-197 and EIP-2537. */
#include <stdio.h>
#include <string.h>

#include <wmsm/encoding.h>

#include "curve/pairing/pairing.h"
#include "groth16/support.h"

/* Decodes one point from hex digits into a host point, and passes over them. */
static void take_point(const char **hex, wmsm_curve curve, const char *preset, uint64_t *point) {
    wmsm_encoding from = WMSM_INIT(wmsm_encoding), to = from;
    wmsm_error error;
    uint8_t bytes[WMSM_MAX_POINT_BYTES];
    size_t size;
    assert_ok(wmsm_encoding_preset(preset, curve, &from, &error), &error);
    assert_ok(wmsm_encoding_preset("mont", curve, &to, &error), &error);
    assert_ok(wmsm_encoding_sizes(curve, &from, &size, NULL, &error), &error);
    assert_true(strlen(*hex) >= 2 * size);
    for (size_t i = 0; i < size; i++, *hex += 2)
        bytes[i] = (uint8_t)strtoul((char[]){(*hex)[0], (*hex)[1], 0}, NULL, 16);
    assert_ok(wmsm_points_convert(curve, &from, bytes, 1, WMSM_CHECK_CURVE, &to, point, &error),
              &error);
}

static void check_file(wmsm_curve curve, const char *preset, const char *name, size_t case_count) {
    enum { MOST_TERMS = 16 };
    static struct miller_lines lines[MOST_TERMS];
    const struct pairing *pairing = pairing_find(curve);
    json_t *cases = read_json("pairing", name);
    assert_int_equal(json_array_size(cases), case_count);
    for (size_t i = 0; i < case_count; i++) {
        const json_t *each = json_array_get(cases, i);
        const char *input = json_string_value(json_object_get(each, "Input"));
        const char *expected = json_string_value(json_object_get(each, "Expected"));
        uint64_t p[MOST_TERMS][MAX_POINT_WORDS], q[MAX_POINT_WORDS];
        struct miller_term terms[MOST_TERMS];
        size_t count = 0;
        for (; *input; count++) {
            assert_true(count < MOST_TERMS);
            take_point(&input, pairing->g1, preset, p[count]);
            take_point(&input, pairing->g2, preset, q);
            assert_true(pairing->prepare(&lines[count], q));
            terms[count] = (struct miller_term){p[count], &lines[count]};
        }
        struct miller_value f;
        pairing->miller_loop(&f, terms, count);
        if (pairing->is_one(&f) != (expected[63] == '1'))
            fail_test("%s", json_string_value(json_object_get(each, "Name")));
    }
    json_decref(cases);
}

static void bn254(void **state) {
    (void)state;
    check_file(WMSM_BN254, "eip196", "bn256Pairing.json", 14);
}

static void bls12_381(void **state) {
    (void)state;
    check_file(WMSM_BLS12_381, "eip2537", "blsPairing.json", 106);
}

int main(void) {
    printf("Vectors from %s\n", vectors_folder());
    const struct CMUnitTest tests[] = {cmocka_unit_test(bn254), cmocka_unit_test(bls12_381)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
