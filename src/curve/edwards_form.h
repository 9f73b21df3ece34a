/* A twisted Edwards curve that is isomorphic to a Weierstrass one, and adds in 7 multiplications
 * where that needs 10. For y^2 = x^3 + 1, with r^2 = 3 and s^2 = 3 - 2 r, the map is
 *
 *     (x, y) -> (s (x + 1) / y, (x + 1 - r) / (x + 1 + r)),  onto the curve with d = 7 + 4 r.
 *
 * That d is a square, so the map and the sums are right only for points of odd order. */
#ifndef WMSM_CURVE_EDWARDS_FORM_H
#define WMSM_CURVE_EDWARDS_FORM_H

#include "curve/group.h"

struct edwards_form {
    const struct group *group;                /* the Edwards curve, which callers never see */
    const char *root, *scale;                 /* r and s, as plain hex */
    void (*to_weierstrass)(group_point *sum); /* the inverse map */
};

/* NULL for every group but BLS12-377's G1: no other has a point of order 2. */
const struct edwards_form *edwards_form_of(const struct group *group);

#endif
