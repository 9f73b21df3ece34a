/* wgpu's compiler accepts every module. No pipeline is made, which spares us a driver's compile.
 * The npm package's tests do the same for Tint. */
#include "modules.h"
#include "probe.h"

#include "device/wgpu_device.h"
#include "support/testing.h"

static wmsm_error verdict_on(struct device *device, const char *wgsl) {
    wmsm_error fault = {0};
    WGPUShaderSourceWGSL source = {.chain.sType = WGPUSType_ShaderSourceWGSL,
                                   .code = wgpu_string(wgsl)};
    wgpu_divert_errors(&fault);
    wgpuShaderModuleRelease(
        wgpuDeviceCreateShaderModule(wgpu_device_of(device)->handle,
                                     &(WGPUShaderModuleDescriptor){.nextInChain = &source.chain}));
    wgpu_divert_errors(NULL);
    return fault;
}

static void a_type_error_is_caught(void **state) {
    assert_int_equal(verdict_on(*state, "fn f() -> u32 { return 1i; }").status, WMSM_ERROR_DEVICE);
}

static void validate(const struct shader *shader, const char *name, const char *wgsl,
                     void *device) {
    (void)shader;
    const wmsm_error verdict = verdict_on(device, wgsl);
    if (verdict.status != WMSM_OK) fail_test("%s: %s", name, verdict.message);
}

static void every_module_is_valid(void **state) { check_every_module(validate, *state); }

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_type_error_is_caught),
                                       cmocka_unit_test(every_module_is_valid)};
    return cmocka_run_group_tests(tests, probe_open, probe_close);
}
