#include "probe.h"

#include <string.h>

#include "support/testing.h"

static struct platform *platform;

#define SETTLE(device, call, error)                                                                \
    for (wmsm_status status; (status = (call)) != WMSM_OK; (device)->ops->wait(device))            \
        if (status != WMSM_PENDING) fail_test("%s: %s", #call, (error)->message)

int probe_open(void **state) {
    wmsm_error error;
    struct device *device = NULL;
    assert_ok(platform_create(&platform, &error), &error);
    if (!platform->adapter_count) fail_test("there is no adapter");
    const struct device_request request = {.limits = wmsm_limits_portable(),
                                           .int64 = platform->adapters[0].int64};
    assert_ok(platform->open(platform, &request, &device, &error), &error);
    SETTLE(device, device->ops->state(device, &error), &error);
    *state = device;
    return 0;
}

int probe_close(void **state) {
    struct device *device = *state;
    if (device) device->ops->close(device);
    if (platform) platform->destroy(platform);
    return 0;
}

static struct device_kernel *compile(struct device *device, const struct shader *shader,
                                     const char *kernel) {
    wmsm_error error;
    struct text text = {0};
    char *wgsl = NULL;
    shader_print_frame(&text, shader->workgroup_size);
    assert_ok(shader_print_library(&text, shader, &error), &error);
    text_print(&text, "%s", kernel);
    assert_ok(text_finish(&text, &wgsl, &error), &error);

    struct device_kernel *compiled = NULL;
    const struct kernel_source source = {"probe", wgsl, 2, 3};
    assert_ok(device->ops->kernel_create(device, &source, &compiled, &error), &error);
    free(wgsl);
    SETTLE(device, device->ops->kernel_state(device, compiled, &error), &error);
    return compiled;
}

void probe_run(struct device *device, const struct group *group, wmsm_field field,
               const char *kernel, uint32_t threads, void *data, size_t bytes) {
    enum { PARAMS, TALLY, DATA, READBACK, COUNT };
    const struct device_ops *ops = device->ops;
    const struct shader shader =
        shader_of(KERNEL_COMBINE, &device->adapter.limits, group, field, 0, FORMULAS_PROJECTIVE);
    wmsm_error error;
    struct device_buffer *buffers[COUNT];
    const enum buffer_use uses[COUNT] = {BUFFER_UNIFORM, BUFFER_STORAGE, BUFFER_STORAGE,
                                         BUFFER_READBACK};
    for (int i = 0; i < COUNT; i++)
        assert_ok(ops->buffer_create(device, "probe", uses[i],
                                     i < DATA ? DEVICE_PARAMS_BYTES : bytes, &buffers[i], &error),
                  &error);
    assert_ok(ops->write(device, buffers[DATA], 0, data, bytes, &error), &error);

    const struct command commands[] = {
        {.kind = COMMAND_DISPATCH,
         .kernel = compile(device, &shader, kernel),
         .params = buffers[PARAMS],
         .grid = {threads / shader.workgroup_size, 1, 1},
         .buffers = {buffers[TALLY], buffers[DATA]}},
        {.kind = COMMAND_COPY, .buffers = {buffers[DATA], buffers[READBACK]}, .bytes = bytes},
    };
    assert_ok(ops->submit(device, commands, COUNT_OF(commands), &error), &error);
    void *mapped = NULL;
    SETTLE(device, ops->map(device, buffers[READBACK], bytes, &mapped, &error), &error);
    memcpy(data, mapped, bytes);
    ops->unmap(device, buffers[READBACK], 0);
    ops->kernel_release(device, commands[0].kernel);
    for (int i = 0; i < COUNT; i++) ops->buffer_release(device, buffers[i]);
}
