#include "groth16/json.h"
#include "shared.h"

#include <stdlib.h>

static const char key_name[] = "the verification key", signals_name[] = "the public signals",
                  proof_name[] = "the proof";

static json_t *parse(const char *name, const char *text, struct failure *failure) {
    json_error_t error;
    json_t *json = json_loads(text ? text : "", JSON_REJECT_DUPLICATES, &error);
    if (!json)
        failure_set(failure, STATUS_INPUT, "%s: line %d, column %d: %s", name, error.line,
                    error.column, error.text);
    return json;
}

static int judge(const wmsm_groth16_verify_request *request, struct failure *failure) {
    wmsm_context *context = shared_context(failure);
    if (!context) return VERIFIER_ERROR;
    wmsm_error error;
    const wmsm_status status = wmsm_groth16_verify(context, request, &error);
    if (succeeded(status, &error, failure)) return VERIFIER_VALID_PROOF;
    const bool invalid =
        status == WMSM_ERROR_PROOF || status == WMSM_ERROR_POINT || status == WMSM_ERROR_SCALAR;
    return invalid ? VERIFIER_INVALID_PROOF : VERIFIER_ERROR;
}

static int verify(const json_t *proof, const json_t *inputs, const json_t *key,
                  struct failure *failure) {
    wmsm_curve curve;
    struct proof_points points;
    wmsm_groth16_verifier *verifier = verifier_from_json(key_name, key, &curve, failure);
    uint8_t *signals = verifier ? signals_from_json(signals_name, inputs, failure) : NULL;
    const wmsm_groth16_verify_request request = {.size = sizeof request,
                                                 .verifier = verifier,
                                                 .public_count = json_array_size(inputs),
                                                 .public_signals = signals,
                                                 .a = points.a,
                                                 .b = points.b,
                                                 .c = points.c};
    const int verdict = signals && proof_from_json(proof_name, proof, curve, &points, failure)
                            ? judge(&request, failure)
                            : VERIFIER_ERROR;
    free(signals);
    wmsm_groth16_verifier_destroy(verifier);
    return verdict;
}

int groth16_verify(const char *proof, const char *inputs, const char *verification_key,
                   char *error_msg, unsigned long error_msg_maxsize) {
    struct failure failure = {0};
    json_t *proof_json = parse(proof_name, proof, &failure);
    json_t *inputs_json = parse(signals_name, inputs, &failure);
    json_t *key_json = parse(key_name, verification_key, &failure);
    const int verdict =
        failed(&failure) ? VERIFIER_ERROR : verify(proof_json, inputs_json, key_json, &failure);
    json_decref(proof_json);
    json_decref(inputs_json);
    json_decref(key_json);
    copy_message(&failure, error_msg, error_msg_maxsize);
    return verdict;
}
