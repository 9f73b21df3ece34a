/* The operation that verifies a caller's proof. */
#ifndef WMSM_GROTH16_JOBS_VERIFY_H
#define WMSM_GROTH16_JOBS_VERIFY_H

#include "groth16/claim.h"
#include "runtime/job.h"

wmsm_status verify_job_create(wmsm_context *context, const struct claim *claim, wmsm_job **job,
                              wmsm_error *error);

#endif
