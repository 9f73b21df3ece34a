/* Creating, writing and mapping buffers. */
#include "device/wgpu_device.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/integer.h"

static WGPUBufferUsage usage_of(const struct device *device, enum buffer_use use) {
    switch (use) {
    case BUFFER_UNIFORM: return WGPUBufferUsage_Uniform | WGPUBufferUsage_CopyDst;
    case BUFFER_UPLOAD:
        return WGPUBufferUsage_MapWrite | WGPUBufferUsage_CopySrc |
               (device->kernels_read_uploads ? WGPUBufferUsage_Storage : 0);
    case BUFFER_READBACK: return WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst;
    default: return WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst;
    }
}

wmsm_status wgpu_buffer_create(struct device *base, const char *label, enum buffer_use use,
                               uint64_t bytes, struct device_buffer **created, wmsm_error *error) {
    struct wgpu_device *device = wgpu_device_of(base);
    TRY(wgpu_check(device, error));
    if (bytes > base->adapter.limits.max_buffer_size)
        return fail(error, WMSM_ERROR_LIMIT,
                    "the buffer '%s' needs %" PRIu64 " bytes; the device allows %" PRIu64, label,
                    bytes, base->adapter.limits.max_buffer_size);
    struct device_buffer *buffer = calloc(1, sizeof *buffer);
    if (!buffer) return fail_memory(error);

    /* wgpu frees a released buffer only once a poll has seen its work finish. */
    wgpu_poll(device);
    const WGPUBufferDescriptor descriptor = {
        .label = wgpu_string(label),
        .usage = usage_of(base, use),
        .size = round_up(MAX(bytes, 1), 4), /* an empty binding aborts */
    };
    buffer->handle = wgpuDeviceCreateBuffer(device->handle, &descriptor);
    buffer->uploads = use == BUFFER_UPLOAD;

    const wmsm_status status = wgpu_check(device, error);
    if (status == WMSM_OK)
        *created = buffer;
    else
        wgpu_buffer_release(base, buffer);
    return status;
}

void wgpu_buffer_release(struct device *base, struct device_buffer *buffer) {
    /* Unmapping also runs the callback of a pending map now, while `buffer` still exists. */
    wgpu_unmap(base, buffer, 0);
    wgpu_forget_bind_groups(wgpu_device_of(base), buffer);
    wgpuBufferRelease(buffer->handle);
    free(buffer);
}

wmsm_status wgpu_write(struct device *base, struct device_buffer *buffer, uint64_t offset,
                       const void *data, size_t bytes, wmsm_error *error) {
    struct wgpu_device *device = wgpu_device_of(base);
    TRY(wgpu_check(device, error));
    if (bytes) wgpuQueueWriteBuffer(device->queue, buffer->handle, offset, data, bytes);
    return wgpu_check(device, error);
}

static void on_mapped(WGPUMapAsyncStatus status, WGPUStringView message, void *buffer,
                      void *unused) {
    (void)message, (void)unused;
    ((struct device_buffer *)buffer)->map_state =
        status == WGPUMapAsyncStatus_Success ? MAPPED : MAP_FAILED;
}

wmsm_status wgpu_map(struct device *base, struct device_buffer *buffer, size_t bytes, void **memory,
                     wmsm_error *error) {
    struct wgpu_device *device = wgpu_device_of(base);
    TRY(wgpu_check(device, error));
    const size_t range =
        (size_t)(buffer->uploads ? wgpuBufferGetSize(buffer->handle) : round_up(MAX(bytes, 1), 4));
    const bool first_ask = buffer->map_state == UNMAPPED;
    if (first_ask) {
        buffer->map_state = MAP_ASKED;
        wgpuBufferMapAsync(buffer->handle, buffer->uploads ? WGPUMapMode_Write : WGPUMapMode_Read,
                           0, range,
                           (WGPUBufferMapCallbackInfo){.mode = WGPUCallbackMode_AllowProcessEvents,
                                                       .callback = on_mapped,
                                                       .userdata1 = buffer});
    }
    if (buffer->map_state == MAP_ASKED) wgpu_poll(device);
    if (buffer->map_state == MAP_FAILED)
        return wgpu_give_up(device, "a buffer could not be mapped", error);
    TRY(wgpu_check(device, error));

    /* As in a browser, the first call always returns WMSM_PENDING. Otherwise a job whose GPU keeps
     * up with the host would finish in one step, without reporting progress or checking for
     * cancellation. */
    if (first_ask || buffer->map_state == MAP_ASKED) {
        device->awaited_kernel = NULL;
        device->awaited_submission = buffer->map_state == MAPPED ? 0 : buffer->last_use;
        return WMSM_PENDING;
    }
    if (!buffer->memory) buffer->memory = wgpuBufferGetMappedRange(buffer->handle, 0, range);
    *memory = buffer->memory;
    return WMSM_OK;
}

void wgpu_unmap(struct device *base, struct device_buffer *buffer, size_t written) {
    (void)base, (void)written;
    if (buffer->map_state == MAP_ASKED || buffer->map_state == MAPPED)
        wgpuBufferUnmap(buffer->handle);
    buffer->map_state = UNMAPPED;
    buffer->memory = NULL;
}
