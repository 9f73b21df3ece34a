/* Whether a job goes to the CPU or to the GPU. The reason goes into the job's report. */
#ifndef WMSM_API_ROUTE_H
#define WMSM_API_ROUTE_H

#include "api/forecast.h"
#include "msm/batch.h"

struct route {
    bool chosen;
    bool to_gpu; /* then the context has found its lanes */

    /* To learn from the time that the job then takes. */
    struct work_class class;
    double forecast_ms; /* before correction; 0 if the time would say nothing */
    double chosen_at_ms;
};

wmsm_status route_sum(wmsm_job *job, const struct msm_batch *batch, uint64_t terms, double density,
                      struct route *route, wmsm_error *error);
wmsm_status route_load(wmsm_job *job, wmsm_check check, struct route *route, wmsm_error *error);

/* The job has just ended well, where it was sent. */
void route_observe(wmsm_context *context, const struct route *route);

#endif
