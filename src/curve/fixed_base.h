/* Multiples of one point of a Weierstrass curve, from a table: an addition for each window of the
 * scalar, and no doubling. Which entries are read depends on the scalar. */
#ifndef WMSM_CURVE_FIXED_BASE_H
#define WMSM_CURVE_FIXED_BASE_H

#include "base/pool.h"
#include "curve/group.h"

enum { FIXED_BASE_BATCH = 512 };

struct fixed_base {
    const struct group *group;
    unsigned width, windows;
    uint8_t
        *table; /* for each window i, the host points d 2^(width i) P for 0 < d <= 2^(width-1) */
};

/* `point` is a host point of order r, and `width` lies in 2 .. 16. */
wmsm_status fixed_base_create(struct fixed_base *base, struct pool *pool, const struct group *group,
                              const void *point, unsigned width, wmsm_error *error);
/* Accepts one that is all zeros. */
void fixed_base_release(struct fixed_base *base);
size_t fixed_base_bytes(const struct fixed_base *base);

/* sum += k P. Scalars are four plain words, below 2^255. */
void fixed_base_add(const struct fixed_base *base, group_point *sum, const uint64_t *k);

/* The host points k_i P, for at most FIXED_BASE_BATCH scalars, whose additions share inversions. */
wmsm_status fixed_base_multiply(const struct fixed_base *base, const uint64_t *scalars,
                                size_t count, void *host_points, wmsm_error *error);

#endif
