/* Plans for a GPU that is known by name alone. */
#ifndef WMSM_TESTS_PLAN_NATIVE_H
#define WMSM_TESTS_PLAN_NATIVE_H

#include "msm/plan/planner.h"

extern const wmsm_adapter H200;

/* Uniform scalars over resident bases in the subgroup, with NVIDIA's limits and no budget. It
 * borrows `terms`, and holds until the next call. */
struct plan_input native_input(wmsm_adapter adapter, wmsm_curve curve,
                               const struct msm_terms *terms);

/* Fails the test if there is none. */
struct plan plan_of(struct plan_input input);

#endif
