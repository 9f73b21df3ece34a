#include "runtime/context.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/integer.h"
#include "gpu/limits.h"

static bool locks_init(wmsm_context *context) {
    if (!monitor_init(&context->facts)) return false;
    if (queue_init(&context->queue)) return true;
    monitor_destroy(&context->facts);
    return false;
}

wmsm_status context_create(const wmsm_options *options, const wmsm_tuning *tuning,
                           wmsm_context **context, wmsm_error *error) {
    wmsm_context *made =
        calloc(1, sizeof *made + MAX(options->adapter_count, 1) * sizeof(struct adapter));
    if (!made || !locks_init(made)) {
        free(made);
        return fail_memory(error);
    }
    for (uint32_t i = 0; i < options->adapter_count; i++)
        made->adapters[i].index = options->adapters[i];
    made->users = 1;
    made->cpu_can_serve = options->device == WMSM_DEVICE_AUTO;
    made->tuning = *tuning;
    made->options = *options;
    made->options.adapters = NULL;
    made->options.tuning = NULL;

    const wmsm_status status = pool_create(options->threads, &made->pool, error);
    if (status == WMSM_OK)
        *context = made;
    else
        context_release(made);
    return status;
}

static void context_free(struct queue *queue) {
    wmsm_context *context = (wmsm_context *)queue;
    for (uint32_t i = 0; i < context->adapter_count; i++) adapter_close(&context->adapters[i]);
    if (context->platform) context->platform->destroy(context->platform);
    pool_destroy(context->pool);
    records_free(&context->records);
    monitor_destroy(&context->facts);
    free(context);
}

void context_retain(wmsm_context *context) { atomic_fetch_add(&context->users, 1); }

void context_release(wmsm_context *context) {
    if (atomic_fetch_sub(&context->users, 1) == 1) queue_close(&context->queue, context_free);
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

wmsm_status context_listed_adapter(wmsm_context *context, uint32_t index,
                                   const wmsm_adapter **adapter, wmsm_error *error) {
    struct platform *platform;
    TRY(context_platform(context, &platform, error));
    if (index >= platform->adapter_count)
        return fail(error, WMSM_ERROR_ARGUMENT,
                    "there is no adapter %" PRIu32 ": WebGPU lists %" PRIu32 ", counted from 0",
                    index, platform->adapter_count);
    *adapter = &platform->adapters[index];
    return WMSM_OK;
}

wmsm_status context_find_adapters(wmsm_context *context, wmsm_error *error) {
    if (context->adapter_count) return WMSM_OK;
    if (context->options.device == WMSM_DEVICE_CPU)
        return fail(error, WMSM_ERROR_NO_GPU, "the context was created for the CPU");
    struct platform *platform;
    TRY(context_platform(context, &platform, error));
    if (platform->adapter_count == 0)
        return fail(error, WMSM_ERROR_NO_GPU, "there is no GPU: WebGPU lists no adapter");

    const uint32_t asked = context_most_adapters(context);
    const wmsm_adapter *listed = platform->adapters;
    for (uint32_t i = 0; i < asked; i++)
        TRY(context_listed_adapter(context, context->adapters[i].index, &listed, error));

    for (uint32_t i = 0; i < asked; i++) {
        const uint32_t index = context->adapters[i].index;
        listed = &platform->adapters[index];
        if (listed->software && context->options.device == WMSM_DEVICE_AUTO) continue;
        const uint32_t position = context->adapter_count++;
        context->adapters[position] = (struct adapter){
            .index = index,
            .position = position,
            .info = adapter_restrict(listed, context->options.limits),
            .family = family_find(listed),
        };
    }
    if (context->adapter_count) return WMSM_OK;
    return fail(error, WMSM_ERROR_NO_GPU, "there is no GPU, only the software adapter %s",
                listed->name);
}
