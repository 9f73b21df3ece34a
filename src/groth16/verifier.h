/* Groth16's check, as a product of pairings that must be 1:
 *
 *     e(alpha, beta) e(IC_0 + sum of x_i IC_i, gamma)   e(C, delta) e(-A, B)
 *
 * The first two factors are the statement. They need no proof, so a prover computes them while its
 * GPU works. All points here are host points. */
#ifndef WMSM_GROTH16_VERIFIER_H
#define WMSM_GROTH16_VERIFIER_H

#include "base/control.h"
#include "base/pool.h"
#include "curve/pairing/pairing.h"

struct proof {
    uint64_t a[MAX_POINT_WORDS], b[MAX_POINT_WORDS], c[MAX_POINT_WORDS];
};

struct verifier {
    const struct pairing *pairing;
    const struct group *g1, *g2;
    uint32_t public_count;
    uint64_t alpha[MAX_POINT_WORDS], beta[MAX_POINT_WORDS];
    uint64_t gamma[MAX_POINT_WORDS], delta[MAX_POINT_WORDS];

    /* Set by verifier_prepare. */
    struct miller_lines gamma_lines, delta_lines;
    struct miller_value alpha_beta;

    uint64_t ic[]; /* public_count + 1 points of G1 */
};

/* The caller fills in the points, calls verifier_prepare, and in the end free(). */
wmsm_status verifier_create(wmsm_curve curve, uint64_t public_count, struct verifier **verifier,
                            wmsm_error *error);
/* Of the whole struct, which may be copied as bytes. */
size_t verifier_bytes(const struct verifier *verifier);

/* The points are on their curves, and those of G1 in its subgroup. This checks those of G2. */
wmsm_status verifier_prepare(struct verifier *verifier, wmsm_error *error);
/* The same for all but gamma and IC. That suffices for a prover that does not verify. */
wmsm_status verifier_prepare_partly(struct verifier *verifier, wmsm_error *error);

/* `signals` are the public ones, without the leading 1: plain, and below r. */
wmsm_status verifier_statement(const struct verifier *verifier, struct pool *pool,
                               const uint64_t *signals, struct miller_value *statement,
                               struct control *control, wmsm_error *error);

/* WMSM_OK; WMSM_ERROR_POINT if a point is off its curve or outside the subgroup; or
 * WMSM_ERROR_PROOF. */
wmsm_status verifier_check(const struct verifier *verifier, struct pool *pool,
                           const struct miller_value *statement, const struct proof *proof,
                           wmsm_error *error);

#endif
