/* The steps of a load, which the cache shares. */
#ifndef WMSM_API_BASES_H
#define WMSM_API_BASES_H

#include "msm/bases.h"

/* A caller's wmsm_points, checked and whole. */
struct load_request {
    wmsm_points points;
    wmsm_tuning tuning;
    struct first_load load;
};

wmsm_status load_request_read(struct load_request *request, const wmsm_points *given,
                              wmsm_error *error);

/* New bases, and the job that loads them, which is not queued yet. */
wmsm_status load_create(wmsm_context *context, const struct load_request *request,
                        wmsm_bases **bases, wmsm_job **job, wmsm_error *error);

/* Runs that job on this thread. If it fails, it destroys the bases and sets them to NULL. */
wmsm_status load_complete(wmsm_job *job, wmsm_bases **bases, wmsm_error *error);

#endif
