#include "compute/problem.h"

#include "base/curves.h"
#include "base/output.h"

#include <string.h>

/* A point in any preset, with the gap up to its stride. */
#define MAX_ENCODED_BYTES (2 * WMSM_MAX_POINT_BYTES)

const struct option_group output_options = {
    "Output:",
    (const struct option[]){
        {"result-format", "PRESET", "also give the sum in this encoding, such as zcash-compressed"},
        {"output", "FILE", "write those bytes (default: le) to a file"},
        {"json", NULL, "print one JSON object"},
        {0}}};

static json_t *hex_string(const uint8_t *bytes, size_t size, bool reversed) {
    char text[2 * MAX_ENCODED_BYTES + 1] = "";
    for (size_t i = 0; i < size; i++)
        (void)snprintf(text + 2 * i, 3, "%02x", bytes[reversed ? size - 1 - i : i]);
    return json_sprintf("0x%s", text);
}

static json_t *coordinate(const wmsm_curve_info *curve, const uint8_t *bytes) {
    size_t size = curve->element_bytes;
    if (curve->degree == 1) return hex_string(bytes, size, true);
    return json_pack("[oo]", hex_string(bytes, size, true), hex_string(bytes + size, size, true));
}

void point_to_json(wmsm_curve curve, const uint8_t *sum, json_t *object) {
    const wmsm_curve_info *info = curve_info(curve);
    size_t size = plain_point_bytes(curve);
    uint8_t identity[WMSM_MAX_POINT_BYTES] = {0};
    identity[size / 2] = (uint8_t)info->edwards;
    json_object_update_new(object,
                           json_pack("{sb so so}", "infinity", memcmp(sum, identity, size) == 0, //
                                     "x", coordinate(info, sum),                                 //
                                     "y", coordinate(info, sum + size / 2)));
}

static void print_coordinate(const json_t *object, const char *name) {
    const json_t *value = json_object_get(object, name);
    if (json_is_string(value)) printf("%-10s  %s\n", name, json_string_value(value));
    for (size_t i = 0; i < json_array_size(value); i++)
        printf("%s.c%-7zu  %s\n", name, i, json_string_value(json_array_get(value, i)));
}

void print_point(const json_t *object) {
    if (json_is_true(json_object_get(object, "infinity"))) {
        printf("%-10s  %s\n", "sum", "infinity");
        return;
    }
    print_coordinate(object, "x");
    print_coordinate(object, "y");
}

static void print_lines(const json_t *result) {
    printf("%-10s  %s\n%-10s  %.0f\n", "curve", text_at(result, "curve"), "n",
           number_at(result, "n"));
    print_point(result);
    if (*text_at(result, "commitment")) {
        printf("%-10s  %s\n", "commitment", text_at(result, "commitment"));
    } else if (*text_at(result, "result")) {
        printf("%-10s  %s\n", "result", text_at(result, "result"));
    }
    json_t *summary = report_summary(result);
    printf("%-10s  %s", "device", json_string_value(summary));
    json_decref(summary);
    if (*text_at(result, "adapter")) printf(" on %s", text_at(result, "adapter"));
    printf("\n%-10s  %.1f ms, after %.1f ms to load the points\n", "time", number_at(result, "ms"),
           number_at(result, "load_ms"));
}

struct draft *solution_draft(struct drafts *drafts, const struct arguments *arguments) {
    const char *path = option_text(arguments, "output", NULL);
    return path ? draft_open(drafts, path, arguments->failure) : NULL;
}

void solution_print(const struct problem *problem, const struct solution *solution, json_t *more,
                    struct draft *output, const struct arguments *arguments) {
    const wmsm_encoding *encoding = &problem->result_encoding;
    uint8_t encoded[MAX_ENCODED_BYTES] = {0};
    size_t size;
    wmsm_error error;
    wmsm_status status = wmsm_encoding_sizes(problem->curve, encoding, &size, NULL, &error);
    if (status == WMSM_OK)
        status = wmsm_points_convert(problem->curve, NULL, solution->sum, 1, WMSM_CHECK_NONE,
                                     encoding, encoded, &error);
    if (!succeeded(status, &error, arguments->failure)) return;
    if (encoding->point_stride) size = encoding->point_stride;

    json_t *result = json_pack("{ss sI}", "curve", curve_name(problem->curve), //
                               "n", (json_int_t)problem->count);
    point_to_json(problem->curve, solution->sum, result);
    if (problem->result_format) {
        json_object_set_new(result, "result", hex_string(encoded, size, false));
        /* Only a blob has a result format that nobody asked for. */
        if (!option_given(arguments, "result-format"))
            json_object_set_new(result, "commitment", hex_string(encoded, size, false));
    }
    report_to_json(&solution->report, result);
    json_object_update_new(result,
                           json_pack("{sf sf sI}", "ms", solution->ms, "load_ms", solution->load_ms,
                                     "gpu_bytes", (json_int_t)solution->report.gpu_bytes));
    if (more) json_object_update(result, more);

    if (solution->report.fell_back) warn("%s", solution->report.note);
    (option_given(arguments, "json") ? print_json : print_lines)(result);
    json_decref(result);
    if (output) draft_write(output, encoded, size, arguments->failure);
}
