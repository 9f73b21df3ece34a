/* Finding wgpu-native's adapters. */
#include "device/wgpu_device.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/integer.h"

/* Other major versions export the same names over other struct layouts. */
enum { WGPU_MAJOR_VERSION = 27 };

struct wgpu_platform {
    struct platform base;
    WGPUInstance instance;
    WGPUAdapter *handles;
    wmsm_adapter *adapters;
};

static void copy_string(char *out, size_t size, WGPUStringView view) {
    (void)snprintf(out, size, "%.*s", (int)MIN(view.length, size), view.data ? view.data : "");
}

static const char *backend_name(WGPUBackendType backend) {
    return backend == WGPUBackendType_Metal   ? "metal"
           : backend == WGPUBackendType_D3D12 ? "d3d12"
                                              : "vulkan";
}

static wmsm_limits limits_of(WGPUAdapter handle) {
    WGPULimits limits = {0};
    wgpuAdapterGetLimits(handle, &limits);
    return (wmsm_limits){
        .max_workgroup_size_x = limits.maxComputeWorkgroupSizeX,
        .max_workgroup_size_y = limits.maxComputeWorkgroupSizeY,
        .max_workgroup_size_z = limits.maxComputeWorkgroupSizeZ,
        .max_invocations_per_workgroup = limits.maxComputeInvocationsPerWorkgroup,
        .max_workgroups_per_dimension = limits.maxComputeWorkgroupsPerDimension,
        .max_workgroup_storage_size = limits.maxComputeWorkgroupStorageSize,
        .max_storage_buffers_per_stage = limits.maxStorageBuffersPerShaderStage,
        .max_uniform_binding_size = (uint32_t)MIN(limits.maxUniformBufferBindingSize, UINT32_MAX),
        .max_storage_binding_size = limits.maxStorageBufferBindingSize,
        .max_buffer_size = limits.maxBufferSize,
    };
}

static wmsm_adapter describe(WGPUAdapter handle) {
    WGPUAdapterInfo info = {0};
    wgpuAdapterGetInfo(handle, &info);
    wmsm_adapter adapter = {
        .size = sizeof adapter,
        .vendor_id = info.vendorID,
        .device_id = info.deviceID,
        .software = info.adapterType == WGPUAdapterType_CPU,
        .int64 = wgpuAdapterHasFeature(handle, (WGPUFeatureName)WGPUNativeFeature_ShaderInt64),
        .timestamps = wgpuAdapterHasFeature(handle, WGPUFeatureName_TimestampQuery),
        .limits = limits_of(handle),
    };
    copy_string(adapter.vendor, sizeof adapter.vendor, info.vendor);
    copy_string(adapter.architecture, sizeof adapter.architecture, info.architecture);
    copy_string(adapter.name, sizeof adapter.name, info.device);
    copy_string(adapter.driver, sizeof adapter.driver, info.description);
    copy_string(adapter.backend, sizeof adapter.backend,
                wgpu_string(backend_name(info.backendType)));
    wgpuAdapterInfoFreeMembers(info);
    return adapter;
}

/* The lower the better. */
static int rank(WGPUAdapter handle) {
    WGPUAdapterInfo info = {0};
    wgpuAdapterGetInfo(handle, &info);
    const WGPUAdapterType type = info.adapterType;
    wgpuAdapterInfoFreeMembers(info);
    switch (type) {
    case WGPUAdapterType_DiscreteGPU: return 0;
    case WGPUAdapterType_IntegratedGPU: return 1;
    case WGPUAdapterType_CPU: return 3;
    default: return 2;
    }
}

/* Equals keep the driver's order, so that an index means the same in every process. */
static void sort_best_first(WGPUAdapter *handles, size_t count) {
    for (size_t i = 1; i < count; i++) {
        WGPUAdapter moved = handles[i];
        size_t at = i;
        for (; at > 0 && rank(handles[at - 1]) > rank(moved); at--) handles[at] = handles[at - 1];
        handles[at] = moved;
    }
}

static bool list_adapters(struct wgpu_platform *platform) {
    const size_t expected = wgpuInstanceEnumerateAdapters(platform->instance, NULL, NULL);
    /* The second call takes no capacity: leave room for adapters that appear in between. */
    const size_t room = expected + 16;
    platform->handles = calloc(room, sizeof(WGPUAdapter));
    platform->adapters = calloc(room, sizeof *platform->adapters);
    if (!platform->handles || !platform->adapters) return false;

    const size_t count = wgpuInstanceEnumerateAdapters(platform->instance, NULL, platform->handles);
    sort_best_first(platform->handles, count);
    for (size_t i = 0; i < count; i++) platform->adapters[i] = describe(platform->handles[i]);
    platform->base.adapters = platform->adapters;
    platform->base.adapter_count = (uint32_t)count;
    return true;
}

static wmsm_status open_adapter(struct platform *base, const struct device_request *request,
                                struct device **device, wmsm_error *error) {
    const struct wgpu_platform *platform = (struct wgpu_platform *)base;
    return wgpu_open(platform->handles[request->adapter], &platform->adapters[request->adapter],
                     request, device, error);
}

static void destroy(struct platform *base) {
    struct wgpu_platform *platform = (struct wgpu_platform *)base;
    for (uint32_t i = 0; i < base->adapter_count; i++) wgpuAdapterRelease(platform->handles[i]);
    if (platform->instance) wgpuInstanceRelease(platform->instance);
    free((void *)platform->handles);
    free(platform->adapters);
    free(platform);
}

wmsm_status platform_create(struct platform **platform, wmsm_error *error) {
    /* A library built without a version number reports 0. */
    const unsigned major = wgpuGetVersion() >> 24;
    if (major != 0 && major != WGPU_MAJOR_VERSION)
        return fail(error, WMSM_ERROR_NO_GPU, "wmsm needs wgpu-native %d, but version %u is loaded",
                    WGPU_MAJOR_VERSION, major);

    struct wgpu_platform *wgpu = calloc(1, sizeof *wgpu);
    if (!wgpu) return fail_memory(error);
    wgpu->base.open = open_adapter;
    wgpu->base.destroy = destroy;

    /* Naming any flag drops the default ones, which compile a shader for indirect calls. */
    const WGPUInstanceExtras extras = {
        .chain.sType = (WGPUSType)WGPUSType_InstanceExtras,
        .backends =
            WGPUInstanceBackend_Vulkan | WGPUInstanceBackend_Metal | WGPUInstanceBackend_DX12,
        .flags = WGPUInstanceFlag_DiscardHalLabels,
    };
    wgpu->instance = wgpuCreateInstance(&(WGPUInstanceDescriptor){.nextInChain = &extras.chain});
    if (wgpu->instance && !list_adapters(wgpu)) {
        destroy(&wgpu->base);
        return fail_memory(error);
    }
    *platform = &wgpu->base;
    return WMSM_OK;
}
