#include "ntt/selection.h"

#include "gpu/limits.h"
#include "ntt/gpu/selftest.h"

static const char *refusal_of(const struct ntt_selection *selection,
                              const struct adapter *adapter) {
    const struct kernel_set set = ntt_kernel_set(selection->field, selection->layout);
    return adapter->gpu ? verdicts_refusal(adapter->gpu->verdicts, &set) : NULL;
}

wmsm_status ntt_selection_prefer(struct ntt_selection *selection, const struct adapter *adapter,
                                 wmsm_error *error) {
    TRY(layout_choose(&adapter->info, selection->asked, &selection->layout, error));
    selection->refusal = selection->asked ? NULL : refusal_of(selection, adapter);
    if (selection->refusal) selection->layout = WMSM_FIELD_NARROW;
    return WMSM_OK;
}

wmsm_status ntt_selection_settle(struct ntt_selection *selection, struct adapter *adapter,
                                 wmsm_error *error) {
    for (;;) {
        TRY(ntt_selection_prefer(selection, adapter, error));
        const bool had_failed = refusal_of(selection, adapter);
        const wmsm_status status =
            ntt_require(adapter->gpu, selection->field, selection->layout, &selection->test, error);
        if (had_failed || !refusal_of(selection, adapter)) return status;
    }
}

void ntt_selection_report(const struct ntt_selection *selection, wmsm_job *job) {
    job->report.field = selection->layout;
    if (!selection->refusal) return;
    job->report.fell_back = 1;
    job_note(job, "narrow took over: %s", selection->refusal);
}
