/* The MSM's operations. Each call makes a job that is not queued yet, from checked arguments. */
#ifndef WMSM_MSM_JOBS_JOBS_H
#define WMSM_MSM_JOBS_JOBS_H

#include "msm/bases.h"

/* Decodes and checks a caller's points into new bases. */
wmsm_status load_job_create(wmsm_bases *bases, const struct first_load *points, wmsm_job **job,
                            wmsm_error *error);

/* A caller's request, checked and copied. */
struct request {
    wmsm_bases *bases;
    struct msm_batch batch;
    uint64_t terms; /* in all its MSMs */
    void **results;
    struct point_layout result_layout;
    wmsm_tuning tuning; /* already merged with that of the bases */
};

void request_free(struct request *request);

/* Sums a batch. It takes the request over, whatever the status. */
wmsm_status compute_job_create(wmsm_context *context, struct request *request, wmsm_job **job,
                               wmsm_error *error);

/* Compiles and tests the kernels that an MSM would use or, if `exactly`, just those of `tuning`. */
wmsm_status prepare_job_create(wmsm_context *context, const struct group *group,
                               const wmsm_tuning *tuning, bool exactly, wmsm_job **job,
                               wmsm_error *error);

/* Times variants, and adds the fastest to the context's profile. */
wmsm_status tune_job_create(wmsm_context *context, const struct group *group,
                            const wmsm_tune_request *request, wmsm_job **job, wmsm_error *error);

#endif
