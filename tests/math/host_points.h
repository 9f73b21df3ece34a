/* Between the oracle's values and a group's own forms, by GMP alone. */
#ifndef WMSM_TESTS_MATH_HOST_POINTS_H
#define WMSM_TESTS_MATH_HOST_POINTS_H

#include "curve/group.h"
#include "math/toy_groups.h"
#include "support/oracle.h"

/* A group with its oracle: the ten of the library, then the toys. */
struct subject {
    const struct group *group;
    const struct oracle *oracle;
};

enum { SUBJECTS = ORACLE_CURVES + TOY_COUNT };
struct subject subject_at(unsigned index);

/* Returns the end of what it wrote. */
uint64_t *host_coordinate(struct subject, struct oracle_element, uint64_t *words);
void host_point(struct subject, struct oracle_point, uint64_t *words);

/* The point is valid and equals `expected`. */
void assert_point(struct subject, const group_point *point, struct oracle_point expected);

#endif
