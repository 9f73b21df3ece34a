#include "files/lists.h"

#include "base/system.h"
#include "files/json.h"

#include <stdio.h>
#include <string.h>

struct flattener {
    const char *name;
    FILE *out;
    const char *list; /* its key in the file, or "the list" */
    size_t index;     /* of the element at hand */
    struct failure *failure;
};

static bool fail_element(const struct flattener *flattener, const char *cause) {
    return fail_input(flattener->failure, "%s: element %zu of %s %s", flattener->name,
                      flattener->index, flattener->list, cause);
}

static bool put_string(const struct flattener *flattener, const char *text) {
    const char *start = text + strspn(text, " "), *end = start + strcspn(start, " \t\r\n,;\"'[]()");
    if (!*start) return fail_element(flattener, "is empty");
    if (end[strspn(end, " ")] || strchr(start, '#') || strstr(start, "//"))
        return fail_element(flattener, "is not one number");
    (void)fputs(text, flattener->out);
    (void)fputc(' ', flattener->out);
    return true;
}

static bool is_true(const json_t *value) {
    return json_is_string(value) && strcmp(json_string_value(value), "true") == 0;
}

/* Writes the numbers of a string, an array, a point {x, y, z} or an element of Fp2 {c0, c1}. */
// NOLINTNEXTLINE(misc-no-recursion): Jansson limits the depth
static bool put_value(const struct flattener *flattener, const json_t *value) {
    if (json_is_string(value)) return put_string(flattener, json_string_value(value));
    if (json_is_array(value)) {
        for (size_t i = 0; i < json_array_size(value); i++)
            if (!put_value(flattener, json_array_get(value, i))) return false;
        return json_array_size(value) > 0 || fail_element(flattener, "is empty");
    }
    if (is_true(json_object_get(value, "infinity"))) return put_string(flattener, "infinity");
    static const char *const shapes[][3] = {
        {"x", "y", "z"}, {"X", "Y", "Z"}, {"c0", "c1", "c2"}, {"A0", "A1", "A2"}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const json_t *first = json_object_get(value, shapes[i][0]);
        const json_t *second = json_object_get(value, shapes[i][1]);
        const json_t *third = json_object_get(value, shapes[i][2]);
        if (first && second)
            return put_value(flattener, first) && put_value(flattener, second) &&
                   (!third || put_value(flattener, third));
    }
    return fail_element(flattener, "is an object without the members x and y");
}

static bool put_list(struct flattener *flattener, const json_t *list) {
    const json_t *element;
    json_array_foreach(list, flattener->index, element) {
        if (!put_value(flattener, element)) return false;
        (void)fputc('\n', flattener->out);
    }
    return true;
}

/* The blocks in the order of the text form, under today's keys and those of 2023. */
static const char *const kzg_keys[][2] = {
    {"g1_lagrange", "setup_G1_lagrange"}, {"g2_monomial", "setup_G2"}, {"g1_monomial", "setup_G1"}};

static const json_t *kzg_block(const json_t *setup, size_t block) {
    const json_t *list = json_object_get(setup, kzg_keys[block][0]);
    return list ? list : json_object_get(setup, kzg_keys[block][1]);
}

static bool put_kzg_setup(struct flattener *flattener, const json_t *setup) {
    (void)fprintf(flattener->out, "%zu\n%zu\n", json_array_size(kzg_block(setup, 0)),
                  json_array_size(kzg_block(setup, 1)));
    for (size_t block = 0; block < COUNT_OF(kzg_keys); block++) {
        const json_t *list = kzg_block(setup, block), *point;
        flattener->list = kzg_keys[block][0];
        size_t digits = block == 1 ? 192 : 96;
        json_array_foreach(list, flattener->index, point) {
            const char *hex = json_is_string(point) ? json_string_value(point) : "";
            if (strncmp(hex, "0x", 2) == 0 || strncmp(hex, "0X", 2) == 0) hex += 2;
            if (strlen(hex) != digits || strspn(hex, "0123456789abcdefABCDEF") != digits)
                return fail_element(flattener, "is not a compressed point in hex");
            (void)fprintf(flattener->out, "%s\n", hex);
        }
    }
    return true;
}

static bool flatten(const json_t *values, struct decoded_text *text, struct failure *failure) {
    char *bytes = NULL;
    size_t size = 0;
    struct flattener flattener = {text->file.name, open_memstream(&bytes, &size), "the list",
                                  .failure = failure};
    if (!flattener.out) return fail_system(failure, "%s: out of memory", flattener.name);
    const json_t *only = json_array_size(values) == 1 ? json_array_get(values, 0) : NULL;
    if (kzg_block(only, 0)) {
        put_kzg_setup(&flattener, only);
    } else {
        put_list(&flattener, json_is_array(only) ? only : values);
    }
    bool whole = !ferror(flattener.out);
    if (fclose(flattener.out) != 0 || !whole)
        failure_set(failure, STATUS_SYSTEM, "%s: out of memory", flattener.name);
    text_adopt(text, bytes, size);
    text->file.is_list = true;
    return !failed(failure);
}

bool text_open(const struct file *file, struct decoded_text *text, struct failure *failure) {
    *text = (struct decoded_text){*file, NULL};
    if (file->is_list) return true;
    if (!text_decode(file, text, failure)) return false;
    if (!is_json(&text->file)) return true;
    json_t *values = json_read_values(&text->file, failure);
    bool flattened = values && flatten(values, text, failure);
    json_decref(values);
    return flattened;
}
