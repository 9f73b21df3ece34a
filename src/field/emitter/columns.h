/* Montgomery sums as columns of limb products. The proof and the emitter walk the same terms. */
#ifndef WMSM_FIELD_EMITTER_COLUMNS_H
#define WMSM_FIELD_EMITTER_COLUMNS_H

#include "field/emitter/limbs.h"

/* (a * b [+ c * d] [+ m * p]) / 2^(bits * the limbs of b), where m makes the division exact. */
struct sum {
    const char *name;
    unsigned products;
    bool square;    /* b is a */
    bool short_b;   /* b and d are single integers of at most 2^bits */
    bool divisible; /* the caller knows that m is zero */
};

/* Ends with a NULL name. */
extern const struct sum montgomery_sums[];

/* Limb `index` of a, b, c, d, m or p. */
struct factor {
    char name;
    unsigned index;
};

struct term {
    struct factor x, y;
    bool doubled;
    unsigned part; /* 0: a * b; 1: c * d; 2: m * p */
};

enum { SUM_PARTS = 3, MAX_TERMS = SUM_PARTS * MAX_LIMBS };

/* The columns below this one find a limb of m; those from it on give the limbs of the result. */
unsigned sum_first_result(const struct limbs *limbs, const struct sum *sum);
unsigned sum_columns(const struct limbs *limbs, const struct sum *sum);

/* Returns how many terms column `k` has. One that finds m[k] has m[k] * p[0] last. */
unsigned column_terms(const struct limbs *limbs, const struct sum *sum, unsigned k,
                      struct term terms[MAX_TERMS]);

/* Whether every column gives its exact carry, for all limbs and on any conforming device. `shadow`
 * keeps one estimate for a column if `merged`, or else one for each part. */
bool sum_is_exact(const struct limbs *limbs, const struct sum *sum, bool merged);

#endif
