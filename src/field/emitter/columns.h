/* Montgomery sums as columns of limb products. The proof and the emitter walk the same terms. */
#ifndef WMSM_FIELD_EMITTER_COLUMNS_H
#define WMSM_FIELD_EMITTER_COLUMNS_H

#include "field/emitter/shape.h"

/* (a * b [+ c * d [+ e * e]] [+ m * p]) / 2^(bits * the limbs of b), where m makes the division
 * exact. */
struct sum {
    const char *name;
    unsigned products;
    bool square;      /* b is a */
    bool adds_square; /* it has e * e */
    bool short_b;     /* b and d are single integers of at most 2^bits */
    bool divisible;   /* the caller knows that m is zero */
};

/* The sums that kernels use. The list ends with a NULL name. */
extern const struct sum montgomery_sums[];

/* With three products. It is not among those, so a field takes no more limbs for its sake. */
extern const struct sum longest_sum;

/* Limb `index` of a, b, c, d, e, m or p. */
struct factor {
    char name;
    unsigned index;
};

struct term {
    struct factor x, y;
    bool doubled;
    unsigned part; /* 0: a * b; 1: c * d; SQUARE_PART: e * e; QUOTIENT_PART: m * p */
};

enum { SQUARE_PART = 2, QUOTIENT_PART, SUM_PARTS };
enum { MAX_TERMS = SUM_PARTS * MAX_LIMBS, MAX_COLUMNS = 2 * MAX_LIMBS };

/* The columns below this one find a limb of m; those from it on give the limbs of the result. */
unsigned sum_first_result(const struct limbs *limbs, const struct sum *sum);
unsigned sum_columns(const struct limbs *limbs, const struct sum *sum);

/* Returns how many terms column `k` has. */
unsigned column_terms(const struct limbs *limbs, const struct sum *sum, unsigned k,
                      struct term terms[MAX_TERMS]);

/* `shadow` rounds an f32 sum to a signed integer of this many bits, times a power of two. */
enum { ESTIMATE_BITS = 22 };

/* How one column is summed. */
struct column_plan {
    /* A bit for each part that the column has no room for. Those are summed apart; the low limb of
     * their sum then joins the column, and the rest the carry. Under `wide` only e * e can be. */
    unsigned apart;
    /* The estimates of `shadow`. */
    bool merged;                /* one f32 sum, under part 0, serves all parts; else each has one */
    unsigned shifts[SUM_PARTS]; /* each sum is rounded to a multiple of 2^shift; 0 if it is empty */
};

static inline bool part_is_apart(const struct column_plan *plan, unsigned part) {
    return plan->apart >> part & 1;
}

/* Whether every column gives its exact carry, for all limbs and on any conforming device. This
 * fills `plans` with the cheapest way that does so. */
bool sum_is_exact(const struct limbs *limbs, const struct sum *sum,
                  struct column_plan plans[MAX_COLUMNS]);

#endif
