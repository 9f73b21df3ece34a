#include "runtime/profile.h"

#include <string.h>

bool profile_find(wmsm_context *context, const wmsm_adapter *adapter, const char *curve,
                  struct record *record) {
    const struct record *found = NULL;
    monitor_enter(&context->facts);
    if (context->records.count) {
        const struct record_key key = record_key_of(adapter, curve, context->options.limits);
        found = records_find(&context->records, &key);
    }
    if (found) *record = *found;
    monitor_leave(&context->facts);
    return found != NULL;
}

wmsm_status profile_add(wmsm_context *context, const struct record *records, size_t count,
                        wmsm_error *error) {
    monitor_enter(&context->facts);
    const wmsm_status status = records_put(&context->records, records, count, error);
    monitor_leave(&context->facts);
    return status;
}

wmsm_status profile_export(wmsm_context *context, char **text, wmsm_error *error) {
    monitor_enter(&context->facts);
    const wmsm_status status = records_print(&context->records, text, error);
    monitor_leave(&context->facts);
    return status;
}

/* One profile may serve several machines, so it is stale only if none of its records applies. */
static wmsm_status refuse_if_stale(wmsm_context *context, const struct records *records,
                                   wmsm_error *error) {
    if (records->count == 0) return WMSM_OK;
    struct platform *platform;
    TRY(context_platform(context, &platform, error));
    wmsm_error stale;
    error_describe(&stale, WMSM_ERROR_PROFILE, "the profile is for %s, which is not here",
                   records->items[0].key.adapter);

    for (uint32_t a = 0; a < platform->adapter_count; a++) {
        const struct record_key here = record_key_of(&platform->adapters[a], "", 0);
        for (size_t i = 0; i < records->count; i++) {
            const struct record_key *key = &records->items[i].key;
            if (strcmp(key->adapter, here.adapter) != 0) continue;
            if (strcmp(key->driver, here.driver) == 0) return WMSM_OK;
            error_describe(&stale, WMSM_ERROR_PROFILE,
                           "the profile is for the driver '%s', which is now '%s': tune again",
                           key->driver, here.driver);
        }
    }
    if (error) *error = stale;
    return WMSM_ERROR_PROFILE;
}

wmsm_status profile_import(wmsm_context *context, const char *text, size_t length,
                           bool may_be_stale, wmsm_error *error) {
    struct records records = {0};
    wmsm_status status = records_parse(&records, text, length, error);
    if (status == WMSM_OK && !may_be_stale) status = refuse_if_stale(context, &records, error);
    if (status == WMSM_OK) status = profile_add(context, records.items, records.count, error);
    records_free(&records);
    return status;
}
