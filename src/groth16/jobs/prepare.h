/* The operation that gets a GPU ready for a key, so that no proof has to. */
#ifndef WMSM_GROTH16_JOBS_PREPARE_H
#define WMSM_GROTH16_JOBS_PREPARE_H

#include "groth16/jobs/key.h"

wmsm_status key_prepare_job_create(wmsm_context *context, wmsm_groth16_key *key, wmsm_job **job,
                                   wmsm_error *error);

#endif
