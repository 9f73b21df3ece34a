#ifndef WMSM_API_REQUEST_H
#define WMSM_API_REQUEST_H

#include "msm/jobs/jobs.h"

/* Checks and copies a caller's request. After WMSM_OK the caller frees it. */
wmsm_status request_read(struct request *request, const wmsm_context *context,
                         const wmsm_request *given, wmsm_error *error);

#endif
