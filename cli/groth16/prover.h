/* A loaded key and its latest proof, for the commands that prove. */
#ifndef WMSM_CLI_GROTH16_PROVER_H
#define WMSM_CLI_GROTH16_PROVER_H

#include "engine/engine.h"
#include "groth16/json.h"
#include "groth16/stream.h"

/* Zero it to start. */
struct prover {
    wmsm_context *context;
    wmsm_groth16_key *key;
    const char *key_name; /* for messages */
    wmsm_groth16_key_info info;
    double load_ms;

    struct proof_points proof;
    uint8_t *signals; /* the public ones */
};

/* Opens a context, and loads the key with a progress bar. */
bool prover_open(struct prover *prover, const struct engine *engine, struct input_stream *zkey,
                 wmsm_check check, struct failure *failure);
void prover_close(struct prover *prover);

/* A request whose results go to `prover`. */
wmsm_groth16_prove_request prover_request(struct prover *prover, const wmsm_source *wtns);

/* succeeded() for a proof. The message starts with a file's name only if that file is at fault. */
bool proof_succeeded(const struct prover *prover, const char *witness_name, wmsm_status status,
                     const wmsm_error *error, struct failure *failure);

/* Adds the key's sizes, `load_ms` and the peak of host memory to `object`. */
void prover_to_json(const struct prover *prover, json_t *object);

/* Makes a test key and its witness on all cores, with a progress bar. */
wmsm_status test_key_generate(const wmsm_groth16_generate_request *request, wmsm_error *error);

#endif
