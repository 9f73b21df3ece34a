/* Opening a device, collecting its errors, waiting for it and closing it. */
#include "device/wgpu_device.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"

/* A compile can take seconds, and whoever waits for it must still notice a cancellation. */
enum { COMPILE_WAIT_MS = 20 };

static _Thread_local wmsm_error *diverted_errors;

void wgpu_divert_errors(wmsm_error *fault) { diverted_errors = fault; }

/* Keeps the first fault, unless a more severe one follows. Joins wgpu's message into one line. */
static void record(wmsm_error *fault, wmsm_status status, const char *what, WGPUStringView detail) {
    if (fault->status == status || fault->status == WMSM_ERROR_DEVICE) return;
    error_describe(fault, status, "%s: ", what);
    size_t length = strlen(fault->message);
    for (size_t i = 0; i < detail.length && detail.data && detail.data[i]; i++) {
        if (length + 1 == sizeof fault->message) break;
        if (!isspace((unsigned char)detail.data[i]))
            fault->message[length++] = detail.data[i];
        else if (fault->message[length - 1] != ' ')
            fault->message[length++] = ' ';
    }
    fault->message[length - (fault->message[length - 1] == ' ')] = '\0';
}

static wmsm_error *fault_of_this_thread(struct wgpu_device *device) {
    return diverted_errors ? diverted_errors : &device->fault;
}

static void on_lost(const WGPUDevice *handle, WGPUDeviceLostReason reason, WGPUStringView message,
                    void *device, void *unused) {
    (void)handle, (void)reason, (void)unused;
    atomic_store(&((struct wgpu_device *)device)->lost, true);
    record(fault_of_this_thread(device), WMSM_ERROR_DEVICE, "the GPU was lost", message);
}

static bool mentions(WGPUStringView message, const char *words) {
    const size_t length = strlen(words);
    for (size_t at = 0; at + length <= message.length && message.data[at]; at++)
        if (strncmp(message.data + at, words, length) == 0) return true;
    return false;
}

static void on_error(const WGPUDevice *handle, WGPUErrorType type, WGPUStringView message,
                     void *device, void *unused) {
    /* wgpu-native reports a lack of memory, and some losses, as validation errors. */
    if (mentions(message, "device is lost"))
        on_lost(handle, WGPUDeviceLostReason_Unknown, message, device, unused);
    else if (type == WGPUErrorType_OutOfMemory || mentions(message, "Not enough memory left"))
        record(fault_of_this_thread(device), WMSM_ERROR_MEMORY, "out of GPU memory", message);
    else
        record(fault_of_this_thread(device), WMSM_ERROR_DEVICE, "the GPU refused", message);
}

static void on_opened(WGPURequestDeviceStatus status, WGPUDevice handle, WGPUStringView message,
                      void *opening, void *unused) {
    (void)unused;
    struct wgpu_device *device = opening;
    if (status == WGPURequestDeviceStatus_Success)
        device->handle = handle;
    else
        record(&device->fault, WMSM_ERROR_DEVICE, "the GPU did not open", message);
}

wmsm_status wgpu_check(struct wgpu_device *device, wmsm_error *error) {
    if (atomic_load(&device->lost))
        record(&device->fault, WMSM_ERROR_DEVICE, "the GPU was lost", wgpu_string("in a compile"));
    const wmsm_status status = device->fault.status;
    if (status != WMSM_OK && error) *error = device->fault;
    if (status == WMSM_ERROR_MEMORY) device->fault.status = WMSM_OK;
    return status;
}

wmsm_status wgpu_give_up(struct wgpu_device *device, const char *reason, wmsm_error *error) {
    record(&device->fault, WMSM_ERROR_DEVICE, "the GPU failed", wgpu_string(reason));
    if (error) *error = device->fault;
    return WMSM_ERROR_DEVICE;
}

static bool is_safe_to_poll(const struct wgpu_device *device) {
    return device->fault.status != WMSM_ERROR_DEVICE && !atomic_load(&device->lost);
}

void wgpu_poll(struct wgpu_device *device) {
    if (is_safe_to_poll(device)) wgpuDevicePoll(device->handle, false, NULL);
}

static wmsm_status state(struct device *base, wmsm_error *error) {
    return wgpu_check(wgpu_device_of(base), error);
}

static void wait_for_awaited(struct device *base) {
    struct wgpu_device *device = wgpu_device_of(base);
    if (device->awaited_kernel) {
        monitor_enter(&device->compiled);
        if (!atomic_load(&device->awaited_kernel->done))
            monitor_wait(&device->compiled, COMPILE_WAIT_MS);
        monitor_leave(&device->compiled);
    } else if (device->awaited_submission && is_safe_to_poll(device)) {
        if (clock_ms() < device->submitted_ms + device->polling_ms) return;
        wgpuDevicePoll(device->handle, true, &device->awaited_submission);
    }
}

static void close_device(struct device *base) {
    struct wgpu_device *device = wgpu_device_of(base);
    while (device->kernels) wgpu_kernel_release(base, device->kernels);
    wgpu_laps_release(device);
    /* Releasing the last reference polls, which aborts on a lost device. So a lost one is
     * leaked. */
    if (device->handle && !atomic_load(&device->lost)) {
        wgpuQueueRelease(device->queue);
        wgpuDeviceRelease(device->handle);
    }
    monitor_destroy(&device->compiled);
    monitor_destroy(&device->compiler);
    free(device);
}

static const struct device_ops wgpu_ops = {
    .state = state,
    .buffer_create = wgpu_buffer_create,
    .buffer_release = wgpu_buffer_release,
    .kernel_create = wgpu_kernel_create,
    .kernel_state = wgpu_kernel_state,
    .kernel_release = wgpu_kernel_release,
    .write = wgpu_write,
    .submit = wgpu_submit,
    .map = wgpu_map,
    .unmap = wgpu_unmap,
    .wait = wait_for_awaited,
    .stage_times = wgpu_stage_times,
    .close = close_device,
};

static WGPULimits required_limits(WGPUAdapter adapter, const wmsm_limits *wanted) {
    WGPULimits limits = {0};
    wgpuAdapterGetLimits(adapter, &limits);
    limits.maxComputeWorkgroupSizeX = wanted->max_workgroup_size_x;
    limits.maxComputeWorkgroupSizeY = wanted->max_workgroup_size_y;
    limits.maxComputeWorkgroupSizeZ = wanted->max_workgroup_size_z;
    limits.maxComputeInvocationsPerWorkgroup = wanted->max_invocations_per_workgroup;
    limits.maxComputeWorkgroupsPerDimension = wanted->max_workgroups_per_dimension;
    limits.maxComputeWorkgroupStorageSize = wanted->max_workgroup_storage_size;
    limits.maxStorageBuffersPerShaderStage = wanted->max_storage_buffers_per_stage;
    limits.maxUniformBufferBindingSize = wanted->max_uniform_binding_size;
    limits.maxStorageBufferBindingSize = wanted->max_storage_binding_size;
    limits.maxBufferSize = wanted->max_buffer_size;
    return limits;
}

/* wgpu-native runs the callback before the request returns. */
static void request_device(struct wgpu_device *device, WGPUAdapter adapter) {
    const WGPUFeatureName mappable = (WGPUFeatureName)WGPUNativeFeature_MappablePrimaryBuffers;
    WGPUFeatureName features[3];
    size_t feature_count = 0;
    if (device->base.adapter.int64)
        features[feature_count++] = (WGPUFeatureName)WGPUNativeFeature_ShaderInt64;
    if (device->time_stages) features[feature_count++] = WGPUFeatureName_TimestampQuery;
    if (!wgpuAdapterHasFeature(adapter, mappable)) device->base.kernels_read_uploads = false;
    if (device->base.kernels_read_uploads) features[feature_count++] = mappable;

    const WGPULimits limits = required_limits(adapter, &device->base.adapter.limits);
    const WGPUCallbackMode mode = WGPUCallbackMode_AllowSpontaneous;
    const WGPUDeviceDescriptor descriptor = {
        .requiredFeatureCount = feature_count,
        .requiredFeatures = features,
        .requiredLimits = &limits,
        .deviceLostCallbackInfo = {.mode = mode, .callback = on_lost, .userdata1 = device},
        .uncapturedErrorCallbackInfo = {.callback = on_error, .userdata1 = device},
    };
    wgpuAdapterRequestDevice(
        adapter, &descriptor,
        (WGPURequestDeviceCallbackInfo){.mode = mode, .callback = on_opened, .userdata1 = device});
}

static struct wgpu_device *device_create(void) {
    struct wgpu_device *device = calloc(1, sizeof *device);
    if (device && monitor_init(&device->compiled)) {
        if (monitor_init(&device->compiler)) return device;
        monitor_destroy(&device->compiled);
    }
    free(device);
    return NULL;
}

wmsm_status wgpu_open(WGPUAdapter adapter, const wmsm_adapter *description,
                      const struct device_request *request, struct device **opened,
                      wmsm_error *error) {
    struct wgpu_device *device = device_create();
    if (!device) return fail_memory(error);
    device->serial_compiles = request->serial_compiles;
    device->polling_ms = request->polling_ms;
    device->time_stages = request->time_stages && description->timestamps;
    device->base = (struct device){.ops = &wgpu_ops, .adapter = *description};
    device->base.adapter.limits = request->limits;
    device->base.kernels_read_uploads = request->kernels_read_uploads;
    device->base.adapter.int64 = request->int64 && description->int64;
    device->base.adapter.timestamps = device->time_stages;

    request_device(device, adapter);
    if (!device->handle) {
        const wmsm_status status = wgpu_give_up(device, "it did not open", error);
        close_device(&device->base);
        return status;
    }
    device->queue = wgpuDeviceGetQueue(device->handle);
    *opened = &device->base;
    return WMSM_OK;
}
