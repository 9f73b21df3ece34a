/* Puts the router's question for one job: gathers what the job would cost on the context's
 * adapters, and acts on the answer. */
#ifndef WMSM_RUNTIME_ROUTING_H
#define WMSM_RUNTIME_ROUTING_H

#include "runtime/job.h"

/* Sets `job->route` and, for the GPU, `job->adapter_count`. The reason goes into the report.
 * WMSM_ERROR_NO_GPU if the job must have a GPU and there is none. */
wmsm_status job_choose_device(wmsm_job *job, const struct demand *demand, wmsm_error *error);

#endif
