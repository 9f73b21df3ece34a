/* Cutting work into slices for workers of unequal speed. Threads and JavaScript's workers share it.
 *
 * The work goes out in rounds, one slice for each worker, and each round leaves a part for later
 * ones. A worker takes the next slice when it is free, so a slow one delays the others only by a
 * short slice. Work and costs are in point additions. */
#ifndef WMSM_MSM_CPU_ROUNDS_H
#define WMSM_MSM_CPU_ROUNDS_H

#include <stdint.h>

struct rounds {
    uint64_t work;
    unsigned slices;       /* in all rounds together; at least 1 */
    unsigned side_by_side; /* the slices of one round, which are equally long */
};

/* Each cut between two slices adds `cut_cost`. */
struct rounds rounds_choose(uint64_t work, unsigned workers, uint64_t cut_cost);

/* The work that comes before a slice; `index` may be `slices`, for the end of the last. */
uint64_t rounds_slice_start(const struct rounds *rounds, unsigned index);

#endif
