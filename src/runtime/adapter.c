#include "runtime/adapter.h"

#include <stdio.h>
#include <string.h>

#include "base/error.h"

static wmsm_status open_gpu(struct adapter *adapter, struct platform *platform,
                            const wmsm_options *options, struct pool *pool, wmsm_error *error) {
    const struct family *family = adapter->family;
    const struct device_request request = {
        .adapter = adapter->index,
        .limits = adapter->info.limits,
        .int64 = adapter->info.int64,
        .time_stages = options->time_stages,
        .kernels_read_uploads =
            family->kernels_read_uploads && options->limits == WMSM_LIMITS_ADAPTER,
        .serial_compiles = family->serial_compiles,
        .polling_ms = family->polling_ms,
    };
    if (!adapter->device) TRY(platform->open(platform, &request, &adapter->device, error));
    if (!adapter->gpu)
        TRY(gpu_create(adapter->device, pool, options->max_memory, &adapter->gpu, error));
    return gpu_state(adapter->gpu, error);
}

wmsm_status adapter_open(struct adapter *adapter, struct platform *platform,
                         const wmsm_options *options, struct pool *pool, wmsm_error *error) {
    if (adapter->open) return WMSM_OK;
    const wmsm_status status = open_gpu(adapter, platform, options, pool, error);
    adapter->open = status == WMSM_OK;
    if (status > WMSM_PENDING) adapter_close(adapter);
    return status;
}

void adapter_close(struct adapter *adapter) {
    gpu_destroy(adapter->gpu);
    if (adapter->device) adapter->device->ops->close(adapter->device);
    adapter->gpu = NULL;
    adapter->device = NULL;
    adapter->open = false;
}

/* Browsers leave the name empty, and give the vendor and the architecture. */
void adapter_append_name(const struct adapter *adapter, char *names, size_t size) {
    const wmsm_adapter *info = &adapter->info;
    const char *architecture = info->name[0] ? "" : info->architecture;
    const size_t length = strlen(names);
    if (snprintf(names + length, size - length, "%s%s%s%s", length ? " + " : "",
                 info->name[0] ? info->name : info->vendor, architecture[0] ? " " : "",
                 architecture) < 0)
        names[length] = '\0';
}
