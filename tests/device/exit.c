/* `exit` waits for the compiles that are under way. The linker holds one up, with --wrap. */
#include "support/testing.h"

#include <sys/wait.h>
#include <unistd.h>

#include "device/wgpu_device.h"

__typeof__(wgpuDeviceCreateComputePipeline) __real_wgpuDeviceCreateComputePipeline,
    __wrap_wgpuDeviceCreateComputePipeline;

static atomic_bool may_compile;
static bool is_child;

WGPUComputePipeline
__wrap_wgpuDeviceCreateComputePipeline(WGPUDevice device,
                                       const WGPUComputePipelineDescriptor *descriptor) {
    while (!atomic_load(&may_compile)) thread_sleep(1);
    return __real_wgpuDeviceCreateComputePipeline(device, descriptor);
}

/* It runs after the library's handler, and spares the child those of the driver. */
static void end_child(void) {
    if (is_child) _exit(0);
}

static void the_child_of_a_fork_does_not_wait_for_its_parent_s_compile(void **state) {
    (void)state;
    struct platform *platform;
    struct device *device;
    struct device_kernel *kernel;
    wmsm_error error;
    const struct device_request request = {.limits = wmsm_limits_portable()};
    const struct kernel_source source = {"empty", "@compute @workgroup_size(1) fn main() {}", 0, 0};
    assert_ok(platform_create(&platform, &error), &error);
    assert_ok(platform->open(platform, &request, &device, &error), &error);
    assert_int_equal(atexit(end_child), 0);
    assert_ok(device->ops->kernel_create(device, &source, &kernel, &error), &error);

    const pid_t child = fork();
    if (child == 0) {
        is_child = true;
        alarm(60);
        exit(1);
    }
    int outcome = -1;
    waitpid(child, &outcome, 0);
    atomic_store(&may_compile, true);
    assert_int_equal(outcome, 0);

    while (device->ops->kernel_state(device, kernel, &error) == WMSM_PENDING)
        device->ops->wait(device);
    device->ops->kernel_release(device, kernel);
    device->ops->close(device);
    platform->destroy(platform);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_child_of_a_fork_does_not_wait_for_its_parent_s_compile)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
