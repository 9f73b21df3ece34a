#include "vectors/vectors.h"

#include <string.h>

struct subject subject;

struct bytes read_vector(const char *name) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", vectors_folder(), name);
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END) != 0) fail_test("cannot open %s", path);
    struct bytes bytes = {.size = (size_t)ftell(file)};
    bytes.data = allocate(bytes.size + 1, 1);
    rewind(file);
    assert_int_equal(fread(bytes.data, 1, bytes.size, file), bytes.size);
    fclose(file);
    return bytes;
}

json_t *read_json(const char *name) {
    const struct bytes text = read_vector(name);
    json_error_t error;
    json_t *json = json_loadb((const char *)text.data, text.size, 0, &error);
    free(text.data);
    if (!json) fail_test("%s: %s", name, error.text);
    return json;
}

struct bytes from_hex(const char *text) {
    struct bytes bytes = {.size = strspn(text, "0123456789abcdefABCDEF") / 2};
    bytes.data = allocate(bytes.size + 1, 1);
    for (size_t i = 0; i < bytes.size; i++)
        bytes.data[i] = (uint8_t)strtoul((char[]){text[2 * i], text[2 * i + 1], 0}, NULL, 16);
    return bytes;
}

wmsm_encoding preset(const char *name) {
    wmsm_encoding encoding = WMSM_INIT(wmsm_encoding);
    wmsm_error error;
    assert_ok(wmsm_encoding_preset(name, subject.curve, &encoding, &error), &error);
    return encoding;
}

wmsm_status try_load(const wmsm_encoding *encoding, const void *bytes, size_t count,
                     wmsm_check check, wmsm_bases **bases, wmsm_error *error) {
    const wmsm_points points = {.size = sizeof points,
                                .curve = subject.curve,
                                .count = count,
                                .check = check,
                                .bytes = bytes,
                                .encoding = encoding};
    return wmsm_bases_load(subject.context, &points, bases, error);
}

wmsm_bases *load(const wmsm_encoding *encoding, const void *points, size_t count) {
    wmsm_bases *bases;
    wmsm_error error;
    assert_ok(try_load(encoding, points, count, WMSM_CHECK_SUBGROUP, &bases, &error), &error);
    return bases;
}

void compute(wmsm_bases *bases, const wmsm_encoding *scalars, const wmsm_encoding *results,
             const wmsm_msm *msms, size_t count) {
    const wmsm_request request = {.size = sizeof request,
                                  .msm_count = (uint32_t)count,
                                  .msms = msms,
                                  .bases = bases,
                                  .scalar_encoding = scalars,
                                  .result_encoding = results};
    wmsm_report report = WMSM_INIT(wmsm_report);
    wmsm_error error;
    assert_ok(wmsm_compute(subject.context, &request, &report, &error), &error);
    assert_int_equal(report.device, subject.device);
    if (report.fell_back) fail_test("fell back: %s", report.note);
}

struct oracle_point sum_of(const wmsm_encoding *encoding, const void *points,
                           const uint8_t *plain_scalars, size_t count) {
    uint8_t sum[WMSM_MAX_POINT_BYTES];
    const wmsm_msm msm = {
        .size = sizeof msm, .count = count, .scalars = plain_scalars, .result = sum};
    wmsm_bases *bases = load(encoding, points, count);
    compute(bases, NULL, NULL, &msm, 1);
    wmsm_bases_destroy(bases);
    return oracle_read(subject.oracle, sum);
}
