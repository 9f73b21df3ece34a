/* Ethereum's precompiles: EIP-196, EIP-2537 and EIP-2539. */
#include <string.h>

#include "vectors/vectors.h"

enum { WORD = 32, PADDED_ELEMENT = 64 };

static const char *text_of(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    if (!text) fail_test("a case lacks %s", key);
    return text;
}

static size_t padded_point_bytes(void) { return 2 * PADDED_ELEMENT * subject.oracle->field.degree; }

/* Call data is records of a point and its scalar, which the library reads where they lie. */
static wmsm_encoding interleaved(void) {
    wmsm_encoding encoding = preset("eip2537");
    encoding.point_stride = encoding.scalar_stride = (uint32_t)padded_point_bytes() + WORD;
    return encoding;
}

static void assert_expected(const json_t *test_case, size_t index, const uint8_t *sum) {
    const struct bytes expected = from_hex(text_of(test_case, "Expected"));
    assert_true(expected.size >= 2 * WORD);
    if (memcmp(sum, expected.data, expected.size) != 0) fail_test("case %zu is wrong", index);
    free(expected.data);
}

/* The cases of a file become one set of bases and one batch; in a full run each is a job as well.
 */
void precompile_sums(void **state) {
    json_t *cases = read_json(*state);
    const size_t count = json_array_size(cases);
    assert_true(count > 0);
    const wmsm_encoding encoding = interleaved();

    size_t capacity = 0, records = 0;
    for (size_t k = 0; k < count; k++)
        capacity += strlen(text_of(json_array_get(cases, k), "Input")) / 2;
    uint8_t *data = allocate(capacity, 1), *sums = allocate(count, WMSM_MAX_POINT_BYTES);
    wmsm_msm *msms = allocate(count, sizeof *msms);
    for (size_t k = 0; k < count; k++) {
        const struct bytes input = from_hex(text_of(json_array_get(cases, k), "Input"));
        uint8_t *first = memcpy(data + records * encoding.point_stride, input.data, input.size);
        msms[k] = (wmsm_msm){.size = sizeof *msms,
                             .offset = records,
                             .count = input.size / encoding.point_stride,
                             .scalars = first + padded_point_bytes(),
                             .result = sums + k * WMSM_MAX_POINT_BYTES};
        records += msms[k].count;
        free(input.data);
    }

    /* EIP-2539 asks for no subgroup check. */
    const wmsm_check check =
        subject.curve == WMSM_BLS12_377 ? WMSM_CHECK_CURVE : WMSM_CHECK_SUBGROUP;
    wmsm_bases *bases;
    wmsm_error error;
    assert_ok(try_load(&encoding, data, records, check, &bases, &error), &error);
    compute(bases, &encoding, &encoding, msms, count);
    for (size_t k = 0; k < count; k++) {
        assert_expected(json_array_get(cases, k), k, msms[k].result);
        if (!test_full()) continue;
        memset(msms[k].result, 0xA5, WMSM_MAX_POINT_BYTES);
        compute(bases, &encoding, &encoding, &msms[k], 1);
        assert_expected(json_array_get(cases, k), k, msms[k].result);
    }
    wmsm_bases_destroy(bases);
    free(msms);
    free(sums);
    free(data);
    json_decref(cases);
}

/* What the library's message must say for the reason that a vector states. */
static const char *cause_for(const char *reason) {
    static const char *const causes[][2] = {
        {"top bytes", "padding"},         {"fp.Element", "modulus"},
        {"less than modulus", "modulus"}, {"not on curve", "not on"},
        {"correct subgroup", "subgroup"},
    };
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (strstr(reason, causes[i][0])) return causes[i][1];
    fail_test("an unknown reason: %s", reason);
}

/* The library is given counts, never lengths: tests/cli puts those cases to the command. */
void precompile_failures(void **state) {
    json_t *cases = read_json(*state);
    const wmsm_encoding encoding = interleaved();
    size_t refused = 0;
    for (size_t k = 0; k < json_array_size(cases); k++) {
        const json_t *test_case = json_array_get(cases, k);
        const char *reason = text_of(test_case, "ExpectedError");
        if (strstr(reason, "input length")) continue;

        const struct bytes input = from_hex(text_of(test_case, "Input"));
        wmsm_bases *bases = NULL;
        wmsm_error error = {0};
        const wmsm_status status =
            try_load(&encoding, input.data, input.size / encoding.point_stride, WMSM_CHECK_SUBGROUP,
                     &bases, &error);
        wmsm_bases_destroy(bases);
        free(input.data);
        if (status != WMSM_ERROR_POINT || !strstr(error.message, cause_for(reason)))
            fail_test("%s: expected \"%s\", got \"%s\"", text_of(test_case, "Name"), reason,
                      error.message);
        refused++;
    }
    assert_true(refused >= 3);
    json_decref(cases);
}

/* An addition is an MSM of two terms, a multiplication of one. Short input is filled with zeros. */
void eip196_sums(void **state) {
    const bool adds = strstr(*state, "Add") != NULL;
    static const uint8_t ones[2][WORD] = {{[WORD - 1] = 1}, {[WORD - 1] = 1}};
    const wmsm_encoding encoding = preset("eip196");
    json_t *cases = read_json(*state);
    assert_true(json_array_size(cases) > 0);
    for (size_t k = 0; k < json_array_size(cases); k++) {
        uint8_t data[4 * WORD] = {0}, sum[2 * WORD];
        const struct bytes input = from_hex(text_of(json_array_get(cases, k), "Input"));
        memcpy(data, input.data, input.size < sizeof data ? input.size : sizeof data);
        free(input.data);

        const wmsm_msm msm = {.size = sizeof msm,
                              .count = adds ? 2 : 1,
                              .scalars = adds ? (const void *)ones : data + 2 * WORD,
                              .result = sum};
        wmsm_bases *bases = load(&encoding, data, msm.count);
        compute(bases, &encoding, &encoding, &msm, 1);
        wmsm_bases_destroy(bases);
        assert_expected(json_array_get(cases, k), k, sum);
    }
    json_decref(cases);
}
