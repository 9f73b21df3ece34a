/* From a proof's sums to the proof: blinding, assembly and the check. With r and s random,
 *
 *     A = alpha + sums.a + r delta
 *     B = beta + sums.b2 + s delta
 *     C = sums.c + s A + r (beta + sums.b1)
 *
 * The usual C has r (beta + sums.b1 + s delta) - r s delta, of which the last two cancel. */
#ifndef WMSM_GROTH16_FINISH_H
#define WMSM_GROTH16_FINISH_H

#include "groth16/key.h"

/* The MSMs of the queries. `c` is that of C and that of H together. */
struct proof_sums {
    group_point a, b1, b2, c;
};

/* All that does not depend on the sums. It is secret, and so are they: wipe both. */
struct finish {
    bool verifies;
    uint64_t r[SCALAR_WORDS], s[SCALAR_WORDS];
    group_point a_offset, b_offset; /* alpha + r delta, and beta + s delta */
    struct miller_value statement;  /* only if it verifies */
};

/* Draws the blinding from the system's generator. It can run while the sums are computed.
 * `public_signals` are plain, and without the leading 1. */
wmsm_status finish_prepare(struct finish *finish, const struct proving_key *key, struct pool *pool,
                           const uint64_t *public_signals, bool verifies, wmsm_error *error);

void finish_assemble(const struct finish *finish, const struct proving_key *key, struct pool *pool,
                     const struct proof_sums *sums, struct proof *proof);

/* A proof that does not verify is WMSM_ERROR_WITNESS, which is the truth if the sums are right. */
wmsm_status finish_check(const struct finish *finish, const struct proving_key *key,
                         struct pool *pool, const struct proof *proof, wmsm_error *error);

#endif
