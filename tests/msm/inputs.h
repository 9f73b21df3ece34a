/* Bases and scalars in the shapes that break MSM code, and their sums by the oracle. */
#ifndef WMSM_TESTS_MSM_INPUTS_H
#define WMSM_TESTS_MSM_INPUTS_H

#include "support/oracle.h"

enum base_shape {
    BASES_DISTINCT,
    BASES_EQUAL,
    BASES_OPPOSITE, /* P, -P, P, -P */
    BASES_COUNTING, /* G, 2G, 3G: partial sums meet later bases */
    BASES_FEW,      /* from -3P to 3P, O among them */
    BASES_INFINITY_FIRST,
    BASES_INFINITY_LAST,
    BASES_MOSTLY_INFINITY,
    BASES_ALL_INFINITY,
    BASE_SHAPES
};

enum scalar_shape {
    SCALARS_UNIFORM,
    SCALARS_FULL_WIDTH, /* any 256 bits */
    SCALARS_RUNS,
    SCALARS_ZERO,
    SCALARS_ONE,
    SCALARS_EQUAL,
    SCALARS_SIGNS, /* 0, 1 and r - 1 */
    SCALARS_SINGLE,
    SCALARS_BELOW_R, /* r - 1 */
    SCALARS_R,
    SCALARS_NEAR_HALVES, /* around r / 2, r, 3r / 2 and 2r */
    SCALARS_MAXIMAL,     /* 2^256 - 1 */
    SCALARS_POWERS,      /* 2^k */
    SCALARS_MASKS,       /* 2^k - 1 */
    SCALARS_HALF_DIGITS, /* every digit is 2^(c - 1), where a signed digit turns */
    SCALARS_FULL_DIGITS, /* every digit below the top one is 2^c - 1 */
    SCALARS_BITS,
    SCALARS_SMALL,
    SCALARS_WITNESS,    /* zeros, ones and bytes, and a few of full width */
    SCALARS_CANCELLING, /* uniform, but for one that makes the sum O */
    SCALAR_SHAPES
};

const char *base_shape_name(enum base_shape);
const char *scalar_shape_name(enum scalar_shape);

/* Base i is logs[i] * unit, so any sum over them costs the oracle one multiplication. */
struct base_set {
    const struct oracle *oracle;
    enum base_shape shape;
    struct oracle_point unit;
    size_t count;
    int32_t *logs;
    uint8_t *bytes; /* in the encoding "le" */
};

/* A `unit` outside the subgroup puts the bases outside it too. */
struct base_set base_set_create(const struct oracle *, struct random *, enum base_shape,
                                struct oracle_point unit, size_t count);
void base_set_destroy(struct base_set *);

/* The terms of one MSM over a base set. */
struct terms {
    size_t offset, count;
    enum scalar_shape shape;
};

/* Plain little-endian scalars, for free(). Digit shapes follow `window`. */
uint8_t *scalars_create(const struct base_set *, struct random *, struct terms, unsigned window);

struct oracle_point expected_sum(const struct base_set *, struct terms, const uint8_t *scalars);

#endif
