/* A caller's request, checked and copied. */
#ifndef WMSM_API_REQUEST_H
#define WMSM_API_REQUEST_H

#include "curve/point_layout.h"
#include "msm/batch.h"

struct request {
    wmsm_bases *bases;
    struct msm_batch batch;
    uint64_t terms; /* in all its MSMs */
    void **results;
    struct point_layout result_layout;
    wmsm_tuning tuning; /* over that of the bases already */
};

/* The caller frees the request whatever the status. */
wmsm_status request_read(struct request *request, const wmsm_context *context,
                         const wmsm_request *given, wmsm_error *error);
void request_free(struct request *request);

/* Fills one entry of `part` for each MSM, so that it has terms from .. to - 1 of the whole batch.
 */
void request_cut(const struct request *request, uint64_t from, uint64_t to, struct msm_terms *part);

#endif
