/* One group: its defining parameters and its host arithmetic. The calls are coarse enough that
 * going through function pointers costs little. */
#ifndef WMSM_CURVE_GROUP_H
#define WMSM_CURVE_GROUP_H

#include <wmsm/core.h>

#include "field/field.h"

enum { MAX_POINT_WORDS = 4 * MAX_ELEMENT_WORDS }; /* of a host point */
enum { SCRATCH_CELLS = 2 };

enum curve_shape {
    SHAPE_WEIERSTRASS, /* y^2 = x^3 + b */
    SHAPE_EDWARDS      /* -x^2 + y^2 = 1 + d x^2 y^2 */
};

/* What a group's file states, as plain hex. An element of Fp2 is {c0, c1}. */
struct group_definition {
    const char *order, *coefficient[2], *generator_x[2], *generator_y[2];
    const char *lattice[2]; /* Weierstrass curves: see group_constants */
};

/* Plain values, derived once from the group's file. An element of Fp2 is [c0, c1]. */
struct group_constants {
    natural p, r;
    natural coefficient[2]; /* b or d */
    natural generator_x[2], generator_y[2];
    natural root_of_unity[2]; /* of the coordinate field, of the largest order 2^s that it has */
    /* Weierstrass curves have the endomorphism phi(x, y) = (beta x, y), with beta^3 = 1 in Fp. The
     * lattice is a > b > 0 with a^2 - a b + b^2 = r, and the points P with a P + b phi(P) = 0 are
     * exactly the prime subgroup. */
    natural beta, lattice[2];
    natural lattice_ratios[2]; /* 2^320 (a - b) / r and 2^320 b / r, rounded down */
};

/* A projective point of any group, in the group's own form. Zero bytes are not the identity. */
typedef struct group_point {
    uint64_t words[56];
} group_point;

/* An operand is a host point other than infinity, or a cell: the form, of `cell_bytes`, in which
 * the group adds fastest in bulk. Both are aligned to 8 bytes. */
struct operand {
    const void *point;
    bool is_cell, negated;
};

/* The cell `sum`, which is no operand of any pair, receives a + b, or its negative if a is negated.
 * Where a cell cannot hold the identity, that result makes `sum` NULL instead. */
struct pair {
    struct operand a, b;
    void *sum;
};

/* constants() must have been called once before any other function; group_find does that. */
struct group {
    wmsm_curve id;
    const char *name;
    enum curve_shape shape;
    const struct field *base_field;
    const struct field *scalar_field; /* of order r; NULL on Edwards-BLS12 */
    unsigned element_bytes;           /* of an element of Fp: a multiple of 16 */
    unsigned degree; /* coordinates lie in Fp (1) or in Fp[u] / (u^2 + nonresidue) (2) */
    unsigned nonresidue;
    bool prime_order;
    int small_b; /* b, if the curve is over Fp, has no point of order two, and |b| <= 20; else 0 */
    /* A host point is the affine x, y: little-endian elements times 2^montgomery_bits, below p,
     * all zero for infinity. So it is also a wmsm_encoding, and the GPU can decode it. */
    unsigned montgomery_bits;
    const struct group_constants *(*constants)(void);

    void (*set_identity)(group_point *a);
    /* From four coordinates in the form of a host point's: X, Y, ZZ, ZZZ, or on Edwards curves
     * X, Y, Z, T. The identity may have a zero third coordinate. False if one is not below p. */
    bool (*import)(group_point *a, const void *coordinates);
    /* Right for every pair of points; `b` may be `a`. */
    void (*add)(group_point *a, const group_point *b);
    void (*double_times)(group_point *a, unsigned times);
    /* False if the point is not on the curve, or its coordinates contradict each other. */
    bool (*is_valid)(const group_point *a);
    void (*to_host_point)(const group_point *a, void *host_point);

    /* For the codec. Host points here are aligned to 8 bytes and are not infinity. */
    /* Sets y from x, or on Edwards curves x from y, to either root. False if there is none. */
    bool (*decompress)(void *host_point);
    bool (*is_on_curve)(const void *host_point);
    bool (*is_in_subgroup)(const void *host_point);

    /* For sums of many points. `scratch` holds SCRATCH_CELLS cells for each pair. */
    unsigned cell_bytes;
    void (*add_pairs)(struct pair *pairs, size_t count, void *scratch);
    void (*add_operand)(group_point *a, struct operand b);
    void (*cells_to_host_points)(const void *cells, size_t count, void *host_points);
    /* Writes phi(point), of a host point or a cell, as a cell. NULL on Edwards curves. */
    void (*endomorphism)(void *cell, const void *point);
};

static inline size_t group_host_point_bytes(const struct group *group) {
    return (size_t)2 * group->degree * group->element_bytes;
}

/* The Weierstrass point at infinity, as opposed to the Edwards identity. */
static inline bool group_is_infinity(const struct group *group, const uint64_t *host_point) {
    return words_are_zero(host_point, 2 * group->degree * group->element_bytes / 8);
}

/* Of host points of a Weierstrass curve, infinity included. */
void group_add_host_point(const struct group *group, group_point *a, const uint64_t *host_point);
void group_negate_host_point(const struct group *group, uint64_t *host_point);

void group_generator(const struct group *group, uint64_t *host_point);

/* a = k * host_point, which is not infinity. */
void group_multiply(const struct group *group, group_point *a, const void *host_point,
                    const natural *k);

#endif
