#include "groth16/support.h"

#include <stdio.h>

struct bytes read_vector(const char *folder, const char *name) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s/%s", vectors_folder(), folder, name);
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END) != 0) fail_test("cannot open %s", path);
    struct bytes bytes = {.size = (size_t)ftell(file)};
    bytes.data = allocate(bytes.size, 1);
    assert_int_equal(fseek(file, 0, SEEK_SET), 0);
    assert_int_equal(fread(bytes.data, 1, bytes.size, file), bytes.size);
    fclose(file);
    return bytes;
}

json_t *read_json(const char *folder, const char *name) {
    const struct bytes text = read_vector(folder, name);
    json_error_t error;
    json_t *json = json_loadb((const char *)text.data, text.size, 0, &error);
    free(text.data);
    if (!json) fail_test("%s: %s", name, error.text);
    return json;
}
