/* Groups small enough to enumerate, made from the library's own templates. Each has 16-byte
 * elements and cofactor 4, but for TOY_ODD, whose cofactor is 3. Link wmsm_toy_groups. */
#ifndef WMSM_TESTS_MATH_TOY_GROUPS_H
#define WMSM_TESTS_MATH_TOY_GROUPS_H

#include "curve/group.h"
#include "support/oracle.h"

enum toy { TOY_WEIERSTRASS, TOY_G2, TOY_EDWARDS, TOY_ODD, TOY_COUNT };
enum { TOY_MOST_POINTS = 52 };

const struct group *toy_group(enum toy toy);
const struct oracle *toy_oracle(enum toy toy);

/* Every point of the curve, the identity first, as the oracle finds them; returns how many. */
size_t toy_points(enum toy toy, struct oracle_point points[TOY_MOST_POINTS]);

#endif
