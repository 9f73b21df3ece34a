#include "faults/real.h"

#include "faults/double.h"

wmsm_status __real_platform_create(struct platform **platform, wmsm_error *error);

static struct platform *platform;

static struct kept_device {
    struct kept_device *next;
    struct device_request request;
    struct device *device;
} * devices;

static struct kept_kernel {
    struct kept_kernel *next;
    struct device *device;
    struct device_kernel *kernel;
    char wgsl[];
} * kernels;

/* What is kept must not fail by plan, nor count as the library's. */
static enum fault suspend(void) {
    const enum fault planned = plan.fault;
    plan.fault = FAULT_NONE;
    heap_enter_seam();
    return planned;
}

/* This may not be the test's own thread, which alone can fail it. */
static void resume(enum fault planned, wmsm_status status, const wmsm_error *error) {
    if (status != WMSM_OK) {
        fprintf(stderr, "the real seam failed: %s\n", error->message);
        abort();
    }
    heap_leave_seam();
    plan.fault = planned;
}

const wmsm_adapter *real_adapter(void) {
    if (!platform) {
        wmsm_error error = {.message = "there is no adapter"};
        const enum fault planned = suspend();
        const bool found =
            __real_platform_create(&platform, &error) == WMSM_OK && platform->adapter_count;
        resume(planned, found ? WMSM_OK : WMSM_ERROR_NO_GPU, &error);
    }
    return &platform->adapters[0];
}

struct device *real_device(const struct device_request *request) {
    for (const struct kept_device *kept = devices; kept; kept = kept->next)
        if (kept->request.int64 == request->int64 &&
            memcmp(&kept->request.limits, &request->limits, sizeof request->limits) == 0)
            return kept->device;
    struct kept_device *kept = heap_untracked(sizeof *kept);
    *kept = (struct kept_device){.next = devices, .request = *request};
    kept->request.kernels_read_uploads = true; /* one device serves those who wish it and not */
    devices = kept;
    wmsm_error error;
    const enum fault planned = suspend();
    resume(planned, platform->open(platform, &kept->request, &kept->device, &error), &error);
    return kept->device;
}

struct device_kernel *real_kernel(struct device *device, const struct kernel_source *source) {
    for (const struct kept_kernel *kept = kernels; kept; kept = kept->next)
        if (kept->device == device && strcmp(kept->wgsl, source->wgsl) == 0) return kept->kernel;
    const size_t bytes = strlen(source->wgsl) + 1;
    struct kept_kernel *kept = heap_untracked(sizeof *kept + bytes);
    memcpy(kept->wgsl, source->wgsl, bytes);
    kept->device = device;
    kept->next = kernels;
    kernels = kept;
    wmsm_error error;
    const enum fault planned = suspend();
    resume(planned, device->ops->kernel_create(device, source, &kept->kernel, &error), &error);
    return kept->kernel;
}

void real_release_all(void) {
    heap_enter_seam();
    for (struct kept_kernel *kept; (kept = kernels); heap_free_untracked(kept)) {
        kernels = kept->next;
        kept->device->ops->kernel_release(kept->device, kept->kernel);
    }
    for (struct kept_device *kept; (kept = devices); heap_free_untracked(kept)) {
        devices = kept->next;
        kept->device->ops->close(kept->device);
    }
    if (platform) platform->destroy(platform);
    platform = NULL;
    heap_leave_seam();
}
