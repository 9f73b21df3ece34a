/* Takes a job through its operation: to a device, across the adapters, and back to the CPU if the
 * GPU fails. */
#ifndef WMSM_RUNTIME_RUNNER_H
#define WMSM_RUNTIME_RUNNER_H

#include "runtime/job.h"

/* Queues a new job, and returns. */
void job_start(wmsm_job *job);
/* Queues a new job, and runs it on this thread. A failure is described in `job->error`. */
wmsm_status job_run(wmsm_job *job);

#endif
