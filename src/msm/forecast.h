/* What MSMs will cost, as the router wants to know it. */
#ifndef WMSM_MSM_FORECAST_H
#define WMSM_MSM_FORECAST_H

#include "msm/bases.h"

/* The sizes that a forecast for a GPU depends on. */
struct msm_sizes {
    uint32_t msms;
    double uploaded_terms; /* whose scalars come from the host */
    double terms;
    double live_terms; /* the terms, weighted by the density of their scalars */
};

struct msm_sizes msm_sizes_of(const struct msm_batch *batch, double density);

/* The cost of an addition in the group, with BN254's as 1. */
double group_addition_cost(const struct group *group);

/* Over resident bases, on a warm GPU of this family. */
double msm_gpu_ms(const struct family *family, const struct group *group,
                  const struct msm_sizes *sizes);

/* Adds what such MSMs over `bases` would cost on the adapter. It fails if they cannot run there. */
wmsm_status base_set_forecast(const struct base_set *bases, struct adapter *adapter,
                              const wmsm_tuning *tuning, const struct msm_sizes *sizes,
                              struct prospect *prospect, wmsm_error *error);

/* Starts the compiles that the forecast counted. */
void base_set_precompile(const struct base_set *bases, struct adapter *adapter,
                         const wmsm_tuning *tuning);

#endif
