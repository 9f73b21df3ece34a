/* Montgomery sums as columns of limb products. The proof and the emitter walk the same terms. */
#ifndef WMSM_FIELD_EMITTER_COLUMNS_H
#define WMSM_FIELD_EMITTER_COLUMNS_H

#include "field/emitter/shape.h"

/* (a * b [+ c * d] [+ m * p]) / 2^(bits * the limbs of b), where m makes the division exact. */
struct sum {
    const char *name;
    unsigned products;
    bool square;    /* b is a */
    bool short_b;   /* b and d are single integers of at most 2^bits */
    bool divisible; /* the caller knows that m is zero */
};

/* The sums that kernels use. The list ends with a NULL name. */
extern const struct sum montgomery_sums[];

/* Limb `index` of a, b, c, d, m or p. */
struct factor {
    char name;
    unsigned index;
};

struct term {
    struct factor x, y;
    bool doubled;
    unsigned part; /* 0: a * b; 1: c * d; QUOTIENT_PART: m * p */
};

enum { QUOTIENT_PART = 2, SUM_PARTS };
enum { MAX_TERMS = SUM_PARTS * MAX_LIMBS, MAX_COLUMNS = 2 * MAX_LIMBS };

/* The columns below this one find a limb of m; those from it on give the limbs of the result. */
unsigned sum_first_result(const struct limbs *limbs, const struct sum *sum);
unsigned sum_columns(const struct limbs *limbs, const struct sum *sum);

/* Returns how many terms column `k` has. */
unsigned column_terms(const struct limbs *limbs, const struct sum *sum, unsigned k,
                      struct term terms[MAX_TERMS]);

/* `shadow` rounds an f32 sum to a signed integer of this many bits, times a power of two. */
enum { ESTIMATE_BITS = 22 };

/* How `shadow` estimates one column. */
struct estimates {
    bool merged;                /* one f32 sum, under part 0, serves all parts; else each has one */
    unsigned shifts[SUM_PARTS]; /* each sum is rounded to a multiple of 2^shift; 0 if it is empty */
};

/* Whether every column gives its exact carry, for all limbs and on any conforming device. Under
 * `shadow` this fills `estimates` with the cheapest way that does so, for each column. */
bool sum_is_exact(const struct limbs *limbs, const struct sum *sum,
                  struct estimates estimates[MAX_COLUMNS]);

#endif
