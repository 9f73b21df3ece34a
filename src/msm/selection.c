#include "msm/selection.h"

#include "msm/gpu/selftest.h"
#include "runtime/profile.h"
#include "runtime/tuning.h"

static bool runs_as_tuned(const struct variant *variant, const wmsm_tuning *tuned) {
    return variant->field == tuned->field && variant->accumulator == tuned->accumulator &&
           variant->coop_g == tuned->coop_g && variant->stream_s == tuned->stream_s;
}

/* False if nothing was tuned, or the adapter cannot do what the record says. */
static bool choose_tuned(wmsm_context *context, const wmsm_adapter *adapter,
                         const struct group *group, const wmsm_tuning *asked,
                         struct selection *selection) {
    struct record record;
    if (!profile_find(context, adapter, group->name, &record)) return false;
    wmsm_tuning tuning = tuning_over(asked, &record.tuning);
    tuning.window = asked->window;
    if (variant_choose(group, adapter, &tuning, &selection->variant, NULL) != WMSM_OK) return false;
    selection->reason = "tuned on this adapter and driver";
    if (runs_as_tuned(&selection->variant, &record.tuning)) {
        selection->tuned_window = record.tuning.window;
        selection->tuned_log_count = record.log_count;
    }
    return true;
}

static wmsm_status choose(wmsm_context *context, const wmsm_adapter *adapter,
                          const struct group *group, const wmsm_tuning *asked,
                          struct selection *selection, wmsm_error *error) {
    *selection = (struct selection){0};
    if (!choose_tuned(context, adapter, group, asked, selection))
        TRY(variant_choose(group, adapter, asked, &selection->variant, error));
    if (!selection->reason || asked->accumulator)
        selection->reason = variant_reason(&selection->variant, adapter, asked);
    return WMSM_OK;
}

wmsm_status selection_prefer(wmsm_context *context, const wmsm_adapter *adapter,
                             const struct gpu *gpu, const struct wish *wish,
                             struct selection *selection, wmsm_error *error) {
    wmsm_tuning tuning = *wish->tuning;
    TRY(choose(context, adapter, wish->group, &tuning, selection, error));
    if (tuning.field || !gpu) return WMSM_OK;

    /* Loaded bases keep their layout if they can, since another one means loading them again. */
    const char *refusal = variant_refusal(gpu, &selection->variant);
    if (wish->loaded && wish->loaded != selection->variant.field) {
        tuning.field = wish->loaded;
        TRY(choose(context, adapter, wish->group, &tuning, selection, error));
    }
    if (variant_refusal(gpu, &selection->variant)) {
        refusal = variant_refusal(gpu, &selection->variant);
        tuning.field = WMSM_FIELD_NARROW;
        TRY(choose(context, adapter, wish->group, &tuning, selection, error));
    }
    selection->refusal = refusal;
    return WMSM_OK;
}

wmsm_status selection_settle(wmsm_context *context, struct adapter *adapter,
                             const struct wish *wish, struct selection *selection,
                             struct task **running, wmsm_error *error) {
    struct gpu *gpu = adapter->gpu;
    for (;;) {
        if (!*running) TRY(selection_prefer(context, &adapter->info, gpu, wish, selection, error));
        if (!*running && context->cpu_can_serve && variant_compiles_slowly(&selection->variant) &&
            !variant_refusal(gpu, &selection->variant) &&
            variant_compile_state(gpu, &selection->variant) != COMPILES_ENDED) {
            variant_precompile(gpu, &selection->variant);
            return fail(error, WMSM_ERROR_LIMIT, "narrow is still compiling for %s%s%s",
                        wish->group->name, selection->refusal ? ", since " : "",
                        selection->refusal ? selection->refusal : "");
        }
        const bool had_failed = variant_refusal(gpu, &selection->variant);
        const wmsm_status status = variant_require(gpu, &selection->variant, 0, running, error);
        if (had_failed || !variant_refusal(gpu, &selection->variant)) return status;
    }
}

void selection_report(const struct selection *selection, wmsm_job *job) {
    wmsm_report *report = &job->report;
    if (!report->accumulator) {
        report->accumulator = selection->variant.accumulator;
        report->field = selection->variant.field;
        report->coop_g = selection->variant.coop_g;
        report->stream_s = selection->variant.stream_s;
    }
    if (selection->refusal && !report->fell_back) {
        report->fell_back = 1;
        job_note(job, "narrow took over: %s", selection->refusal);
    }
}
