/* Groth16's setup with a public trapdoor: the discrete logarithm of every point of a key. */
#ifndef WMSM_GROTH16_TEST_KEY_SETUP_H
#define WMSM_GROTH16_TEST_KEY_SETUP_H

#include "base/pool.h"
#include "groth16/test_key/circuit.h"

/* All plain. u, v and w are the polynomials of a signal's columns in A, B and C, at tau. */
struct logarithms {
    uint64_t alpha[SCALAR_WORDS], beta[SCALAR_WORDS], gamma[SCALAR_WORDS], delta[SCALAR_WORDS];
    uint64_t *a, *b; /* u and v */
    uint64_t *c;     /* beta u + alpha v + w, over gamma for the signals of IC, else over delta */
    uint64_t *h;     /* the odd Lagrange polynomials of twice the domain, at tau, over delta */
};

/* Release them even if this fails. */
wmsm_status logarithms_create(struct logarithms *logarithms, const struct circuit *circuit,
                              struct pool *pool, struct control *control, wmsm_error *error);
void logarithms_release(struct logarithms *logarithms);

#endif
