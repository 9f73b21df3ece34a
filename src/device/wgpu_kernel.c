/* Kernels, each compiled on a thread of its own, and their bind groups. */
#include "device/wgpu_device.h"

#include <stdlib.h>
#include <string.h>

#include "base/once.h"

enum { MAX_ENTRIES = 1 + DEVICE_MAX_BINDINGS };

struct bind_group {
    struct bind_group *next;
    const struct device_buffer *buffers[MAX_ENTRIES]; /* by binding; NULL past the last */
    WGPUBindGroup handle;
};

static WGPUBindGroupLayout create_layout(WGPUDevice device, const struct kernel_source *source) {
    WGPUBindGroupLayoutEntry entries[MAX_ENTRIES] = {{
        .visibility = WGPUShaderStage_Compute,
        .buffer = {.type = WGPUBufferBindingType_Uniform,
                   .hasDynamicOffset = true,
                   .minBindingSize = DEVICE_PARAMS_BYTES},
    }};
    for (uint32_t i = 0; i < source->storage_count; i++)
        entries[i + 1] = (WGPUBindGroupLayoutEntry){
            .binding = i + 1,
            .visibility = WGPUShaderStage_Compute,
            .buffer.type = source->writable >> i & 1 ? WGPUBufferBindingType_Storage
                                                     : WGPUBufferBindingType_ReadOnlyStorage,
        };
    const WGPUBindGroupLayoutDescriptor descriptor = {.entryCount = 1 + source->storage_count,
                                                      .entries = entries};
    return wgpuDeviceCreateBindGroupLayout(device, &descriptor);
}

static void create_pipeline(WGPUDevice device, struct device_kernel *kernel) {
    const WGPUStringView label = wgpu_string(kernel->source.label);
    const WGPUShaderSourceWGSL wgsl = {.chain.sType = WGPUSType_ShaderSourceWGSL,
                                       .code = wgpu_string(kernel->source.wgsl)};
    WGPUShaderModule module = wgpuDeviceCreateShaderModule(
        device, &(WGPUShaderModuleDescriptor){.nextInChain = &wgsl.chain, .label = label});
    kernel->layout = create_layout(device, &kernel->source);
    WGPUPipelineLayout layout = wgpuDeviceCreatePipelineLayout(
        device, &(WGPUPipelineLayoutDescriptor){.bindGroupLayoutCount = 1,
                                                .bindGroupLayouts = &kernel->layout});
    if (kernel->fault.status == WMSM_OK) {
        const WGPUComputePipelineDescriptor descriptor = {
            .label = label,
            .layout = layout,
            .compute = {.module = module, .entryPoint = wgpu_string("main")},
        };
        kernel->pipeline = wgpuDeviceCreateComputePipeline(device, &descriptor);
    }
    wgpuPipelineLayoutRelease(layout);
    wgpuShaderModuleRelease(module);
}

/* A program may exit while kernels compile behind its jobs. The drivers' exit handlers would then
 * free what those threads use. Ours is registered after theirs, so it runs first, and waits. */
static atomic_uint compiles_running;

static void await_compiles(void) {
    while (atomic_load(&compiles_running)) thread_sleep(1);
}

/* The child of a fork has the count, but not the threads. */
static void forget_compiles(void) { atomic_store(&compiles_running, 0); }

static void guard_exit(void) {
    (void)atexit(await_compiles);
    thread_after_fork(forget_compiles);
}

static void *compile(void *argument) {
    struct device_kernel *kernel = argument;
    struct wgpu_device *device = kernel->device;
    wgpu_divert_errors(&kernel->fault);
    if (device->serial_compiles) monitor_enter(&device->compiler);
    create_pipeline(device->handle, kernel);
    if (device->serial_compiles) monitor_leave(&device->compiler);
    wgpu_divert_errors(NULL);

    monitor_enter(&device->compiled);
    atomic_store(&kernel->done, true);
    monitor_notify(&device->compiled);
    monitor_leave(&device->compiled);
    atomic_fetch_sub(&compiles_running, 1);
    return NULL;
}

wmsm_status wgpu_kernel_create(struct device *base, const struct kernel_source *source,
                               struct device_kernel **created, wmsm_error *error) {
    struct wgpu_device *device = wgpu_device_of(base);
    TRY(wgpu_check(device, error));
    if (source->storage_count > DEVICE_MAX_BINDINGS)
        return fail(error, WMSM_ERROR_LIMIT, "the kernel '%s' binds too many buffers",
                    source->label);
    const size_t label_bytes = strlen(source->label) + 1, wgsl_bytes = strlen(source->wgsl) + 1;
    struct device_kernel *kernel = calloc(1, sizeof *kernel + label_bytes + wgsl_bytes);
    if (!kernel) return fail_memory(error);
    kernel->source = *source;
    kernel->source.label = memcpy(kernel->text, source->label, label_bytes);
    kernel->source.wgsl = memcpy(kernel->text + label_bytes, source->wgsl, wgsl_bytes);
    kernel->device = device;
    kernel->next = device->kernels;
    device->kernels = kernel;

    static once_state guarded = ONCE_INITIAL;
    run_once(&guarded, guard_exit);
    atomic_fetch_add(&compiles_running, 1);
    if (!thread_start(&kernel->thread, compile, kernel)) compile(kernel);
    *created = kernel;
    return WMSM_OK;
}

wmsm_status wgpu_kernel_state(struct device *base, struct device_kernel *kernel,
                              wmsm_error *error) {
    struct wgpu_device *device = wgpu_device_of(base);
    TRY(wgpu_check(device, error));
    if (!atomic_load(&kernel->done)) {
        device->awaited_kernel = kernel;
        return WMSM_PENDING;
    }
    thread_join(&kernel->thread);
    if (kernel->fault.status == WMSM_OK) return WMSM_OK;
    return fail(error, kernel->fault.status, "the kernel '%s' did not compile; %s",
                kernel->source.label, kernel->fault.message);
}

static void drop_bind_group(struct bind_group **link) {
    struct bind_group *group = *link;
    *link = group->next;
    wgpuBindGroupRelease(group->handle);
    free(group);
}

void wgpu_kernel_release(struct device *base, struct device_kernel *kernel) {
    struct wgpu_device *device = wgpu_device_of(base);
    thread_join(&kernel->thread);
    if (device->awaited_kernel == kernel) device->awaited_kernel = NULL;
    struct device_kernel **link = &device->kernels;
    while (*link != kernel) link = &(*link)->next;
    *link = kernel->next;

    while (kernel->bind_groups) drop_bind_group(&kernel->bind_groups);
    if (kernel->pipeline) wgpuComputePipelineRelease(kernel->pipeline);
    wgpuBindGroupLayoutRelease(kernel->layout);
    free(kernel);
}

static wmsm_status add_bind_group(struct device_kernel *kernel, const struct bind_group *wanted,
                                  wmsm_error *error) {
    struct bind_group *group = malloc(sizeof *group);
    if (!group) return fail_memory(error);
    const uint32_t count = 1 + kernel->source.storage_count;
    WGPUBindGroupEntry entries[MAX_ENTRIES];
    for (uint32_t i = 0; i < count; i++)
        entries[i] = (WGPUBindGroupEntry){.binding = i,
                                          .buffer = wanted->buffers[i]->handle,
                                          .size = i == 0 ? DEVICE_PARAMS_BYTES : WGPU_WHOLE_SIZE};
    const WGPUBindGroupDescriptor descriptor = {.label = wgpu_string(kernel->source.label),
                                                .layout = kernel->layout,
                                                .entryCount = count,
                                                .entries = entries};
    *group = *wanted;
    group->handle = wgpuDeviceCreateBindGroup(kernel->device->handle, &descriptor);
    group->next = kernel->bind_groups;
    kernel->bind_groups = group;

    const wmsm_status status = wgpu_check(kernel->device, error);
    if (status != WMSM_OK) drop_bind_group(&kernel->bind_groups);
    return status;
}

wmsm_status wgpu_bind_group(const struct command *dispatch, WGPUBindGroup *handle,
                            wmsm_error *error) {
    struct device_kernel *kernel = dispatch->kernel;
    struct bind_group wanted = {.buffers[0] = dispatch->params};
    for (uint32_t i = 0; i < kernel->source.storage_count; i++)
        wanted.buffers[i + 1] = dispatch->buffers[i];

    const struct bind_group *group = kernel->bind_groups;
    while (group && memcmp((const void *)group->buffers, (const void *)wanted.buffers,
                           sizeof wanted.buffers) != 0)
        group = group->next;
    if (!group) {
        TRY(add_bind_group(kernel, &wanted, error));
        group = kernel->bind_groups;
    }
    *handle = group->handle;
    return WMSM_OK;
}

static bool binds(const struct bind_group *group, const struct device_buffer *buffer) {
    for (size_t i = 0; i < MAX_ENTRIES; i++)
        if (group->buffers[i] == buffer) return true;
    return false;
}

void wgpu_forget_bind_groups(struct wgpu_device *device, const struct device_buffer *buffer) {
    for (struct device_kernel *kernel = device->kernels; kernel; kernel = kernel->next)
        for (struct bind_group **link = &kernel->bind_groups; *link;) {
            if (binds(*link, buffer))
                drop_bind_group(link);
            else
                link = &(*link)->next;
        }
}
