/* A proving key as a resource of a context, and the operation that loads it. */
#ifndef WMSM_GROTH16_JOBS_KEY_H
#define WMSM_GROTH16_JOBS_KEY_H

#include "groth16/gpu/key.h"
#include "groth16/parts_loader.h"
#include "runtime/job.h"

struct wmsm_groth16_key {
    struct resource resource;
    wmsm_tuning tuning; /* over the context's already */
    /* NULL until the load has succeeded. From then on the key on the host never changes. */
    _Atomic(const struct proving_key *) host;
    wmsm_error failure; /* why `host` is NULL; written with the turn */
    struct proving_key owned;
    /* A GPU's proof that does not verify is then WMSM_ERROR_PROOF, and the caller finds the cause.
     * The npm package does so on its workers, where the library would block the page. */
    bool caller_diagnoses;
    struct gpu_key *gpu; /* NULL until a job may need it; touched only with the turn */
};

/* NULL if memory is out. `borrowed` is a loaded key that outlives this one and its jobs, or NULL
 * for a key that is still to be loaded. */
wmsm_groth16_key *groth16_key_create(wmsm_context *context, const wmsm_tuning *tuning,
                                     const struct proving_key *borrowed);

/* With the turn, for a job that uses the key: fails as its load did, or else makes sure that `gpu`
 * exists, unless the context is the CPU's. */
wmsm_status groth16_key_use(wmsm_groth16_key *key, wmsm_error *error);

/* A caller's request, checked and copied. */
struct key_request {
    bool has_parts;
    struct key_parts parts;
    wmsm_source zkey;
    wmsm_check check;
};

wmsm_status key_job_create(wmsm_groth16_key *key, const struct key_request *request, wmsm_job **job,
                           wmsm_error *error);

#endif
