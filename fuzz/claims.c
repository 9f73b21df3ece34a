/* What `wmsm verify` reads. An input is the JSON array [verification key, signals, proof]. A proof
 * that was read must survive being written and read again. */
#include "fuzz.h"

#include "groth16/json.h"

#include <string.h>

static void verify(const wmsm_groth16_verifier *verifier, const uint8_t *signals, size_t count,
                   const struct proof_points *proof) {
    const wmsm_options options = {.size = sizeof options, .device = WMSM_DEVICE_CPU, .threads = 1};
    const wmsm_groth16_verify_request request = {.size = sizeof request,
                                                 .verifier = verifier,
                                                 .public_count = count,
                                                 .public_signals = signals,
                                                 .a = proof->a,
                                                 .b = proof->b,
                                                 .c = proof->c};
    wmsm_context *context;
    require(wmsm_context_create(&options, &context, NULL) == WMSM_OK);
    const wmsm_status status = wmsm_groth16_verify(context, &request, NULL);
    require(status == WMSM_OK || status == WMSM_ERROR_PROOF || status == WMSM_ERROR_POINT ||
            status == WMSM_ERROR_SCALAR || status == WMSM_ERROR_ARGUMENT);
    wmsm_context_destroy(context);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    json_t *files = json_loadb((const char *)data, size, 0, NULL);
    if (!files) return -1;
    const json_t *listed = json_array_get(files, 1);
    struct failure failure = {0};
    struct proof_points proof = {0}, again = {0};
    wmsm_curve curve;
    wmsm_groth16_verifier *verifier =
        verifier_from_json("key", json_array_get(files, 0), &curve, &failure);
    uint8_t *signals = verifier ? signals_from_json("signals", listed, &failure) : NULL;
    if (signals && proof_from_json("proof", json_array_get(files, 2), curve, &proof, &failure)) {
        json_t *written = proof_to_json(curve, &proof);
        require(proof_from_json("proof", written, curve, &again, &failure));
        require(memcmp(&proof, &again, sizeof proof) == 0);
        json_decref(written);
        verify(verifier, signals, json_array_size(listed), &proof);
    } else {
        require(failure.status == STATUS_INPUT && *failure.message);
    }
    free(signals);
    wmsm_groth16_verifier_destroy(verifier);
    json_decref(files);
    return 0;
}
