/* What Windows and Metal do, played by the adapter at hand. The linker puts these functions between
 * the library and wgpu-native, with --wrap. */
#include "support/testing.h"

#include "device/wgpu_device.h"

#define WRAPPED(name) __typeof__(name) __real_##name, __wrap_##name
WRAPPED(wgpuCreateInstance);
WRAPPED(wgpuInstanceEnumerateAdapters);
WRAPPED(wgpuAdapterGetInfo);
WRAPPED(wgpuCommandEncoderBeginComputePass);
WRAPPED(wgpuComputePassEncoderSetPipeline);
WRAPPED(wgpuBufferGetMappedRange);

static wmsm_error error;

/* Its D3D12 is Vulkan a second time. */
static struct windows_machine {
    bool has_d3d12, has_dxc, has_another_gpu;
    WGPUDx12Compiler compiler; /* of the D3D12 instance that has adapters */
    WGPUInstance d3d12;
    WGPUAdapter first_of_d3d12;
} windows;

WGPUInstance __wrap_wgpuCreateInstance(const WGPUInstanceDescriptor *descriptor) {
    WGPUInstanceExtras extras = *(const WGPUInstanceExtras *)descriptor->nextInChain;
    const bool loads = windows.has_d3d12 && extras.backends & WGPUInstanceBackend_DX12 &&
                       (windows.has_dxc || extras.dx12ShaderCompiler != WGPUDx12Compiler_Dxc);
    if (!loads) return __real_wgpuCreateInstance(descriptor);
    windows.compiler = extras.dx12ShaderCompiler;
    extras.backends = WGPUInstanceBackend_Vulkan;
    windows.d3d12 =
        __real_wgpuCreateInstance(&(WGPUInstanceDescriptor){.nextInChain = &extras.chain});
    return windows.d3d12;
}

size_t __wrap_wgpuInstanceEnumerateAdapters(WGPUInstance instance,
                                            const WGPUInstanceEnumerateAdapterOptions *options,
                                            WGPUAdapter *adapters) {
    const size_t count = __real_wgpuInstanceEnumerateAdapters(instance, options, adapters);
    if (instance == windows.d3d12 && adapters) windows.first_of_d3d12 = adapters[0];
    return count;
}

WGPUStatus __wrap_wgpuAdapterGetInfo(WGPUAdapter adapter, WGPUAdapterInfo *info) {
    const WGPUStatus status = __real_wgpuAdapterGetInfo(adapter, info);
    info->deviceID += windows.has_another_gpu && adapter == windows.first_of_d3d12;
    return status;
}

static uint32_t adapters_on(struct windows_machine machine) {
    struct platform *platform;
    windows = machine;
    assert_ok(platform_create(&platform, &error), &error);
    const uint32_t count = platform->adapter_count;
    platform->destroy(platform);
    return count;
}

static void a_gpu_with_two_backends_is_listed_once(void **state) {
    (void)state;
    const uint32_t count = adapters_on((struct windows_machine){0});
    assert_true(count > 0);
    assert_int_equal(adapters_on((struct windows_machine){.has_d3d12 = true}), count);
    assert_int_equal(
        adapters_on((struct windows_machine){.has_d3d12 = true, .has_another_gpu = true}),
        count + 1);
}

static void fxc_is_taken_only_where_dxc_does_not_load(void **state) {
    (void)state;
    adapters_on((struct windows_machine){.has_d3d12 = true, .has_dxc = true});
    assert_int_equal(windows.compiler, WGPUDx12Compiler_Dxc);
    adapters_on((struct windows_machine){.has_d3d12 = true});
    assert_int_equal(windows.compiler, WGPUDx12Compiler_Fxc);
}

/* Metal gives 0 for the timestamps of a pass that has no dispatch. Bit i stands for timestamp i. */
static uint64_t of_empty_passes, of_last_pass;

static uint64_t bit_of(uint32_t index) { return index < 64 ? (uint64_t)1 << index : 0; }

WGPUComputePassEncoder
__wrap_wgpuCommandEncoderBeginComputePass(WGPUCommandEncoder encoder,
                                          const WGPUComputePassDescriptor *descriptor) {
    const WGPUComputePassTimestampWrites *writes = descriptor ? descriptor->timestampWrites : NULL;
    of_last_pass =
        writes ? bit_of(writes->beginningOfPassWriteIndex) | bit_of(writes->endOfPassWriteIndex)
               : 0;
    of_empty_passes |= of_last_pass;
    return __real_wgpuCommandEncoderBeginComputePass(encoder, descriptor);
}

void __wrap_wgpuComputePassEncoderSetPipeline(WGPUComputePassEncoder pass,
                                              WGPUComputePipeline pipeline) {
    of_empty_passes &= ~of_last_pass;
    __real_wgpuComputePassEncoderSetPipeline(pass, pipeline);
}

void *__wrap_wgpuBufferGetMappedRange(WGPUBuffer buffer, size_t offset, size_t size) {
    uint64_t *ticks = __real_wgpuBufferGetMappedRange(buffer, offset, size);
    for (uint32_t i = 0; i < 64; i++)
        if (of_empty_passes & bit_of(i)) ticks[i] = 0;
    return ticks;
}

static void metal_times_the_dispatches_and_nothing_absurd(void **state) {
    (void)state;
    struct platform *platform;
    struct device *device;
    windows = (struct windows_machine){0};
    assert_ok(platform_create(&platform, &error), &error);
    const struct device_request request = {.limits = wmsm_limits_portable(), .time_stages = true};
    assert_ok(platform->open(platform, &request, &device, &error), &error);
    const struct device_ops *ops = device->ops;

    struct device_kernel *kernel;
    struct device_buffer *params, *words;
    const struct kernel_source source = {
        "count",
        "@group(0) @binding(1) var<storage, read_write> count: atomic<u32>;"
        "@compute @workgroup_size(64) fn main() { atomicAdd(&count, 1u); }",
        1, 1};
    assert_ok(ops->kernel_create(device, &source, &kernel, &error), &error);
    while (ops->kernel_state(device, kernel, &error) == WMSM_PENDING) ops->wait(device);
    assert_ok(
        ops->buffer_create(device, "params", BUFFER_UNIFORM, DEVICE_PARAMS_BYTES, &params, &error),
        &error);
    assert_ok(ops->buffer_create(device, "words", BUFFER_STORAGE, 16, &words, &error), &error);
    const struct command commands[] = {
        {.kind = COMMAND_CLEAR, .stage = WMSM_STAGE_UPLOAD, .buffers = {words}, .bytes = 16},
        {.stage = WMSM_STAGE_SORT,
         .kernel = kernel,
         .params = params,
         .grid = {64, 1, 1},
         .buffers = {words}},
        {.stage = WMSM_STAGE_MERGE,
         .kernel = kernel,
         .params = params,
         .grid = {64, 1, 1},
         .buffers = {words}},
    };
    assert_ok(ops->submit(device, commands, COUNT_OF(commands), &error), &error);
    wgpuDevicePoll(wgpu_device_of(device)->handle, true, NULL);

    double ms[WMSM_STAGE_SLOTS] = {0};
    assert_ok(ops->stage_times(device, ms, &error), &error);
    assert_true(ms[WMSM_STAGE_SORT] > 0 && ms[WMSM_STAGE_MERGE] > 0);
    assert_true(ms[WMSM_STAGE_UPLOAD] == 0);
    ops->buffer_release(device, params);
    ops->buffer_release(device, words);
    ops->kernel_release(device, kernel);
    ops->close(device);
    platform->destroy(platform);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gpu_with_two_backends_is_listed_once),
        cmocka_unit_test(fxc_is_taken_only_where_dxc_does_not_load),
        cmocka_unit_test(metal_times_the_dispatches_and_nothing_absurd),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
