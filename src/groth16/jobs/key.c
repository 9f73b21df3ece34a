#include "groth16/jobs/key.h"

#include <stdlib.h>

#include "groth16/zkey_loader.h"

static void free_key(struct resource *resource) {
    wmsm_groth16_key *key = (wmsm_groth16_key *)resource;
    gpu_key_destroy(key->gpu);
    key_release(&key->owned);
    free(key);
}

wmsm_groth16_key *groth16_key_create(wmsm_context *context, const wmsm_tuning *tuning,
                                     const struct proving_key *borrowed) {
    wmsm_groth16_key *key = calloc(1, sizeof *key);
    if (!key) return NULL;
    resource_init(&key->resource, context, free_key);
    key->tuning = *tuning;
    key->host = borrowed;
    /* This stands if the load is destroyed before it begins. */
    error_describe(&key->failure, WMSM_ERROR_CANCELLED, "the job was cancelled");
    return key;
}

wmsm_status groth16_key_use(wmsm_groth16_key *key, wmsm_error *error) {
    wmsm_context *context = key->resource.context;
    if (!key->host)
        return fail(error, key->failure.status, "the key failed to load: %.460s",
                    key->failure.message);
    if (key->gpu || context->options.device == WMSM_DEVICE_CPU) return WMSM_OK;
    return gpu_key_create(context, key->host, &key->gpu, error);
}

struct key_job {
    wmsm_job job;
    wmsm_groth16_key *key;
    struct key_request request;
    struct zkey_loader loader;
};

static wmsm_status begin(wmsm_job *job, struct demand *demand, wmsm_error *error) {
    (void)job, (void)error;
    demand->device = WMSM_DEVICE_CPU;
    demand->reason = "a key stays on the host until a proof needs it on a GPU";
    return WMSM_OK;
}

static wmsm_status cpu_step(wmsm_job *job, wmsm_error *error) {
    struct key_job *self = (struct key_job *)job;
    struct pool *pool = job->context->pool;
    struct proving_key *key = &self->key->owned;
    if (self->request.has_parts)
        return parts_load(&self->request.parts, pool, key, job_control(job), error);
    return zkey_load(&self->loader, pool, key, job_control(job), error);
}

static void end(wmsm_job *job, wmsm_status status) {
    struct key_job *self = (struct key_job *)job;
    wmsm_groth16_key *key = self->key;
    zkey_loader_release(&self->loader);
    if (status == WMSM_OK) {
        key->host = &key->owned;
    } else {
        key->failure = job->error;
        key_release(&key->owned);
    }
}

static const struct operation loading = {.begin = begin, .cpu_step = cpu_step, .end = end};

wmsm_status key_job_create(wmsm_groth16_key *key, const struct key_request *request, wmsm_job **job,
                           wmsm_error *error) {
    struct key_job *self = job_create(key->resource.context, &loading, sizeof *self);
    if (!self) return fail_memory(error);
    self->key = key;
    self->request = *request;
    self->loader.check = request->check;
    wmsm_status status = job_hold(&self->job, &key->resource, "key", error);
    if (status == WMSM_OK && !request->has_parts)
        status = reader_init(&self->loader.reader, &request->zkey, error);
    return job_hand_out(&self->job, status, job);
}
