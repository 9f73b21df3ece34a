/* Verifies a proof and its public signals as a caller has them: in bytes, and not to be trusted. */
#ifndef WMSM_GROTH16_CLAIM_H
#define WMSM_GROTH16_CLAIM_H

#include "field/scalars.h"
#include "groth16/decode.h"

struct claim {
    const struct verifier *verifier;
    struct proof_layouts layouts;
    struct scalar_layout signal_layout;
    const void *signals; /* as many as the verifier takes */
    const void *a, *b, *c;
};

/* The statuses are those of wmsm_groth16_verify. */
wmsm_status claim_verify(const struct claim *claim, struct pool *pool, struct control *control,
                         wmsm_error *error);

#endif
