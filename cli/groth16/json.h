/* Proofs, public signals and verifying keys in the JSON of snarkjs.
 *
 * A number is a string of decimal digits, or of hex digits after 0x. A point is [x, y, 1], or
 * [0, 1, 0] at infinity, and a coordinate of G2 is [c0, c1]. Bytes here are in the encoding "le".
 * Failures start with `file`. */
#ifndef WMSM_CLI_GROTH16_JSON_H
#define WMSM_CLI_GROTH16_JSON_H

#include "base/failure.h"

#include <jansson.h>
#include <wmsm/groth16.h>

struct proof_points {
    uint8_t a[WMSM_MAX_POINT_BYTES], b[WMSM_MAX_POINT_BYTES], c[WMSM_MAX_POINT_BYTES];
};

json_t *proof_to_json(wmsm_curve curve, const struct proof_points *proof);
json_t *signals_to_json(const uint8_t *signals, uint64_t count);
/* NULL after a failure. It leaves out vk_alphabeta_12, which snarkjs writes but never reads. */
json_t *verifying_key_to_json(const wmsm_groth16_key *key, struct failure *failure);

bool proof_from_json(const char *file, const json_t *json, wmsm_curve curve,
                     struct proof_points *proof, struct failure *failure);
/* As many scalars as the array has items, for free(); or NULL. */
uint8_t *signals_from_json(const char *file, const json_t *json, struct failure *failure);
/* NULL after a failure. */
wmsm_groth16_verifier *verifier_from_json(const char *file, const json_t *json, wmsm_curve *curve,
                                          struct failure *failure);

#endif
