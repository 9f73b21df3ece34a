#include "groth16/prover.h"

#include "base/curves.h"
#include "base/system.h"
#include "engine/progress.h"

#include <stdlib.h>

bool prover_open(struct prover *prover, const struct engine *engine, struct input_stream *zkey,
                 wmsm_check check, struct failure *failure) {
    prover->key_name = zkey->name;
    prover->context = engine_open(engine, failure);
    if (!prover->context) return false;
    const wmsm_groth16_key_request request = {
        .size = sizeof request, .check = check, .zkey = &zkey->source};
    const double start = now_ms();
    wmsm_job *job;
    wmsm_error error;
    wmsm_status status =
        wmsm_groth16_key_load_start(prover->context, &request, &prover->key, &job, &error);
    if (status == WMSM_OK) status = job_finish(job, "loading the key", NULL, &error);
    prover->load_ms = now_ms() - start;
    prover->info = WMSM_INIT(wmsm_groth16_key_info);
    if (status == WMSM_OK) status = wmsm_groth16_key_describe(prover->key, &prover->info, &error);
    prover->signals = allocate(prover->info.public_count + 1, SCALAR_BYTES);
    if (status == WMSM_ERROR_READ) stream_blame(zkey, failure);
    return succeeded_with(zkey->name, status, &error, failure);
}

void prover_close(struct prover *prover) {
    free(prover->signals);
    wmsm_groth16_key_destroy(prover->key);
    wmsm_context_destroy(prover->context);
}

wmsm_groth16_prove_request prover_request(struct prover *prover, const wmsm_source *wtns) {
    return (wmsm_groth16_prove_request){.size = sizeof(wmsm_groth16_prove_request),
                                        .key = prover->key,
                                        .wtns = wtns,
                                        .a = prover->proof.a,
                                        .b = prover->proof.b,
                                        .c = prover->proof.c,
                                        .public_signals = prover->signals};
}

bool proof_succeeded(const struct prover *prover, const char *witness_name, wmsm_status status,
                     const wmsm_error *error, struct failure *failure) {
    switch (status) {
    case WMSM_ERROR_POINT: return succeeded_with(prover->key_name, status, error, failure);
    case WMSM_ERROR_FORMAT:
    case WMSM_ERROR_SCALAR:
    case WMSM_ERROR_WITNESS: return succeeded_with(witness_name, status, error, failure);
    default: return succeeded(status, error, failure);
    }
}

void prover_to_json(const struct prover *prover, json_t *object) {
    const wmsm_groth16_key_info *info = &prover->info;
    json_object_update_new(object, json_pack("{ss sI sI sI sI sb sf sI sI}",                   //
                                             "curve", curve_name(info->curve),                 //
                                             "signals", (json_int_t)info->signal_count,        //
                                             "public_signals", (json_int_t)info->public_count, //
                                             "domain", (json_int_t)info->domain_size,          //
                                             "terms", (json_int_t)info->term_count,            //
                                             "unsafe", (int)info->unsafe,                      //
                                             "load_ms", prover->load_ms,                       //
                                             "key_bytes", (json_int_t)info->host_bytes,        //
                                             "host_bytes", (json_int_t)peak_host_bytes()));
}

wmsm_status test_key_generate(const wmsm_groth16_generate_request *request, wmsm_error *error) {
    const wmsm_options options = {.size = sizeof options, .device = WMSM_DEVICE_CPU};
    wmsm_context *context = NULL;
    wmsm_job *job;
    wmsm_status status = wmsm_context_create(&options, &context, error);
    if (status == WMSM_OK) status = wmsm_groth16_generate_start(context, request, &job, error);
    if (status == WMSM_OK) status = job_finish(job, "making a test key", NULL, error);
    wmsm_context_destroy(context);
    return status;
}
