/* Plans for callers to read: the same ones that a GPU would be given. */
#ifndef WMSM_MSM_PLAN_LISTING_H
#define WMSM_MSM_PLAN_LISTING_H

#include <wmsm/inspect.h>

#include "curve/group.h"
#include "msm/plan/buffers.h"

struct wmsm_plan {
    wmsm_plan_summary summary;
    wmsm_plan_dispatch *dispatches;
    size_t capacity;
    /* The job's buffers, then the segments of resident bases: all alike but for the last. */
    wmsm_plan_buffer buffers[BUFFERS];
    uint32_t job_buffer_count;
    uint64_t segment_bytes, resident_bytes;
};

/* Fills a zeroed plan. The query is checked, and its adapter and tuning are whole. The caller frees
 * `dispatches` whatever the status. */
wmsm_status plan_list(wmsm_plan *plan, const struct group *group, const wmsm_plan_query *query,
                      wmsm_error *error);

/* `index` is below the summary's buffer_count. */
wmsm_plan_buffer plan_listed_buffer(const wmsm_plan *plan, uint32_t index);

#endif
