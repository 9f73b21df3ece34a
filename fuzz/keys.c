/* Loading a proving key, and proving with it. An input is a .zkey, then a .wtns; its first two
 * bytes give the length of the .wtns. Whatever proof comes back must verify. */
#include "fuzz.h"

#include <stdbool.h>
#include <string.h>
#include <wmsm/groth16.h>

/* In short pieces, so that the reader's window has to move. */
static wmsm_status read_pieces(void *bytes, uint64_t offset, size_t count, void *out,
                               size_t *copied) {
    const wmsm_source *whole = bytes;
    const size_t left = offset < whole->length ? (size_t)(whole->length - offset) : 0;
    *copied = count < left ? count : left;
    if (*copied > 301) *copied = 301;
    if (*copied) memcpy(out, (const uint8_t *)whole->bytes + offset, *copied);
    return WMSM_OK;
}

static bool is_bad_input(wmsm_status status) {
    return status == WMSM_ERROR_FORMAT || status == WMSM_ERROR_POINT ||
           status == WMSM_ERROR_LIMIT || status == WMSM_ERROR_SCALAR ||
           status == WMSM_ERROR_WITNESS;
}

static void prove(wmsm_context *context, wmsm_groth16_key *key, const wmsm_source *wtns) {
    wmsm_groth16_key_info info = WMSM_INIT(wmsm_groth16_key_info);
    wmsm_groth16_verifier *verifier;
    require(wmsm_groth16_key_describe(key, &info, NULL) == WMSM_OK);
    require(wmsm_groth16_verifier_from_key(key, &verifier, NULL) == WMSM_OK);
    uint8_t points[3][WMSM_MAX_POINT_BYTES], *signals = calloc((size_t)info.public_count + 1, 32);
    const wmsm_groth16_prove_request request = {.size = sizeof request,
                                                .key = key,
                                                .wtns = wtns,
                                                .a = points[0],
                                                .b = points[1],
                                                .c = points[2],
                                                .public_signals = signals};
    const wmsm_groth16_verify_request claim = {.size = sizeof claim,
                                               .verifier = verifier,
                                               .public_count = info.public_count,
                                               .public_signals = signals,
                                               .a = points[0],
                                               .b = points[1],
                                               .c = points[2]};
    const wmsm_status status = wmsm_groth16_prove(context, &request, NULL, NULL);
    require(status == WMSM_OK ? wmsm_groth16_verify(context, &claim, NULL) == WMSM_OK
                              : is_bad_input(status));
    free(signals);
    wmsm_groth16_verifier_destroy(verifier);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const size_t wtns_size = size < 2 ? 0 : data[0] | (size_t)data[1] << 8;
    if (size < 2 + wtns_size) return -1;
    wmsm_source zkey = {sizeof zkey, .length = size - 2 - wtns_size, .bytes = data + 2};
    const wmsm_source wtns = {sizeof wtns, .length = wtns_size, .bytes = data + size - wtns_size};
    const wmsm_source pieces = {sizeof pieces, .length = zkey.length, .read = read_pieces,
                                .user = &zkey};
    const wmsm_options options = {.size = sizeof options, .device = WMSM_DEVICE_CPU, .threads = 1};
    const wmsm_groth16_key_request request = {
        .size = sizeof request, .check = size % 3, .zkey = size % 2 ? &pieces : &zkey};
    wmsm_context *context;
    wmsm_groth16_key *key;
    wmsm_error error;
    require(wmsm_context_create(&options, &context, NULL) == WMSM_OK);
    const wmsm_status status = wmsm_groth16_key_load(context, &request, &key, &error);
    require(status == WMSM_OK || (is_bad_input(status) && *error.message));
    if (status == WMSM_OK) prove(context, key, &wtns);
    wmsm_groth16_key_destroy(key);
    wmsm_context_destroy(context);
    return 0;
}
