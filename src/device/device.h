/* The one seam to WebGPU: compute only, in our own types. webgpu.h stands behind it natively,
 * navigator.gpu in JavaScript, and a double in the fault tests.
 *
 * No call waits for the GPU except `wait`. A call that gives WMSM_PENDING is asked again later.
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
    wmsm_stage stage; /* where its time counts */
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
    /* WMSM_PENDING while it opens or while the fate of a buffer is unknown; then WMSM_OK, or the
     * failure. A late WMSM_ERROR_MEMORY is reported once, and means that some buffer created since
     * the last answer is unusable. */
    wmsm_status (*state)(struct device *, wmsm_error *);

    wmsm_status (*buffer_create)(struct device *, const char *label, enum buffer_use,
                                 uint64_t bytes, struct device_buffer **, wmsm_error *);
    /* Submitted work may still use it, and a map may be pending. */
    void (*buffer_release)(struct device *, struct device_buffer *);

    /* Starts a compile, beside any others; the source is copied. */
    wmsm_status (*kernel_create)(struct device *, const struct kernel_source *,
                                 struct device_kernel **, wmsm_error *);
    wmsm_status (*kernel_state)(struct device *, struct device_kernel *, wmsm_error *);
    void (*kernel_release)(struct device *, struct device_kernel *);

    /* Takes effect after earlier submissions and before later ones. */
    wmsm_status (*write)(struct device *, struct device_buffer *, uint64_t offset, const void *data,
                         size_t bytes, wmsm_error *);
    /* Each command sees the effects of those before it. */
    wmsm_status (*submit)(struct device *, const struct command *, size_t count, wmsm_error *);

    /* Asks for the first `bytes` of an upload or read-back buffer, unless they are mapped or asked
     * for already; WMSM_PENDING until the submitted work that uses the buffer is done. Only an
     * upload buffer's `bytes` may change between two unmaps. One filling serves one submission. */
    wmsm_status (*map)(struct device *, struct device_buffer *, size_t bytes, void **memory,
                       wmsm_error *);
    /* Of a mapped buffer. The first `written` bytes of an upload buffer hold new data. */
    void (*unmap)(struct device *, struct device_buffer *, size_t written);

    /* Sleeps until what last gave WMSM_PENDING may have moved on. In a browser it returns at once.
     */
    void (*wait)(struct device *);

    /* Adds the time of the work finished since the last call, by stage, if stages are timed. */
    wmsm_status (*stage_times)(struct device *, double ms[WMSM_STAGE_SLOTS], wmsm_error *);

    void (*close)(struct device *);
};

/* The head of each implementation's own struct. */
struct device {
    const struct device_ops *ops;
    wmsm_adapter adapter; /* with the limits and the features that the device was opened with */
    bool kernels_read_uploads; /* an unmapped upload buffer can be bound for reading */
};

struct device_request {
    uint32_t adapter;
    wmsm_limits limits; /* at most the adapter's */
    bool int64, time_stages;
    bool kernels_read_uploads; /* a wish: it is beyond standard WebGPU */
    bool serial_compiles;      /* some drivers fail when two compiles overlap */
    double polling_ms;         /* `wait` does not sleep until so long after a submission */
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
