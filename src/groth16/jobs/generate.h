/* The operation that writes a test key and its witness. */
#ifndef WMSM_GROTH16_JOBS_GENERATE_H
#define WMSM_GROTH16_JOBS_GENERATE_H

#include <wmsm/groth16.h>

#include "runtime/job.h"

/* `request` is whole and checked. */
wmsm_status generate_job_create(wmsm_context *context, const wmsm_groth16_generate_request *request,
                                wmsm_job **job, wmsm_error *error);

#endif
