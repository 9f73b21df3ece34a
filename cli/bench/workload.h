/* Generated inputs whose sum is known without running an MSM. Scalars and sums are in "le". */
#ifndef WMSM_CLI_WORKLOAD_H
#define WMSM_CLI_WORKLOAD_H

#include "base/failure.h"

#include <wmsm/encoding.h>

enum shape { SHAPE_UNIFORM, SHAPE_BITS, SHAPE_SMALL, SHAPE_EQUAL, SHAPE_WITNESS };

/* NULL past the last. */
const char *shape_name(uint32_t shape);

/* SplitMix64: any state is a good seed. */
uint64_t random_next(uint64_t *state);

/* Items first .. first + count - 1 of the pseudo-random sequences of `seed`. */
struct span {
    wmsm_curve curve;
    uint64_t seed, first, count;
};

/* Each of these uses all cores. `encoding` may be NULL. */
bool workload_points(struct span span, const wmsm_encoding *encoding, uint8_t *points,
                     struct failure *failure);
void workload_scalars(struct span span, enum shape shape, uint8_t *scalars);
bool workload_sum(struct span points, const uint8_t *scalars, uint8_t *sum,
                  struct failure *failure);

#endif
