/* The plan of resident bases: how they are split into buffers, and the steps that load them. */
#ifndef WMSM_MSM_PLAN_BASES_H
#define WMSM_MSM_PLAN_BASES_H

#include "curve/point_layout.h"
#include "gpu/limits.h"
#include "msm/plan/steps.h"
#include "msm/plan/variant.h"

/* The size of one base on the GPU: two packed coordinates, or three on Edwards curves. */
uint32_t base_bytes(const struct group *group);

/* The points in each buffer but the last. A point's copies lie together. */
uint64_t segment_points(const struct group *group, const wmsm_limits *limits, uint32_t copies);

/* Whether bases of this size leave jobs enough of `budget` to work in. */
bool bases_fit(uint64_t bytes, uint64_t budget);

/* Whether `count` bases are worth keeping with so many copies each. */
bool multiples_can_pay(const struct variant *variant, uint64_t count, uint32_t copies);

struct load_plan {
    struct variant variant;
    const struct limbs *limbs;
    struct point_layout layout;
    wmsm_check check;
    bool in_subgroup;
    uint32_t copies;
};

/* The points of one submission: few enough for `additions` of work and `budget` bytes. */
uint32_t load_chunk_points(const struct load_plan *plan, double additions, uint64_t budget);

/* Turns the `count` packed points in the input buffer, which are the caller's from `first_point`,
 * into the segment's bases from `first_base`. */
void load_steps(const struct load_plan *plan, uint32_t count, uint32_t first_point,
                uint32_t first_base, struct steps *steps);

#endif
