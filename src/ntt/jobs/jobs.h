/* The transform's operations. Each call makes a job that is not queued yet, from checked arguments.
 */
#ifndef WMSM_NTT_JOBS_JOBS_H
#define WMSM_NTT_JOBS_JOBS_H

#include "ntt/ntt.h"
#include "runtime/vector.h"

/* A caller's request, checked and copied. The Montgomery forms of its input and output have gone
 * into the transform's factor, so both layouts are plain. */
struct transform_request {
    struct transform transform;
    uint64_t batch;
    wmsm_field layout;         /* as asked for */
    wmsm_vector *input_vector; /* or NULL, and then: */
    struct scalar_source input;
    wmsm_vector *output_vector; /* likewise */
    struct residue_target output;
};

wmsm_status transform_job_create(wmsm_context *context, const struct transform_request *request,
                                 wmsm_job **job, wmsm_error *error);

/* Compiles and tests the kernels that a transform would use. With `exactly`, it tests the layout
 * anew, and fails rather than fall back. */
wmsm_status ntt_prepare_job_create(wmsm_context *context, const struct field *field,
                                   wmsm_field layout, bool exactly, wmsm_job **job,
                                   wmsm_error *error);

#endif
