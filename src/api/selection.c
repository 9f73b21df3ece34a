#include "api/selection.h"

#include "api/arguments.h"
#include "api/context.h"
#include "api/selftest.h"

wmsm_tuning tuning_of(const struct variant *variant) {
    return (wmsm_tuning){
        .size = sizeof(wmsm_tuning),
        .accumulator = variant->accumulator,
        .field = variant->field,
        .window = variant->window,
        .coop_g = variant->coop_g,
        .stream_s = variant->stream_s,
        .chunk = variant->chunk,
        .threads = variant->threads,
    };
}

wmsm_status selection_untuned(wmsm_context *context, uint32_t adapter, const struct group *group,
                              const wmsm_tuning *asked, struct variant *variant,
                              wmsm_error *error) {
    const wmsm_adapter *real;
    TRY(context_adapter(context, adapter, &real, error));
    const wmsm_adapter seen = adapter_restrict(real, context->options.limits);
    return variant_choose(group, &seen, asked, variant, error);
}

static bool runs_as_tuned(const struct variant *variant, const wmsm_tuning *tuned) {
    return variant->field == tuned->field && variant->accumulator == tuned->accumulator &&
           variant->coop_g == tuned->coop_g && variant->stream_s == tuned->stream_s;
}

/* False if the adapter cannot do what the record says. */
static bool prefer_tuned(wmsm_context *context, uint32_t adapter, const struct group *group,
                         const wmsm_tuning *asked, const struct record *record,
                         struct selection *selection) {
    wmsm_tuning tuning = tuning_over(asked, &record->tuning);
    tuning.window = asked->window;
    if (selection_untuned(context, adapter, group, &tuning, &selection->variant, NULL) != WMSM_OK)
        return false;
    selection->reason = "tuned on this adapter and driver";
    if (runs_as_tuned(&selection->variant, &record->tuning)) {
        selection->tuned_window = record->tuning.window;
        selection->tuned_log_count = record->log_count;
    }
    return true;
}

wmsm_status selection_prefer(wmsm_context *context, uint32_t adapter, const struct group *group,
                             const wmsm_tuning *asked, struct selection *selection,
                             wmsm_error *error) {
    const wmsm_adapter *real;
    TRY(context_adapter(context, adapter, &real, error));
    *selection = (struct selection){0};
    struct record record;
    if (!context_find_record(context, real, group, &record) ||
        !prefer_tuned(context, adapter, group, asked, &record, selection))
        TRY(selection_untuned(context, adapter, group, asked, &selection->variant, error));
    if (!selection->reason || asked->accumulator)
        selection->reason = variant_reason(&selection->variant, real, asked);
    return WMSM_OK;
}

static wmsm_status prefer_in_field(struct lane *lane, const struct group *group, wmsm_tuning tuning,
                                   wmsm_field field, wmsm_error *error) {
    const char *refusal = selftest_refusal(lane, &lane->selection.variant);
    tuning.field = field;
    TRY(selection_prefer(lane->context, lane->index, group, &tuning, &lane->selection, error));
    lane->selection.refusal = refusal;
    return WMSM_OK;
}

wmsm_status selection_settle(struct lane *lane, const struct group *group, const wmsm_tuning *asked,
                             wmsm_field loaded, wmsm_error *error) {
    if (lane->stage != LANE_SELECTING) return WMSM_OK;
    const struct variant *variant = &lane->selection.variant;
    const bool field_is_open = asked->field == WMSM_FIELD_AUTO;

    TRY(selection_prefer(lane->context, lane->index, group, asked, &lane->selection, error));
    if (field_is_open && loaded && loaded != variant->field)
        TRY(prefer_in_field(lane, group, *asked, loaded, error));
    wmsm_status status = selftest_require(lane, variant, 0, error);
    if (status == WMSM_ERROR_DEVICE && field_is_open && selftest_refusal(lane, variant)) {
        TRY(prefer_in_field(lane, group, *asked, WMSM_FIELD_NARROW, error));
        status = selftest_require(lane, variant, 0, error);
    }
    if (status == WMSM_OK) lane->stage = LANE_PLACING;
    return status;
}

wmsm_status wmsm_adapter_choice(wmsm_context *context, uint32_t index, wmsm_curve curve,
                                wmsm_tuning *choice, const char **reason, wmsm_error *error) {
    REQUIRE(context, error);
    const struct group *group;
    struct selection selection;
    TRY(curve_resolve(curve, &group, error));
    TRY(selection_prefer(context, index, group, &context->tuning, &selection, error));
    const wmsm_tuning whole = tuning_of(&selection.variant);
    TRY(SIZED_WRITE(wmsm_tuning, choice, &whole, error));
    if (reason) *reason = selection.reason;
    return WMSM_OK;
}
