#include "groth16/support.h"

#include <stdio.h>
#include <string.h>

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

wmsm_context *cpu_context(uint32_t threads) {
    const wmsm_options options = {
        .size = sizeof options, .device = WMSM_DEVICE_CPU, .threads = threads};
    wmsm_context *context;
    wmsm_error error;
    assert_ok(wmsm_context_create(&options, &context, &error), &error);
    return context;
}

wmsm_status append_bytes(void *file, const void *bytes, size_t count) {
    struct bytes *own = file;
    uint8_t *grown = realloc(own->data, own->size + count);
    if (!grown) return WMSM_ERROR_MEMORY;
    memcpy(grown + own->size, bytes, count);
    *own = (struct bytes){grown, own->size + count};
    return WMSM_OK;
}

struct files generate(wmsm_context *context, wmsm_curve curve, uint64_t constraints,
                      wmsm_witness_kind kind) {
    struct files files = {0};
    const wmsm_groth16_generate_request request = {.size = sizeof request,
                                                   .curve = curve,
                                                   .constraint_count = constraints,
                                                   .witness = kind,
                                                   .write_zkey = append_bytes,
                                                   .zkey_user = &files.zkey,
                                                   .write_wtns = append_bytes,
                                                   .wtns_user = &files.wtns};
    wmsm_error error;
    assert_ok(wmsm_groth16_generate(context, &request, &error), &error);
    return files;
}

void files_free(struct files files) {
    free(files.zkey.data);
    free(files.wtns.data);
}

struct bytes section_of(struct bytes file, uint32_t id) {
    for (size_t at = 12; at + 12 <= file.size;) {
        uint32_t own_id;
        uint64_t size;
        memcpy(&own_id, file.data + at, sizeof own_id);
        memcpy(&size, file.data + at + 4, sizeof size);
        if (own_id == id) return (struct bytes){file.data + at + 12, (size_t)size};
        at += 12 + (size_t)size;
    }
    fail_test("no section %u", id);
}

wmsm_status try_load(wmsm_context *context, wmsm_source source, wmsm_check check,
                     wmsm_groth16_key **key, wmsm_error *error) {
    const wmsm_groth16_key_request request = {
        .size = sizeof request, .check = check, .zkey = &source};
    return wmsm_groth16_key_load(context, &request, key, error);
}

wmsm_groth16_key *load(wmsm_context *context, struct bytes zkey) {
    wmsm_groth16_key *key;
    wmsm_error error;
    assert_ok(try_load(context, source_of(zkey), WMSM_CHECK_CURVE, &key, &error), &error);
    return key;
}

wmsm_groth16_key_info describe(const wmsm_groth16_key *key) {
    wmsm_groth16_key_info info = WMSM_INIT(wmsm_groth16_key_info);
    wmsm_error error;
    assert_ok(wmsm_groth16_key_describe(key, &info, &error), &error);
    return info;
}

wmsm_groth16_prove_request prove_request(wmsm_groth16_key *key, const wmsm_source *wtns,
                                         struct proven *proven) {
    return (wmsm_groth16_prove_request){.size = sizeof(wmsm_groth16_prove_request),
                                        .key = key,
                                        .wtns = wtns,
                                        .a = proven->a,
                                        .b = proven->b,
                                        .c = proven->c,
                                        .public_signals = proven->signals};
}

struct proven prove(wmsm_context *context, wmsm_groth16_key *key, struct bytes wtns) {
    struct proven proven = {0};
    const wmsm_source source = source_of(wtns);
    const wmsm_groth16_prove_request request = prove_request(key, &source, &proven);
    wmsm_error error;
    assert_ok(wmsm_groth16_prove(context, &request, NULL, &error), &error);
    return proven;
}

wmsm_status verify(wmsm_context *context, const wmsm_groth16_key *key, const struct proven *proven,
                   const wmsm_encoding *encoding, wmsm_error *error) {
    wmsm_groth16_verifier *verifier;
    assert_ok(wmsm_groth16_verifier_from_key(key, &verifier, error), error);
    const wmsm_groth16_verify_request request = {.size = sizeof request,
                                                 .verifier = verifier,
                                                 .public_count = describe(key).public_count,
                                                 .public_signals = proven->signals,
                                                 .point_encoding = encoding,
                                                 .a = proven->a,
                                                 .b = proven->b,
                                                 .c = proven->c};
    const wmsm_status status = wmsm_groth16_verify(context, &request, error);
    wmsm_groth16_verifier_destroy(verifier);
    return status;
}

void assert_failure(wmsm_status status, const wmsm_error *error, wmsm_status expected,
                    const char *words) {
    if (status == WMSM_OK) fail_test("no failure, where \"%s\" was expected", words);
    if (status != expected || !strstr(error->message, words))
        fail_test("%s: %s; expected %s: %s", wmsm_status_name(status), error->message,
                  wmsm_status_name(expected), words);
}
