/* Contexts, their adapters and their tuning profiles. */
#include "runtime/context.h"

#include "api/arguments.h"
#include "gpu/limits.h"
#include "runtime/profile.h"

wmsm_status wmsm_context_create(const wmsm_options *options, wmsm_context **context,
                                wmsm_error *error) {
    REQUIRE(context, error);
    *context = NULL;
    wmsm_options whole;
    TRY(SIZED_READ(wmsm_options, &whole, options, error));
    TRY(at_most("device", whole.device, WMSM_DEVICE_GPU, error));
    TRY(limits_mode_check(whole.limits, error));
    TRY(at_most("time_stages", whole.time_stages, 1, error));
    TRY(within_limit("adapters in one context", whole.adapter_count, MAX_ADAPTERS, error));
    if (whole.adapter_count) REQUIRE(whole.adapters, error);
    wmsm_tuning tuning;
    TRY(tuning_read(&tuning, whole.tuning, error));
    return context_create(&whole, &tuning, context, error);
}

void wmsm_context_destroy(wmsm_context *context) {
    if (context) context_release(context);
}

wmsm_status wmsm_adapter_count(wmsm_context *context, uint32_t *count, wmsm_error *error) {
    REQUIRE(context, error);
    REQUIRE(count, error);
    struct platform *platform;
    TRY(context_platform(context, &platform, error));
    *count = platform->adapter_count;
    return WMSM_OK;
}

wmsm_status wmsm_adapter_describe(wmsm_context *context, uint32_t index, wmsm_adapter *adapter,
                                  wmsm_error *error) {
    REQUIRE(context, error);
    const wmsm_adapter *found;
    TRY(context_listed_adapter(context, index, &found, error));
    return SIZED_WRITE(wmsm_adapter, adapter, found, error);
}

wmsm_status wmsm_profile_export(wmsm_context *context, char **text, wmsm_error *error) {
    REQUIRE(text, error);
    *text = NULL;
    REQUIRE(context, error);
    return profile_export(context, text, error);
}

wmsm_status wmsm_profile_import(wmsm_context *context, const char *text, size_t length,
                                wmsm_error *error) {
    REQUIRE(context, error);
    REQUIRE(text, error);
    return profile_import(context, text, length, false, error);
}

wmsm_status wmsm_profile_merge(wmsm_context *context, const char *text, size_t length,
                               wmsm_error *error) {
    REQUIRE(context, error);
    REQUIRE(text, error);
    return profile_import(context, text, length, true, error);
}
