#include "commands/commands.h"

#include "files/json.h"
#include "groth16/json.h"

#include <stdio.h>
#include <stdlib.h>

static void check(const wmsm_groth16_verify_request *request, const char *signals_file,
                  const char *proof_file, struct failure *failure) {
    const wmsm_options options = {.size = sizeof options, .device = WMSM_DEVICE_CPU};
    wmsm_context *context = NULL;
    wmsm_error error;
    wmsm_status status = wmsm_context_create(&options, &context, &error);
    if (status == WMSM_OK) status = wmsm_groth16_verify(context, request, &error);
    wmsm_context_destroy(context);
    const bool of_signals = status == WMSM_ERROR_SCALAR || status == WMSM_ERROR_ARGUMENT;
    if (succeeded_with(of_signals ? signals_file : proof_file, status, &error, failure))
        puts("The proof is valid.");
}

static void run(const struct arguments *arguments, struct failure *failure) {
    if (!option_given(arguments, "proof")) {
        failure_set(failure, STATUS_INPUT,
                    "give three files: VERIFICATION_KEY.json PUBLIC.json PROOF.json");
        return;
    }
    enum { KEY, SIGNALS, PROOF, FILES };
    const char *files[FILES];
    json_t *json[FILES] = {0};
    for (size_t i = 0; i < FILES; i++) {
        files[i] = option_required(arguments, verify_command.operands[i]);
        json[i] = json_read_path(files[i], failure);
    }
    wmsm_curve curve;
    struct proof_points proof;
    wmsm_groth16_verifier *verifier =
        failed(failure) ? NULL : verifier_from_json(files[KEY], json[KEY], &curve, failure);
    uint8_t *signals = verifier ? signals_from_json(files[SIGNALS], json[SIGNALS], failure) : NULL;
    if (signals && proof_from_json(files[PROOF], json[PROOF], curve, &proof, failure)) {
        const wmsm_groth16_verify_request request = {.size = sizeof request,
                                                     .verifier = verifier,
                                                     .public_count = json_array_size(json[SIGNALS]),
                                                     .public_signals = signals,
                                                     .a = proof.a,
                                                     .b = proof.b,
                                                     .c = proof.c};
        check(&request, files[SIGNALS], files[PROOF], failure);
    }
    free(signals);
    wmsm_groth16_verifier_destroy(verifier);
    for (size_t i = 0; i < FILES; i++) json_decref(json[i]);
}

const struct subcommand verify_command = {
    .name = "verify",
    .summary = "verify a Groth16 proof, from the JSON files of snarkjs",
    .synopsis = "VERIFICATION_KEY.json PUBLIC.json PROOF.json",
    .operands = {"key", "public", "proof"},
    .examples =
        "  wmsm verify verification_key.json public.json proof.json\n\n"
        "Exit status: 0 valid; 3 well formed and invalid; 2 bad input, such as a point off\n"
        "its curve or outside the subgroup, or a signal of r or more.\n",
    .run = run,
};
