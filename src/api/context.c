/* Contexts, and their list of adapters. */
#include "api/context.h"

#include <inttypes.h>
#include <stdlib.h>

#include "api/arguments.h"
#include "base/integer.h"

enum { MAX_ADAPTERS = 64 };

static wmsm_status options_read(wmsm_options *options, const wmsm_options *given,
                                wmsm_error *error) {
    TRY(SIZED_READ(wmsm_options, options, given, error));
    TRY(at_most("device", options->device, WMSM_DEVICE_GPU, error));
    TRY(limits_mode_check(options->limits, error));
    TRY(at_most("time_stages", options->time_stages, 1, error));
    TRY(within_limit("adapters in one context", options->adapter_count, MAX_ADAPTERS, error));
    if (options->adapter_count) REQUIRE(options->adapters, error);
    return WMSM_OK;
}

static bool locks_init(wmsm_context *context) {
    if (!monitor_init(&context->facts)) return false;
    if (queue_init(&context->queue)) return true;
    monitor_destroy(&context->facts);
    return false;
}

wmsm_status wmsm_context_create(const wmsm_options *options, wmsm_context **context,
                                wmsm_error *error) {
    REQUIRE(context, error);
    *context = NULL;
    wmsm_options whole;
    wmsm_tuning tuning;
    TRY(options_read(&whole, options, error));
    TRY(tuning_read(&tuning, whole.tuning, error));

    wmsm_context *created =
        calloc(1, sizeof *created + MAX(whole.adapter_count, 1) * sizeof(struct lane));
    if (!created || !locks_init(created)) {
        free(created);
        return fail_memory(error);
    }
    for (uint32_t i = 0; i < whole.adapter_count; i++) created->lanes[i].index = whole.adapters[i];
    created->tuning = tuning;
    created->options = whole;
    created->options.adapters = NULL;
    created->options.tuning = NULL;

    const wmsm_status status = pool_create(whole.threads, &created->pool, error);
    if (status == WMSM_OK)
        *context = created;
    else
        wmsm_context_destroy(created);
    return status;
}

void wmsm_context_destroy(wmsm_context *context) {
    if (!context) return;
    queue_close(&context->queue);
    for (uint32_t i = 0; i < context->lane_count; i++) lane_close(&context->lanes[i]);
    if (context->platform) context->platform->destroy(context->platform);
    if (context->pool) pool_destroy(context->pool);
    records_free(&context->records);
    monitor_destroy(&context->facts);
    free(context);
}

wmsm_status context_platform(wmsm_context *context, struct platform **platform, wmsm_error *error) {
    monitor_enter(&context->facts);
    const wmsm_status status =
        context->platform ? WMSM_OK : platform_create(&context->platform, error);
    *platform = context->platform;
    monitor_leave(&context->facts);
    return status;
}

bool context_has_platform(wmsm_context *context) {
    monitor_enter(&context->facts);
    const bool listed = context->platform != NULL;
    monitor_leave(&context->facts);
    return listed;
}

wmsm_status context_adapter(wmsm_context *context, uint32_t index, const wmsm_adapter **adapter,
                            wmsm_error *error) {
    struct platform *platform;
    TRY(context_platform(context, &platform, error));
    if (index >= platform->adapter_count)
        return fail(error, WMSM_ERROR_ARGUMENT,
                    "there is no adapter %" PRIu32 ": WebGPU lists %" PRIu32 ", counted from 0",
                    index, platform->adapter_count);
    *adapter = &platform->adapters[index];
    return WMSM_OK;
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
    TRY(context_adapter(context, index, &found, error));
    return SIZED_WRITE(wmsm_adapter, adapter, found, error);
}
