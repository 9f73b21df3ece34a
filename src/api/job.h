/* The two ways in which a public call hands a new job to the runtime. */
#ifndef WMSM_API_JOB_H
#define WMSM_API_JOB_H

#include "runtime/runner.h"

/* For a *_start call: queues `*job`, if `created`, the status of its creation, is WMSM_OK. */
wmsm_status job_launch(wmsm_status created, wmsm_job *const *job);

/* For a blocking call: runs the job on this thread and frees it. `report` may be NULL. */
wmsm_status job_complete(wmsm_job *job, wmsm_report *report, wmsm_error *error);

#endif
