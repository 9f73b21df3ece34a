/* The contract of device.h, on a real adapter. Most of the misuse here would abort the process if
 * it reached wgpu-native unchecked. */
#include "support/testing.h"

#include <string.h>

#include "device/wgpu_device.h"

enum { WORDS = 64, BYTES = WORDS * 4 };

static const struct kernel_source affine = {
    .label = "affine",
    .wgsl = "struct Params { factor: u32, term: u32 }\n"
            "@group(0) @binding(0) var<uniform> params: Params;\n"
            "@group(0) @binding(1) var<storage, read> input: array<u32>;\n"
            "@group(0) @binding(2) var<storage, read_write> output: array<u32>;\n"
            "@compute @workgroup_size(64)\n"
            "fn main(@builtin(global_invocation_id) id: vec3u) {\n"
            "    output[id.x] = input[id.x] * params.factor + params.term;\n"
            "}\n",
    .storage_count = 2,
    .writable = 2,
};

static struct platform *platform;
static wmsm_error error;

struct rig {
    struct device *device;
    const struct device_ops *ops;
    struct device_kernel *kernel;
    struct device_buffer *params, *upload, *a, *b, *readback;
};

static struct device_buffer *buffer(struct rig *rig, enum buffer_use use, uint64_t bytes) {
    struct device_buffer *created = NULL;
    assert_ok(rig->ops->buffer_create(rig->device, "test", use, bytes, &created, &error), &error);
    return created;
}

static wmsm_status compiled(struct rig *rig, struct device_kernel *kernel) {
    wmsm_status status;
    while ((status = rig->ops->kernel_state(rig->device, kernel, &error)) == WMSM_PENDING)
        rig->ops->wait(rig->device);
    return status;
}

static struct device_kernel *kernel(struct rig *rig, const struct kernel_source *source) {
    struct device_kernel *created = NULL;
    assert_ok(rig->ops->kernel_create(rig->device, source, &created, &error), &error);
    return created;
}

static uint32_t *mapped(struct rig *rig, struct device_buffer *target) {
    void *memory = NULL;
    wmsm_status status;
    while ((status = rig->ops->map(rig->device, target, BYTES, &memory, &error)) == WMSM_PENDING)
        rig->ops->wait(rig->device);
    assert_ok(status, &error);
    return memory;
}

/* Slot 0 of the parameters is 3x + 1 and slot 1 is 5x + 2. */
static struct rig open_rig(struct device_request request) {
    if (!request.limits.max_buffer_size) request.limits = platform->adapters[0].limits;
    struct rig rig = {0};
    assert_ok(platform->open(platform, &request, &rig.device, &error), &error);
    rig.ops = rig.device->ops;
    assert_ok(rig.ops->state(rig.device, &error), &error);
    rig.kernel = kernel(&rig, &affine);
    assert_ok(compiled(&rig, rig.kernel), &error);
    rig.params = buffer(&rig, BUFFER_UNIFORM, (uint64_t)2 * DEVICE_PARAMS_BYTES);
    rig.upload = buffer(&rig, BUFFER_UPLOAD, BYTES);
    rig.a = buffer(&rig, BUFFER_STORAGE, BYTES);
    rig.b = buffer(&rig, BUFFER_STORAGE, BYTES);
    rig.readback = buffer(&rig, BUFFER_READBACK, BYTES);
    const uint32_t slots[2][DEVICE_PARAMS_BYTES / 4] = {{3, 1}, {5, 2}};
    assert_ok(rig.ops->write(rig.device, rig.params, 0, slots, sizeof slots, &error), &error);
    return rig;
}

static void close_rig(struct rig *rig) {
    struct device_buffer *buffers[] = {rig->params, rig->upload, rig->a, rig->b, rig->readback};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        rig->ops->buffer_release(rig->device, buffers[i]);
    rig->ops->kernel_release(rig->device, rig->kernel);
    rig->ops->close(rig->device);
}

static struct command copy(struct device_buffer *from, struct device_buffer *to) {
    return (struct command){
        .kind = COMMAND_COPY, .stage = WMSM_STAGE_UPLOAD, .buffers = {from, to}, .bytes = BYTES};
}

static struct command dispatch(const struct rig *rig, uint32_t slot, struct device_buffer *from,
                               struct device_buffer *to) {
    return (struct command){.stage = WMSM_STAGE_ACCUMULATE,
                            .kernel = rig->kernel,
                            .params = rig->params,
                            .params_offset = slot * DEVICE_PARAMS_BYTES,
                            .grid = {1, 1, 1},
                            .buffers = {from, to}};
}

/* Every kind of command, each on the output of the one before. */
static void round_trip(struct rig *rig, uint32_t seed) {
    uint32_t *input = mapped(rig, rig->upload);
    for (uint32_t i = 0; i < WORDS; i++) input[i] = seed + i;
    rig->ops->unmap(rig->device, rig->upload, BYTES);

    struct command empty = dispatch(rig, 0, rig->b, rig->a);
    empty.grid.y = 0;
    const struct command commands[] = {
        copy(rig->upload, rig->a),
        dispatch(rig, 0, rig->a, rig->b),
        dispatch(rig, 1, rig->b, rig->a),
        empty,
        {.kind = COMMAND_CLEAR, .buffers = {rig->a}, .offsets = {BYTES - 4}, .bytes = 4},
        copy(rig->a, rig->readback),
    };
    assert_ok(rig->ops->submit(rig->device, commands, COUNT_OF(commands), &error), &error);

    const uint32_t *output = mapped(rig, rig->readback);
    for (uint32_t i = 0; i + 1 < WORDS; i++)
        assert_int_equal(output[i], (3 * (seed + i) + 1) * 5 + 2);
    assert_int_equal(output[WORDS - 1], 0);
    rig->ops->unmap(rig->device, rig->readback, 0);
}

static void commands_run_in_order_on_reused_buffers(void **state) {
    (void)state;
    struct rig rig = open_rig((struct device_request){0});
    for (uint32_t seed = 0; seed < 300; seed += 100) round_trip(&rig, seed);
    close_rig(&rig);
}

/* The new buffer is likely to get the old one's address, which is what bind groups are found by. */
static void a_replaced_buffer_gets_new_bind_groups(void **state) {
    (void)state;
    struct rig rig = open_rig((struct device_request){0});
    for (uint32_t seed = 0; seed < 2000; seed += 100) {
        round_trip(&rig, seed);
        rig.ops->buffer_release(rig.device, rig.a);
        rig.a = buffer(&rig, BUFFER_STORAGE, BYTES);
    }
    close_rig(&rig);
}

static void a_buffer_may_be_released_in_use_and_with_a_map_pending(void **state) {
    (void)state;
    struct rig rig = open_rig((struct device_request){0});
    for (int turn = 0; turn < 20; turn++) {
        const struct command commands[] = {dispatch(&rig, 0, rig.a, rig.b),
                                           copy(rig.b, rig.readback)};
        assert_ok(rig.ops->submit(rig.device, commands, 2, &error), &error);
        void *memory;
        assert_true(rig.ops->map(rig.device, rig.readback, BYTES, &memory, &error) <= WMSM_PENDING);
        rig.ops->buffer_release(rig.device, rig.readback);
        rig.readback = buffer(&rig, BUFFER_READBACK, BYTES);
    }
    round_trip(&rig, 1);
    close_rig(&rig);
}

static void a_failed_compile_fails_that_kernel_only(void **state) {
    (void)state;
    for (int serial = 0; serial < 2; serial++) {
        struct rig rig = open_rig((struct device_request){.serial_compiles = serial});
        struct kernel_source bad_text = affine, bad_layout = affine;
        bad_text.label = "broken";
        bad_text.wgsl = "fn main( {";
        bad_layout.writable = 0;
        struct device_kernel *kernels[] = {kernel(&rig, &bad_text), kernel(&rig, &affine),
                                           kernel(&rig, &bad_layout)};
        assert_int_equal(compiled(&rig, kernels[0]), WMSM_ERROR_DEVICE);
        assert_non_null(strstr(error.message, "'broken' did not compile"));
        assert_null(strchr(error.message, '\n'));
        assert_ok(compiled(&rig, kernels[1]), &error);
        assert_int_equal(compiled(&rig, kernels[2]), WMSM_ERROR_DEVICE);
        for (size_t i = 0; i < COUNT_OF(kernels); i++)
            rig.ops->kernel_release(rig.device, kernels[i]);
        rig.ops->kernel_release(rig.device, kernel(&rig, &affine)); /* in mid-compile */
        round_trip(&rig, 1);
        close_rig(&rig);
    }
}

static void assert_submit_fails(struct rig *rig, struct command command) {
    assert_int_equal(rig->ops->submit(rig->device, &command, 1, &error), WMSM_ERROR_DEVICE);
    assert_int_equal(rig->ops->state(rig->device, &error), WMSM_ERROR_DEVICE);
    void *memory;
    assert_int_equal(rig->ops->map(rig->device, rig->readback, BYTES, &memory, &error),
                     WMSM_ERROR_DEVICE);
    rig->ops->wait(rig->device);
    close_rig(rig);
}

static void invalid_work_is_an_error_and_not_an_abort(void **state) {
    (void)state;
    struct rig rig = open_rig((struct device_request){0});
    struct command command = copy(rig.a, rig.b);
    command.offsets[1] = 4; /* past the end */
    assert_submit_fails(&rig, command);

    rig = open_rig((struct device_request){0});
    assert_submit_fails(&rig, dispatch(&rig, 2, rig.a, rig.b)); /* no such slot */

    rig = open_rig((struct device_request){0});
    assert_submit_fails(&rig, dispatch(&rig, 0, rig.a, rig.a)); /* read and written */

    rig = open_rig((struct device_request){0});
    assert_submit_fails(&rig, dispatch(&rig, 0, rig.upload, rig.a)); /* not storage */

    rig = open_rig((struct device_request){0});
    mapped(&rig, rig.upload);
    assert_submit_fails(&rig, copy(rig.upload, rig.a));
}

/* Destroying it behind the seam's back is the one real loss that a test can cause. No callback
 * says so until the next call fails. */
static void a_lost_device_is_an_error_and_not_an_abort(void **state) {
    (void)state;
    for (int first_call = 0; first_call < 3; first_call++) {
        struct rig rig = open_rig((struct device_request){0});
        round_trip(&rig, 1);
        struct wgpu_device *wgpu = wgpu_device_of(rig.device);
        WGPUDevice handle = wgpu->handle;
        WGPUQueue queue = wgpu->queue;
        wgpuDeviceDestroy(handle);

        void *memory;
        struct device_buffer *created;
        if (first_call == 1)
            assert_int_equal(rig.ops->map(rig.device, rig.upload, BYTES, &memory, &error),
                             WMSM_ERROR_DEVICE);
        if (first_call == 2)
            assert_int_equal(
                rig.ops->buffer_create(rig.device, "late", BUFFER_STORAGE, 4, &created, &error),
                WMSM_ERROR_DEVICE);
        assert_submit_fails(&rig, dispatch(&rig, 0, rig.a, rig.b));
        if (!strstr(error.message, "was lost")) fail_test("%s", error.message);
        /* The seam leaves these, as releasing them can abort after a loss in the driver. */
        wgpuQueueRelease(queue);
        wgpuDeviceRelease(handle);
    }
}

static void a_device_has_only_what_was_asked_for(void **state) {
    (void)state;
    struct device_request request = {.limits = platform->adapters[0].limits};
    request.limits.max_workgroups_per_dimension = 2;
    request.limits.max_buffer_size = request.limits.max_storage_binding_size = 1 << 20;
    struct rig rig = open_rig(request);
    assert_false(rig.device->adapter.int64);

    struct device_buffer *large;
    assert_int_equal(
        rig.ops->buffer_create(rig.device, "large", BUFFER_STORAGE, 2 << 20, &large, &error),
        WMSM_ERROR_LIMIT);
    const struct kernel_source wide = {
        .label = "wide", .wgsl = "@compute @workgroup_size(1) fn main() { var x = u64(1); }"};
    struct device_kernel *refused = kernel(&rig, &wide);
    assert_int_equal(compiled(&rig, refused), WMSM_ERROR_DEVICE);
    rig.ops->kernel_release(rig.device, refused);
    round_trip(&rig, 1);

    struct command command = dispatch(&rig, 0, rig.a, rig.b);
    command.grid.x = 3;
    assert_submit_fails(&rig, command);
}

/* It takes all the memory that there is, so a real GPU is asked only in a full run. */
static void running_out_of_memory_leaves_the_device_usable(void **state) {
    (void)state;
    if (!test_full() && !platform->adapters[0].software) skip();
    struct rig rig = open_rig((struct device_request){0});
    static struct device_buffer *held[4096];
    size_t count = 0;
    wmsm_status status = WMSM_OK;
    while (status == WMSM_OK && count < COUNT_OF(held)) {
        status = rig.ops->buffer_create(rig.device, "filler", BUFFER_STORAGE, 256 << 20,
                                        &held[count], &error);
        count += status == WMSM_OK;
    }
    while (count) rig.ops->buffer_release(rig.device, held[--count]);
    if (status != WMSM_ERROR_MEMORY) fail_test("status %d: %s", status, error.message);
    round_trip(&rig, 1);
    close_rig(&rig);
}

static void stages_are_timed_once(void **state) {
    (void)state;
    if (!platform->adapters[0].timestamps) skip();
    struct rig rig = open_rig((struct device_request){.time_stages = true});
    for (uint32_t seed = 0; seed < 3; seed++) round_trip(&rig, seed);
    double ms[WMSM_STAGE_SLOTS] = {0}, again[WMSM_STAGE_SLOTS] = {0};
    assert_ok(rig.ops->stage_times(rig.device, ms, &error), &error);
    assert_true(ms[WMSM_STAGE_UPLOAD] > 0 && ms[WMSM_STAGE_ACCUMULATE] > 0);
    assert_true(ms[WMSM_STAGE_REDUCE] == 0);
    assert_ok(rig.ops->stage_times(rig.device, again, &error), &error);
    assert_true(again[WMSM_STAGE_ACCUMULATE] == 0);
    close_rig(&rig);
}

static int find_adapters(void **state) {
    (void)state;
    assert_ok(platform_create(&platform, &error), &error);
    assert_true(platform->adapter_count > 0);
    return 0;
}

static int drop_adapters(void **state) {
    (void)state;
    platform->destroy(platform);
    return 0;
}

/* With an argument, the test that needs small_driver.c in place of lavapipe. */
int main(int argc, char **argv) {
    (void)argv;
    const struct CMUnitTest memory[] = {
        cmocka_unit_test(running_out_of_memory_leaves_the_device_usable),
    };
    if (argc > 1) return cmocka_run_group_tests(memory, find_adapters, drop_adapters);

    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commands_run_in_order_on_reused_buffers),
        cmocka_unit_test(a_replaced_buffer_gets_new_bind_groups),
        cmocka_unit_test(a_buffer_may_be_released_in_use_and_with_a_map_pending),
        cmocka_unit_test(a_failed_compile_fails_that_kernel_only),
        cmocka_unit_test(invalid_work_is_an_error_and_not_an_abort),
        cmocka_unit_test(a_lost_device_is_an_error_and_not_an_abort),
        cmocka_unit_test(a_device_has_only_what_was_asked_for),
        cmocka_unit_test(stages_are_timed_once),
    };
    return cmocka_run_group_tests(tests, find_adapters, drop_adapters);
}
