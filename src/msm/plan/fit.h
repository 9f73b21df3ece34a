/* Sizes a plan's buffers, and makes it fit. */
#ifndef WMSM_MSM_PLAN_FIT_H
#define WMSM_MSM_PLAN_FIT_H

#include "msm/plan/plan.h"

/* Shrinks its passes, chunks and threads until each buffer fits a binding, each submission its
 * time, and all the budget. False if they cannot. */
bool plan_fit(struct plan *plan);

#endif
