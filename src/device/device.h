/* The library's only interface to WebGPU: compute only, in our own types. It is implemented over
 * webgpu.h natively, over navigator.gpu in JavaScript, and by a test double.
 *
 * No call waits for the GPU except `wait`. A call that returns WMSM_PENDING must be repeated later.
 * After WMSM_ERROR_DEVICE from anything but a compile, the device is lost: calls fail, releases
 * still work. WMSM_ERROR_MEMORY leaves it usable. One thread calls at a time. */
#ifndef WMSM_DEVICE_DEVICE_H
#define WMSM_DEVICE_DEVICE_H

#include <stdbool.h>

#include <wmsm/wmsm.h>

struct device;
struct device_buffer;
struct device_kernel;

enum buffer_use {
    BUFFER_STORAGE,  /* bound by kernels; copied from and to, written, cleared */
    BUFFER_UNIFORM,  /* written, and bound as a kernel's parameters */
    BUFFER_UPLOAD,   /* mapped for writing, copied from; starts unmapped */
    BUFFER_READBACK, /* copied to, mapped for reading */
};

enum {
    DEVICE_MAX_BINDINGS = 8,
    DEVICE_PARAMS_BYTES = 256, /* the size and the alignment of one dispatch's parameters */
};

/* The entry point is `main`. Binding 0 of group 0 is the uniform parameters, at a dynamic offset;
 * bindings 1 .. storage_count are whole storage buffers. */
struct kernel_source {
    const char *label;
    const char *wgsl;
    uint32_t storage_count;
    uint32_t writable; /* bit i: binding i + 1 is read_write */
};

enum command_kind { COMMAND_DISPATCH, COMMAND_COPY, COMMAND_CLEAR };

struct command {
    enum command_kind kind;
    wmsm_stage stage; /* the stage that its time is added to */
    /* A dispatch binds `params` and `buffers`. A copy goes from buffers[0] to buffers[1].
     * A clear zeroes buffers[0], from offsets[0]. */
    struct device_kernel *kernel;
    struct device_buffer *params;
    uint32_t params_offset;
    wmsm_extent grid;
    struct device_buffer *buffers[DEVICE_MAX_BINDINGS];
    uint64_t offsets[2], bytes;
};

struct device_ops {
    /* Returns WMSM_PENDING while the device is opening or an allocation is unconfirmed, then
     * WMSM_OK or the failure. WMSM_ERROR_MEMORY is reported once, and means that some buffer
     * created since the previous call is unusable. */
    wmsm_status (*state)(struct device *, wmsm_error *);

    wmsm_status (*buffer_create)(struct device *, const char *label, enum buffer_use,
                                 uint64_t bytes, struct device_buffer **, wmsm_error *);
    /* Safe while submitted work uses the buffer or a map is pending. */
    void (*buffer_release)(struct device *, struct device_buffer *);

    /* Starts compiling in the background. The source is copied. */
    wmsm_status (*kernel_create)(struct device *, const struct kernel_source *,
                                 struct device_kernel **, wmsm_error *);
    wmsm_status (*kernel_state)(struct device *, struct device_kernel *, wmsm_error *);
    void (*kernel_release)(struct device *, struct device_kernel *);

    /* Takes effect after earlier submissions and before later ones. */
    wmsm_status (*write)(struct device *, struct device_buffer *, uint64_t offset, const void *data,
                         size_t bytes, wmsm_error *);
    /* Each command sees the effects of those before it. */
    wmsm_status (*submit)(struct device *, const struct command *, size_t count, wmsm_error *);

    /* Maps the first `bytes` of an upload or read-back buffer. Returns WMSM_PENDING until the
     * submitted work that uses the buffer is done. Only an upload buffer may be mapped with
     * different sizes, and it must be filled again after each submission that reads it. */
    wmsm_status (*map)(struct device *, struct device_buffer *, size_t bytes, void **memory,
                       wmsm_error *);
    /* Unmaps a mapped buffer. The first `written` bytes of an upload buffer hold new data. */
    void (*unmap)(struct device *, struct device_buffer *, size_t written);

    /* Sleeps until the call that last returned WMSM_PENDING is worth repeating. In a browser it
     * returns at once. */
    void (*wait)(struct device *);

    /* Adds the time of the work finished since the last call, by stage, if stages are timed. */
    wmsm_status (*stage_times)(struct device *, double ms[WMSM_STAGE_SLOTS], wmsm_error *);

    void (*close)(struct device *);
};

/* The first member of each implementation's own struct. */
struct device {
    const struct device_ops *ops;
    wmsm_adapter adapter; /* with the limits and the features that the device was opened with */
    bool kernels_read_uploads; /* an unmapped upload buffer can be bound for reading */
};

struct device_request {
    uint32_t adapter;
    wmsm_limits limits; /* at most the adapter's */
    bool int64, time_stages;
    bool kernels_read_uploads; /* if possible; standard WebGPU does not allow it */
    bool serial_compiles;      /* some drivers fail when two compiles overlap */
    double polling_ms;         /* after a submission, `wait` polls this long before it sleeps */
};

/* A WebGPU implementation and its adapters, best first. */
struct platform {
    const wmsm_adapter *adapters;
    uint32_t adapter_count;
    wmsm_status (*open)(struct platform *, const struct device_request *, struct device **,
                        wmsm_error *);
    void (*destroy)(struct platform *);
};

/* The platform that this build links. One without WebGPU has no adapters. */
wmsm_status platform_create(struct platform **platform, wmsm_error *error);

#endif
