/* A proving key in the instance that drives the GPU. It is the only copy on the host: the GPU is
 * filled from it, and workers are sent pieces of it for each proof. */
#ifndef WMSM_JS_KEY_H
#define WMSM_JS_KEY_H

#include "groth16/finish.h"
#include "groth16/witness.h"
#include "groth16/zkey_loader.h"

struct js_key {
    struct proving_key key;
    struct zkey_loader loader;
    struct control control;
};

/* One proof whose sums come from workers. */
struct js_proof {
    const struct proving_key *key;
    struct witness witness;
    struct finish finish;
    struct proof_sums sums;
};

/* From host points to the encoding "le". */
wmsm_status js_points_export(wmsm_curve curve, const void *host_points, size_t count, uint8_t *out,
                             wmsm_error *error);

#endif
