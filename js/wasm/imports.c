/* The device seam and the callbacks as WebAssembly imports; js/src/gpu/seam.ts is the other
 * side. Buffers and kernels are JavaScript's integer handles, and an instance has one adapter.
 * Private structs are taken apart here, so JavaScript knows the layout of public ones only. */
#include <wmsm/groth16.h>

#include "base/error.h"
#include "device/device.h"
#include "glue.h"

#define SEAM(name) __attribute__((import_module("seam"), import_name(#name))) seam_##name

bool SEAM(describe)(wmsm_adapter *adapter);
void SEAM(open)(const wmsm_limits *limits, bool serial_compiles);
wmsm_status SEAM(state)(struct device *, wmsm_error *);
wmsm_status SEAM(createBuffer)(struct device *, const char *label, enum buffer_use, uint64_t bytes,
                               struct device_buffer **, wmsm_error *);
void SEAM(releaseBuffer)(struct device *, struct device_buffer *);
wmsm_status SEAM(createKernel)(const char *label, const char *wgsl, uint32_t storage_count,
                               uint32_t writable, struct device_kernel **, wmsm_error *);
wmsm_status SEAM(kernelState)(struct device *, struct device_kernel *, wmsm_error *);
void SEAM(releaseKernel)(struct device *, struct device_kernel *);
wmsm_status SEAM(write)(struct device *, struct device_buffer *, uint64_t offset, const void *data,
                        size_t bytes, wmsm_error *);
void SEAM(dispatch)(struct device_kernel *, struct device_buffer *params, uint32_t params_offset,
                    struct device_buffer *const *buffers, uint32_t x, uint32_t y, uint32_t z);
void SEAM(copy)(struct device_buffer *from, uint64_t from_offset, struct device_buffer *to,
                uint64_t to_offset, uint64_t bytes);
void SEAM(clear)(struct device_buffer *, uint64_t offset, uint64_t bytes);
wmsm_status SEAM(submit)(wmsm_error *);
wmsm_status SEAM(map)(struct device *, struct device_buffer *, size_t bytes, void **memory,
                      wmsm_error *);
void SEAM(unmap)(struct device *, struct device_buffer *, size_t written);
void SEAM(close)(struct device *);

static wmsm_status kernel_create(struct device *device, const struct kernel_source *source,
                                 struct device_kernel **kernel, wmsm_error *error) {
    (void)device;
    return seam_createKernel(source->label, source->wgsl, source->storage_count, source->writable,
                             kernel, error);
}

static wmsm_status submit(struct device *device, const struct command *commands, size_t count,
                          wmsm_error *error) {
    (void)device;
    for (const struct command *c = commands; c < commands + count; c++) {
        switch (c->kind) {
        case COMMAND_DISPATCH:
            seam_dispatch(c->kernel, c->params, c->params_offset, c->buffers, c->grid.x, c->grid.y,
                          c->grid.z);
            break;
        case COMMAND_COPY:
            seam_copy(c->buffers[0], c->offsets[0], c->buffers[1], c->offsets[1], c->bytes);
            break;
        case COMMAND_CLEAR: seam_clear(c->buffers[0], c->offsets[0], c->bytes); break;
        }
    }
    return seam_submit(error);
}

/* JavaScript polls the job again when one of its promises settles. */
static void wait(struct device *device) { (void)device; }

/* The adapter offers no timestamps, so there is nothing to add. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the seam fixes the signature */
static wmsm_status stage_times(struct device *device, double ms[WMSM_STAGE_SLOTS],
                               wmsm_error *error) {
    (void)device, (void)ms, (void)error;
    return WMSM_OK;
}

static const struct device_ops ops = {
    .state = seam_state,
    .buffer_create = seam_createBuffer,
    .buffer_release = seam_releaseBuffer,
    .kernel_create = kernel_create,
    .kernel_state = seam_kernelState,
    .kernel_release = seam_releaseKernel,
    .write = seam_write,
    .submit = submit,
    .map = seam_map,
    .unmap = seam_unmap,
    .wait = wait,
    .stage_times = stage_times,
    .close = seam_close,
};

static wmsm_status platform_open(struct platform *platform, const struct device_request *request,
                                 struct device **opened, wmsm_error *error) {
    static struct device device;
    (void)error;
    device = (struct device){.ops = &ops, .adapter = platform->adapters[0]};
    device.adapter.limits = request->limits;
    seam_open(&request->limits, request->serial_compiles);
    *opened = &device;
    return WMSM_OK;
}

static void platform_destroy(struct platform *platform) { (void)platform; }

wmsm_status platform_create(struct platform **platform, wmsm_error *error) {
    static wmsm_adapter adapter;
    static struct platform only = {&adapter, 0, platform_open, platform_destroy};
    (void)error;
    only.adapter_count = seam_describe(&adapter) ? 1 : 0;
    *platform = &only;
    return WMSM_OK;
}

/* The library's callbacks. JavaScript cannot take the address of its own import, so each has an
 * export that gives it. */
#define ADDRESS_OF(name) __attribute__((export_name(#name))) name

void CALLBACK(read_scalars)(void *user, uint64_t first, size_t count, void *out);
wmsm_status CALLBACK(read_source)(void *user, uint64_t offset, size_t count, void *out,
                                  size_t *copied);
wmsm_status CALLBACK(write_file)(void *user, const void *bytes, size_t count);

wmsm_scalar_reader ADDRESS_OF(scalar_reader)(void) { return read_scalars; }
wmsm_source_reader ADDRESS_OF(source_reader)(void) { return read_source; }
wmsm_writer ADDRESS_OF(file_writer)(void) { return write_file; }
