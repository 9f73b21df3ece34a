/* The terms of an MSM, recoded for cutting into digits. Scalars are made as short as the group
 * allows and sorted by length, so that a high window can skip the short ones. Terms with a zero
 * scalar or a base at infinity are dropped. */
#ifndef WMSM_MSM_CPU_TERMS_H
#define WMSM_MSM_CPU_TERMS_H

#include "msm/batch.h"
#include "msm/cpu/adder.h"

enum { BLOCK_TERMS = 1024, HALF_BITS = SCALAR_BITS / 2, GLV_WORDS = 3 };

/* The scalar is one magnitude, or under GLV two of HALF_BITS: for the base, then for its
 * endomorphism. Each has its sign in its reference. */
struct recoded_term {
    uint64_t magnitude[SCALAR_WORDS];
    reference base[2];
};

/* A histogram of the lengths of some terms. A term's length is that of its longer half. */
struct census {
    uint32_t longer[SCALAR_BYTES]; /* terms of more than this many bytes */
    uint32_t split;                /* terms whose second half is not zero */
    uint32_t bits;                 /* the greatest length */
};

struct block {
    struct census census;
    struct recoded_term terms[BLOCK_TERMS]; /* longest first, by bytes */
};

/* How one batch shortens its scalars. */
struct recoder {
    const struct group *group;
    bool reduces, halves;
    uint64_t r[SCALAR_WORDS];
    uint64_t a[GLV_WORDS], b[GLV_WORDS], a_minus_b[GLV_WORDS], ratios[2][5]; /* the lattice */
};

struct recoder recoder_of(const struct msm_batch *batch, bool may_halve);

/* Replaces k by the magnitudes of k0 and k1, two words each, with k P = k0 P + k1 phi(P). Returns
 * their signs as bits 0 and 1. */
unsigned split_in_halves(const struct recoder *recoder, uint64_t *k);

/* `scalars`, which is overwritten, goes with `count` bases from bases[first] on. */
void block_fill(struct block *block, const struct recoder *recoder, uint64_t *scalars,
                const void *bases, uint32_t first, uint32_t count);

void census_add(struct census *total, const struct census *part);

/* How many of the leading terms can have a digit at `shift`; the bit below it carries in. */
static inline uint32_t census_reach(const struct census *census, unsigned shift) {
    return census->longer[shift ? (shift - 1) / 8 : 0];
}

#endif
