/* The optimal ate pairing of BN254 and of BLS12-381, for checking that a product of pairings is 1.
 *
 *     prepare, for each point of G2 -> miller_loop -> multiply -> is_one
 *
 * Miller loops that ran apart multiply to the loop of all their terms, so they may run on several
 * threads, and those of fixed points may be kept. Time depends on the inputs. */
#ifndef WMSM_CURVE_PAIRING_PAIRING_H
#define WMSM_CURVE_PAIRING_PAIRING_H

#include "curve/group.h"

/* An element of Fp12 before the final exponentiation. */
struct miller_value {
    uint64_t words[12 * MAX_ELEMENT_WORDS];
};

/* All that a Miller loop needs of a point of G2: a line of three elements of Fp2 for each step.
 * BLS12-381 needs the most room, for 69 steps. */
struct miller_lines {
    bool is_infinity;
    uint64_t words[69 * 3 * 2 * MAX_ELEMENT_WORDS];
};

struct miller_term {
    const void *p; /* a host point of G1; it may be infinity */
    const struct miller_lines *q;
};

struct pairing {
    wmsm_curve g1, g2;
    void (*derive)(void);

    /* Of a host point that is on the twist or is infinity. False if it is outside the subgroup. */
    bool (*prepare)(struct miller_lines *lines, const void *q);
    /* The terms share their squarings. */
    void (*miller_loop)(struct miller_value *f, const struct miller_term *terms, size_t count);
    void (*multiply)(struct miller_value *f, const struct miller_value *factor);
    /* Whether the final exponentiation gives 1. */
    bool (*is_one)(const struct miller_value *f);
};

/* By the id of G1; NULL if the curve has no pairing here. The first call derives its constants. */
const struct pairing *pairing_find(wmsm_curve g1);

#endif
