/* What the Groth16 calls share in reading their arguments. */
#ifndef WMSM_API_GROTH16_H
#define WMSM_API_GROTH16_H

#include <wmsm/groth16.h>

#include "groth16/decode.h"
#include "groth16/key.h"

/* Refuses a curve that has no pairing. */
wmsm_status groth16_curve_resolve(wmsm_curve curve, const struct group **g1, wmsm_error *error);

/* Gamma and IC may both be NULL only if `may_be_partial`. */
wmsm_status verifying_key_read(struct verifying_points *points,
                               const wmsm_groth16_verifying_key *given, bool may_be_partial,
                               wmsm_error *error);

/* Fails unless the key's load has ended with WMSM_OK. */
wmsm_status loaded_key(const wmsm_groth16_key *key, const struct proving_key **host,
                       wmsm_error *error);

#endif
