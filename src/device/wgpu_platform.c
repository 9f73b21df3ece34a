/* Finding wgpu-native's adapters. */
#include "device/wgpu_device.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/integer.h"

/* Other major versions export the same names over other struct layouts. */
enum { WGPU_MAJOR_VERSION = 27 };

/* D3D12 has an instance of its own, since it may take two tries to make. */
enum { VULKAN_OR_METAL, D3D12, INSTANCES };

struct wgpu_platform {
    struct platform base;
    WGPUInstance instances[INSTANCES];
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

/* An adapter's place in the order of preference; lower is better. */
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

/* A stable sort, so that an index means the same adapter in every process. */
static void sort_best_first(WGPUAdapter *handles, size_t count) {
    for (size_t i = 1; i < count; i++) {
        WGPUAdapter moved = handles[i];
        size_t at = i;
        for (; at > 0 && rank(handles[at - 1]) > rank(moved); at--) handles[at] = handles[at - 1];
        handles[at] = moved;
    }
}

/* Setting any flag turns off the default ones, which compile a shader for indirect dispatches. */
static WGPUInstance create_instance(WGPUInstanceBackend backends, WGPUDx12Compiler compiler) {
    const WGPUInstanceExtras extras = {
        .chain.sType = (WGPUSType)WGPUSType_InstanceExtras,
        .backends = backends,
        .flags = WGPUInstanceFlag_DiscardHalLabels,
        .dx12ShaderCompiler = compiler,
        .dxcPath = wgpu_string("dxcompiler.dll"),
        .dxcMaxShaderModel = WGPUDxcMaxShaderModel_V6_5,
    };
    return wgpuCreateInstance(&(WGPUInstanceDescriptor){.nextInChain = &extras.chain});
}

static size_t count_adapters(WGPUInstance instance) {
    return instance ? wgpuInstanceEnumerateAdapters(instance, NULL, NULL) : 0;
}

/* Returns how many adapters they have. DXC compiles faster than FXC, and has 64-bit integers. But
 * Windows comes without it, and an instance that cannot load it has no adapters. */
static size_t create_instances(WGPUInstance instances[INSTANCES]) {
    instances[VULKAN_OR_METAL] = create_instance(
        WGPUInstanceBackend_Vulkan | WGPUInstanceBackend_Metal, WGPUDx12Compiler_Undefined);
    instances[D3D12] = create_instance(WGPUInstanceBackend_DX12, WGPUDx12Compiler_Dxc);
    size_t count = count_adapters(instances[D3D12]);
    if (!count) {
        if (instances[D3D12]) wgpuInstanceRelease(instances[D3D12]);
        instances[D3D12] = create_instance(WGPUInstanceBackend_DX12, WGPUDx12Compiler_Fxc);
        count = count_adapters(instances[D3D12]);
    }
    return count + count_adapters(instances[VULKAN_OR_METAL]);
}

static bool has_model(const WGPUAdapter *handles, size_t count, WGPUAdapter wanted) {
    const wmsm_adapter model = describe(wanted);
    for (size_t i = 0; i < count; i++) {
        const wmsm_adapter other = describe(handles[i]);
        if (other.vendor_id == model.vendor_id && other.device_id == model.device_id) return true;
    }
    return false;
}

/* Appends the instance's adapters to the first `count` handles, and returns the new count. Windows
 * offers most GPUs through both Vulkan and D3D12, so a model that was there already is left out. */
static size_t append_adapters(WGPUInstance instance, WGPUAdapter *handles, size_t count) {
    const size_t earlier = count;
    const size_t end =
        earlier + (instance ? wgpuInstanceEnumerateAdapters(instance, NULL, handles + earlier) : 0);
    for (size_t i = earlier; i < end; i++) {
        if (has_model(handles, earlier, handles[i]))
            wgpuAdapterRelease(handles[i]);
        else
            handles[count++] = handles[i];
    }
    return count;
}

static bool list_adapters(struct wgpu_platform *platform) {
    /* Enumeration takes no capacity: leave room for adapters that appear after they are counted. */
    const size_t room = create_instances(platform->instances) + 16;
    platform->handles = calloc(room, sizeof(WGPUAdapter));
    platform->adapters = calloc(room, sizeof *platform->adapters);
    if (!platform->handles || !platform->adapters) return false;

    size_t count = 0;
    for (size_t i = 0; i < INSTANCES; i++)
        count = append_adapters(platform->instances[i], platform->handles, count);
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
    for (size_t i = 0; i < INSTANCES; i++)
        if (platform->instances[i]) wgpuInstanceRelease(platform->instances[i]);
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

    if (!list_adapters(wgpu)) {
        destroy(&wgpu->base);
        return fail_memory(error);
    }
    *platform = &wgpu->base;
    return WMSM_OK;
}
