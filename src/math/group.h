/* One group: its defining parameters, and its host arithmetic behind calls that each do enough
 * work to hide the indirection. */
#ifndef WMSM_MATH_GROUP_H
#define WMSM_MATH_GROUP_H

#include <wmsm/core.h>

#include "math/natural.h"

enum curve_shape {
    SHAPE_WEIERSTRASS, /* y^2 = x^3 + b */
    SHAPE_EDWARDS      /* -x^2 + y^2 = 1 + d x^2 y^2, with d no square: its addition is complete */
};

/* Plain values, derived once from the group's file. An element of Fp2 is [c0, c1]. */
struct group_constants {
    natural p, r;
    natural coefficient[2]; /* b or d */
    natural generator_x[2], generator_y[2];
    natural root_of_unity[2]; /* of the coordinate field, of the largest order 2^s that it has */
};

/* A projective point of any group, in the group's own form. Zero bytes are not the identity. */
typedef struct group_point {
    uint64_t words[56];
} group_point;

struct group {
    wmsm_curve id;
    const char *name;
    enum curve_shape shape;
    unsigned element_bytes; /* of an element of Fp: a multiple of 16 */
    unsigned degree;        /* coordinates lie in Fp (1) or in Fp[u] / (u^2 + nonresidue) (2) */
    unsigned nonresidue;
    bool prime_order;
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
};

static inline size_t group_host_point_bytes(const struct group *group) {
    return (size_t)2 * group->degree * group->element_bytes;
}

#endif
