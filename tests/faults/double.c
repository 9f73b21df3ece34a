#include "faults/double.h"

#include "base/error.h"
#include "faults/real.h"
#include "msm/cpu/cpu.h"

struct double_plan plan;
struct double_tally tally;

static double clock_time_ms = 1;
static unsigned alive; /* platforms, devices, buffers and kernels */
static long blocks_at_reset;
static wmsm_error misuse; /* the first breach of the seam's contract */

struct twin_device {
    struct device base;
    struct device *real;
    bool lost;
    bool unsure;        /* `state` will be pending once */
    bool out_of_memory; /* and will then say this */
    bool real_is_pending;
};

struct twin_buffer {
    struct device_buffer *real;
    uint64_t bytes;
    bool readback, unusable, asked;
    enum fault garbled; /* of the current map */
    uint8_t *copy;
};

struct twin_kernel {
    struct device_kernel *real, *miscompiled;
    bool asked, failed;
    double ms; /* that a dispatch takes by the double's clock */
};

#define TWIN(kind, pointer) ((struct twin_##kind *)(pointer))

bool double_strikes(enum fault fault) {
    if (fault != plan.fault) return false;
    /* The pool's threads allocate too. */
    const unsigned chance = __atomic_fetch_add(&tally.chances, 1, __ATOMIC_RELAXED);
    if (plan.persistent ? chance < plan.chance : chance != plan.chance) return false;
    __atomic_fetch_add(&tally.strikes, 1, __ATOMIC_RELAXED);
    return true;
}

static wmsm_status check_lost(const struct twin_device *device, wmsm_error *error) {
    return device->lost ? fail(error, WMSM_ERROR_DEVICE, "the GPU was lost, by plan") : WMSM_OK;
}

static wmsm_status begin_call(struct twin_device *device, wmsm_error *error) {
    if (!device->lost) device->lost = double_strikes(FAULT_LOSS);
    return check_lost(device, error);
}

static wmsm_status misused(struct twin_device *device, const char *how, wmsm_error *error) {
    if (!misuse.status) error_describe(&misuse, WMSM_ERROR_DEVICE, "%s", how);
    device->lost = true;
    return check_lost(device, error);
}

static wmsm_status out_of_memory(wmsm_error *error) {
    return fail(error, WMSM_ERROR_MEMORY, "out of GPU memory, by plan");
}

static wmsm_status pretend_pending(struct twin_device *device) {
    device->real_is_pending = false;
    return WMSM_PENDING;
}

static wmsm_status real_answer(struct twin_device *device, wmsm_status status, wmsm_error *error) {
    heap_leave_seam();
    device->real_is_pending = status == WMSM_PENDING;
    if (status != WMSM_ERROR_DEVICE) return status;
    return misused(device, error ? error->message : "the real device failed", error);
}

/* `REAL(device, map, buffer, ...)` passes a call on; `error` is its last argument. */
#define REAL(device, call, ...)                                                                    \
    (heap_enter_seam(),                                                                            \
     real_answer(device, (device)->real->ops->call((device)->real, __VA_ARGS__, error), error))

static wmsm_status state(struct device *base, wmsm_error *error) {
    struct twin_device *device = TWIN(device, base);
    TRY(check_lost(device, error));
    const bool unsure = device->unsure, late_failure = device->out_of_memory;
    device->unsure = false;
    if (unsure) return pretend_pending(device);
    device->out_of_memory = false;
    return late_failure ? out_of_memory(error) : WMSM_OK;
}

static wmsm_status buffer_create(struct device *base, const char *label, enum buffer_use use,
                                 uint64_t bytes, struct device_buffer **created,
                                 wmsm_error *error) {
    struct twin_device *device = TWIN(device, base);
    TRY(begin_call(device, error));
    if (double_strikes(FAULT_BUFFER) || (plan.memory && tally.bytes + bytes > plan.memory))
        return out_of_memory(error);
    struct device_buffer *real;
    TRY(REAL(device, buffer_create, label, use, bytes, &real));

    struct twin_buffer *buffer = heap_untracked(sizeof *buffer);
    *buffer = (struct twin_buffer){.real = real,
                                   .bytes = bytes,
                                   .readback = use == BUFFER_READBACK,
                                   .unusable = double_strikes(FAULT_BUFFER_LATE)};
    device->unsure = true;
    device->out_of_memory |= buffer->unusable;
    alive++, tally.buffers++;
    tally.bytes += bytes;
    if (tally.bytes > tally.peak_bytes) tally.peak_bytes = tally.bytes;
    *created = (struct device_buffer *)buffer;
    return WMSM_OK;
}

static void buffer_release(struct device *base, struct device_buffer *released) {
    struct device *real = TWIN(device, base)->real;
    struct twin_buffer *buffer = TWIN(buffer, released);
    heap_enter_seam();
    real->ops->buffer_release(real, buffer->real);
    heap_leave_seam();
    alive--;
    tally.bytes -= buffer->bytes;
    heap_free_untracked(buffer->copy);
    heap_free_untracked(buffer);
}

/* NULL if the plan spares this module. */
static struct device_kernel *miscompile(struct device *real, struct kernel_source source) {
    const char *at = plan.right ? strstr(source.wgsl, plan.right) : NULL;
    if (!at || (plan.marker && !strstr(source.wgsl, plan.marker))) return NULL;
    const size_t size = strlen(source.wgsl) + strlen(plan.wrong) + 1;
    char *wgsl = heap_untracked(size);
    snprintf(wgsl, size, "%.*s%s%s", (int)(at - source.wgsl), source.wgsl, plan.wrong,
             at + strlen(plan.right));
    source.wgsl = wgsl;
    struct device_kernel *kernel = real_kernel(real, &source);
    heap_free_untracked(wgsl);
    return kernel;
}

static wmsm_status kernel_create(struct device *base, const struct kernel_source *source,
                                 struct device_kernel **created, wmsm_error *error) {
    struct twin_device *device = TWIN(device, base);
    TRY(begin_call(device, error));
    struct twin_kernel *kernel = heap_untracked(sizeof *kernel);
    kernel->real = real_kernel(device->real, source);
    kernel->miscompiled = miscompile(device->real, *source);
    for (wmsm_accumulator i = WMSM_ACCUMULATOR_XYZZ; i <= WMSM_ACCUMULATOR_COOP; i++)
        if (strstr(source->label, wmsm_accumulator_name(i))) kernel->ms = plan.accumulator_ms[i];
    kernel->failed = double_strikes(FAULT_COMPILE);
    alive++, tally.kernels++;
    *created = (struct device_kernel *)kernel;
    return WMSM_OK;
}

static wmsm_status kernel_state(struct device *base, struct device_kernel *asked,
                                wmsm_error *error) {
    struct twin_device *device = TWIN(device, base);
    struct twin_kernel *kernel = TWIN(kernel, asked);
    TRY(check_lost(device, error));
    if (!kernel->asked) return kernel->asked = true, pretend_pending(device);
    if (kernel->failed) return fail(error, WMSM_ERROR_DEVICE, "a kernel did not compile, by plan");
    if (kernel->miscompiled) TRY(REAL(device, kernel_state, kernel->miscompiled));
    return REAL(device, kernel_state, kernel->real);
}

static void kernel_release(struct device *base, struct device_kernel *kernel) {
    (void)base;
    alive--;
    heap_free_untracked(kernel);
}

static wmsm_status unwrap(struct twin_device *device, struct device_buffer **buffer,
                          wmsm_error *error) {
    if (!*buffer) return WMSM_OK;
    if (TWIN(buffer, *buffer)->unusable)
        return misused(device, "a buffer was used although its creation failed", error);
    *buffer = TWIN(buffer, *buffer)->real;
    return WMSM_OK;
}

static wmsm_status write_buffer(struct device *base, struct device_buffer *buffer, uint64_t offset,
                                const void *data, size_t bytes, wmsm_error *error) {
    struct twin_device *device = TWIN(device, base);
    TRY(begin_call(device, error));
    if (double_strikes(FAULT_WRITE)) return out_of_memory(error);
    TRY(unwrap(device, &buffer, error));
    return REAL(device, write, buffer, offset, data, bytes);
}

static wmsm_status unwrap_command(struct twin_device *device, struct command *command,
                                  wmsm_error *error) {
    for (size_t i = 0; i < DEVICE_MAX_BINDINGS; i++)
        TRY(unwrap(device, &command->buffers[i], error));
    if (command->kind != COMMAND_DISPATCH) return WMSM_OK;
    struct twin_kernel *kernel = TWIN(kernel, command->kernel);
    if (kernel->failed) return misused(device, "a kernel was used that did not compile", error);
    const bool honest = !kernel->miscompiled || tally.suspect_dispatches++ < plan.honest_dispatches;
    command->kernel = honest ? kernel->real : kernel->miscompiled;
    tally.dispatches++;
    clock_time_ms += kernel->ms;
    return unwrap(device, &command->params, error);
}

static wmsm_status submit(struct device *base, const struct command *commands, size_t count,
                          wmsm_error *error) {
    struct twin_device *device = TWIN(device, base);
    TRY(begin_call(device, error));
    if (double_strikes(FAULT_SUBMIT)) return out_of_memory(error);
    tally.submissions++;
    if (double_strikes(FAULT_DROP_SUBMISSION)) return WMSM_OK;

    struct command *kept = heap_untracked((count + 1) * sizeof *kept);
    size_t kept_count = 0;
    bool killed = false;
    wmsm_status status = WMSM_OK;
    for (size_t i = 0; i < count && status == WMSM_OK; i++) {
        const bool dispatch = commands[i].kind == COMMAND_DISPATCH;
        killed = killed || (dispatch && double_strikes(FAULT_KILL));
        if (dispatch && (killed || double_strikes(FAULT_DROP_DISPATCH))) continue;
        if (commands[i].kind == COMMAND_COPY && TWIN(buffer, commands[i].buffers[1])->readback &&
            double_strikes(FAULT_DROP_READBACK))
            continue;
        kept[kept_count] = commands[i];
        status = unwrap_command(device, &kept[kept_count++], error);
    }
    if (status == WMSM_OK) status = REAL(device, submit, kept, kept_count);
    heap_free_untracked(kept);
    return status;
}

static void *garble(struct twin_buffer *buffer, size_t bytes) {
    if (!buffer->copy) buffer->copy = heap_untracked(bytes + 1);
    struct random random = random_seeded(plan.chance);
    if (buffer->garbled == FAULT_JUNK) random_bytes(&random, buffer->copy, bytes);
    return buffer->copy;
}

static wmsm_status map(struct device *base, struct device_buffer *mapped, size_t bytes,
                       void **memory, wmsm_error *error) {
    struct twin_device *device = TWIN(device, base);
    struct twin_buffer *buffer = TWIN(buffer, mapped);
    TRY(check_lost(device, error));
    TRY(unwrap(device, &mapped, error));
    if (!buffer->asked) {
        buffer->asked = true;
        device->lost = double_strikes(FAULT_MAP);
        TRY(begin_call(device, error));
        if (buffer->readback && (double_strikes(FAULT_ZEROS) || double_strikes(FAULT_JUNK)))
            buffer->garbled = plan.fault;
        return pretend_pending(device);
    }
    TRY(REAL(device, map, mapped, bytes, memory));
    if (buffer->garbled) *memory = garble(buffer, bytes);
    return WMSM_OK;
}

static void unmap(struct device *base, struct device_buffer *mapped, size_t written) {
    struct device *real = TWIN(device, base)->real;
    struct twin_buffer *buffer = TWIN(buffer, mapped);
    real->ops->unmap(real, buffer->real, written);
    heap_free_untracked(buffer->copy);
    buffer->copy = NULL;
    buffer->asked = false;
    buffer->garbled = FAULT_NONE;
}

static void wait_for_device(struct device *base) {
    const struct twin_device *device = TWIN(device, base);
    if (device->real_is_pending) device->real->ops->wait(device->real);
}

static wmsm_status stage_times(struct device *base, double ms[WMSM_STAGE_SLOTS],
                               wmsm_error *error) {
    TRY(check_lost(TWIN(device, base), error));
    return REAL(TWIN(device, base), stage_times, ms);
}

static void close_device(struct device *device) {
    alive--;
    heap_free_untracked(device);
}

static const struct device_ops twin_ops = {
    state,           buffer_create, buffer_release, kernel_create, kernel_state,
    kernel_release,  write_buffer,  submit,         map,           unmap,
    wait_for_device, stage_times,   close_device,
};

static wmsm_status open_device(struct platform *platform, const struct device_request *request,
                               struct device **opened, wmsm_error *error) {
    if (double_strikes(FAULT_OPEN))
        return fail(error, WMSM_ERROR_DEVICE, "the GPU did not open, by plan");
    struct twin_device *device = heap_untracked(sizeof *device);
    device->real = real_device(request);
    device->base = (struct device){.ops = &twin_ops, .adapter = device->real->adapter};
    device->base.adapter.software = platform->adapters[0].software;
    device->base.adapter.vendor_id = platform->adapters[0].vendor_id;
    device->base.kernels_read_uploads =
        request->kernels_read_uploads && device->real->kernels_read_uploads;
    device->unsure = true;
    alive++, tally.opens++;
    tally.request = *request;
    *opened = &device->base;
    return WMSM_OK;
}

static void destroy_platform(struct platform *platform) {
    (void)platform;
    alive--;
}

wmsm_status __wrap_platform_create(struct platform **platform, wmsm_error *error);
wmsm_status __wrap_platform_create(struct platform **platform, wmsm_error *error) {
    static wmsm_adapter adapter;
    static struct platform twin = {&adapter, 1, open_device, destroy_platform};
    (void)error;
    adapter = *real_adapter();
    adapter.software = plan.software;
    if (plan.vendor_id) adapter.vendor_id = plan.vendor_id;
    alive++, tally.platforms++;
    *platform = &twin;
    return WMSM_OK;
}

double __real_cpu_forecast_ms(unsigned threads, const struct msm_batch *batch, double density);
double __wrap_cpu_forecast_ms(unsigned threads, const struct msm_batch *batch, double density);
double __wrap_cpu_forecast_ms(unsigned threads, const struct msm_batch *batch, double density) {
    return plan.cpu_ms > 0 ? plan.cpu_ms : __real_cpu_forecast_ms(threads, batch, density);
}

double __real_clock_ms(void);
double __wrap_clock_ms(void);
double __wrap_clock_ms(void) {
    return plan.accumulator_ms[WMSM_ACCUMULATOR_XYZZ] > 0 ? clock_time_ms : __real_clock_ms();
}

void double_reset(struct double_plan fresh) {
    plan = fresh;
    tally = (struct double_tally){0};
    alive = 0;
    misuse.status = WMSM_OK;
    blocks_at_reset = heap_blocks();
}

void double_arm(enum fault fault, unsigned chance) {
    plan.fault = fault;
    plan.chance = chance;
    tally.chances = tally.strikes = 0;
}

void double_assert_clean(void) {
    const long leaked = heap_blocks() - blocks_at_reset;
    if (misuse.status) fail_test("at chance %u, %s", plan.chance, misuse.message);
    if (alive || leaked)
        fail_test("at chance %u, %u objects of the device and %ld blocks of the heap were leaked",
                  plan.chance, alive, leaked);
}

int double_tear_down(void **state) {
    (void)state;
    double_arm(FAULT_NONE, 0);
    real_release_all();
    return 0;
}
