/* A proving key on the host: the one decoded copy, from which the CPU proves and a GPU is filled.
 */
#ifndef WMSM_GROTH16_KEY_H
#define WMSM_GROTH16_KEY_H

#include "curve/fixed_base.h"
#include "groth16/matrix.h"
#include "groth16/verifier.h"
#include "ntt/ntt.h"

/* The arrays of G1 points, in the order in which they lie in `g1_points`. */
enum query { QUERY_A, QUERY_B1, QUERY_C, QUERY_H, QUERY_END };

struct proving_key {
    const struct group *g1, *g2;
    const struct field *field; /* of the scalars */
    uint32_t signal_count;     /* with signal 0, the constant 1 */
    uint32_t public_count;     /* without it */
    uint32_t domain;           /* 2^log_domain constraints */
    unsigned log_domain;

    /* Constraint i belongs to root^i, and the quotient is evaluated at shift root^i, where
     * shift^domain = -1. Both are in Montgomery form. */
    field_element root, shift;
    /* H takes the quotient's coefficients, as in arkworks and gnark, and not the values of its
     * numerator, as in snarkjs. That costs one more transform: key_coefficient_transform. */
    bool h_is_monomial;

    /* Row 2i is constraint i's row of A, and row 2i + 1 its row of B. */
    struct matrix matrix;

    /* Host points, many of them infinity. A, B1 and B2 have one for each signal, C one for each
     * private signal, and H one for each constraint. */
    uint8_t *g1_points, *b2_points;

    uint64_t beta1[MAX_POINT_WORDS], delta1[MAX_POINT_WORDS];
    struct verifier *verifier; /* has alpha, and the points of G2 */
    bool can_verify;           /* false if it came without gamma and IC, as the keys of gnark do */

    /* Set by key_prepare. */
    struct fixed_base delta1_multiples, delta2_multiples;
    bool is_unsafe;
};

/* The index in `g1_points` of a query's first point; for QUERY_END, the number of points. */
static inline uint64_t query_start(const struct proving_key *key, enum query query) {
    const uint64_t before_h = 3 * (uint64_t)key->signal_count - key->public_count - 1;
    if (query < QUERY_H) return (uint64_t)query * key->signal_count;
    return query == QUERY_H ? before_h : before_h + key->domain;
}

static inline uint8_t *query_points(const struct proving_key *key, enum query query) {
    return key->g1_points + query_start(key, query) * group_host_point_bytes(key->g1);
}

/* The delta of every test key is this multiple of the generator, which is how one is known. */
enum { TEST_KEY_DELTA = 0x7e57de17 };

/* snarkjs's root of unity of order 2^log_order, in Montgomery form. */
field_element snarkjs_root(const struct field *field, unsigned log_order);

/* Checks a key's sizes against the limits. */
wmsm_status key_check_sizes(const struct group *g1, uint64_t signal_count, uint64_t domain,
                            wmsm_error *error);

/* Sets the sizes, snarkjs's roots and an empty verifier. The caller then fills in the rest, and
 * calls key_prepare. `domain` is a power of two, and there are fewer public signals than signals.
 * Release the key even if this fails. */
wmsm_status key_init(struct proving_key *key, const struct group *g1, uint64_t signal_count,
                     uint64_t public_count, uint64_t domain, wmsm_error *error);
/* A process that is handed the sums of each proof can do without this. */
wmsm_status key_allocate_points(struct proving_key *key, wmsm_error *error);
/* The single points are as verifier_prepare needs them. */
wmsm_status key_prepare(struct proving_key *key, struct pool *pool, wmsm_error *error);
/* Accepts one that is all zeros. */
void key_release(struct proving_key *key);

/* If h_is_monomial: from the values of a b - c at shift root^i to the scalars of H. */
struct transform key_coefficient_transform(const struct proving_key *key);

uint64_t key_host_bytes(const struct proving_key *key);

#endif
