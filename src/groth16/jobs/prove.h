/* The operation that makes a proof. */
#ifndef WMSM_GROTH16_JOBS_PROVE_H
#define WMSM_GROTH16_JOBS_PROVE_H

#include <wmsm/groth16.h>

#include "groth16/jobs/key.h"
#include "groth16/witness.h"

/* A caller's request, checked and copied. The point encoding waits for the key's curve, which is
 * unknown while the key loads. */
struct prove_request {
    wmsm_groth16_key *key;
    struct witness witness; /* not opened yet */
    bool verifies;
    wmsm_encoding point_encoding;
    void *a, *b, *c, *public_signals;
    wmsm_tuning tuning; /* over that of the key already */
};

wmsm_status prove_job_create(wmsm_context *context, const struct prove_request *request,
                             wmsm_job **job, wmsm_error *error);

#endif
