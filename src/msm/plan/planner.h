/* Chooses the windows, the passes and the chunks: the cheapest shape that fits. */
#ifndef WMSM_MSM_PLAN_PLANNER_H
#define WMSM_MSM_PLAN_PLANNER_H

#include "msm/plan/plan.h"

wmsm_status plan_make(const struct plan_input *input, struct plan *plan, wmsm_error *error);

#endif
