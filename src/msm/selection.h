/* Which variant runs: what the caller asks for, else what was tuned, else what the adapter's family
 * prefers; and the `narrow` layout if that fails its self-test. */
#ifndef WMSM_MSM_SELECTION_H
#define WMSM_MSM_SELECTION_H

#include "gpu/task.h"
#include "msm/plan/variant.h"
#include "runtime/job.h"

struct selection {
    struct variant variant;
    const char *reason;
    const char *refusal; /* why the first choice was dropped; NULL if it was not */
    uint32_t tuned_window, tuned_log_count; /* 0 unless a window was tuned for this variant */
};

struct wish {
    const struct group *group;
    const wmsm_tuning *tuning;
    wmsm_field loaded; /* the layout that the bases lie in already, or WMSM_FIELD_AUTO */
};

/* The choice for an adapter, with no test. `gpu` is the device open on it, or NULL: what has failed
 * there already is passed over. */
wmsm_status selection_prefer(wmsm_context *context, const wmsm_adapter *adapter,
                             const struct gpu *gpu, const struct wish *wish,
                             struct selection *selection, wmsm_error *error);

/* The choice that passes its self-test on an open adapter. Where the CPU can serve, it
 * starts a slow compile and gives WMSM_ERROR_LIMIT rather than wait. `*running` is as for
 * selftest_require.
 */
wmsm_status selection_settle(wmsm_context *context, struct adapter *adapter,
                             const struct wish *wish, struct selection *selection,
                             struct task **running, wmsm_error *error);

/* Names the variant in the job's report, unless an earlier adapter's is there, and any fallback. */
void selection_report(const struct selection *selection, wmsm_job *job);

#endif
