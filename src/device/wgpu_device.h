/* Declarations shared by the files that implement device.h over wgpu-native 27.
 *
 * wgpu-native aborts the process when it is asked to submit invalid work, to poll a lost device or
 * to show the memory of a buffer that is not mapped. It reports errors at once, though, on the
 * thread that made the call. So every step here is checked before the next one relies on it. */
#ifndef WMSM_DEVICE_WGPU_DEVICE_H
#define WMSM_DEVICE_WGPU_DEVICE_H

#include <stdatomic.h>

#include <wgpu.h>

#include "base/error.h"
#include "base/thread.h"
#include "device/device.h"

struct wgpu_device {
    struct device base;
    WGPUDevice handle;
    WGPUQueue queue;

    wmsm_error fault; /* the first error since the last check; WMSM_ERROR_DEVICE is permanent */
    atomic_bool lost; /* the driver reported the loss, possibly on a compiling thread */

    struct device_kernel *kernels;
    struct monitor compiled; /* notified when a compile ends */
    struct monitor compiler; /* held during a compile, if they must not overlap */
    bool serial_compiles;

    /* What `wait` waits for: a kernel's compile if one is set, or else a submission (0 for
     * none). */
    struct device_kernel *awaited_kernel;
    WGPUSubmissionIndex awaited_submission;
    double submitted_ms, polling_ms;

    bool time_stages;
    struct lap *laps;
    double stage_ms[WMSM_STAGE_SLOTS];
};

enum map_state { UNMAPPED, MAP_ASKED, MAPPED, MAP_FAILED };

struct device_buffer {
    WGPUBuffer handle;
    bool uploads;
    enum map_state map_state;
    void *memory;
    WGPUSubmissionIndex last_use;
};

struct device_kernel {
    struct wgpu_device *device;
    struct device_kernel *next;
    struct kernel_source source; /* its strings lie in `text` */
    struct bind_group *bind_groups;

    struct thread thread;
    atomic_bool done; /* until it is set, only the compiling thread touches the next three */
    wmsm_error fault;
    WGPUBindGroupLayout layout;
    WGPUComputePipeline pipeline;

    char text[];
};

static inline struct wgpu_device *wgpu_device_of(struct device *device) {
    return (struct wgpu_device *)device;
}

static inline WGPUStringView wgpu_string(const char *string) {
    return (WGPUStringView){string, WGPU_STRLEN};
}

/* wgpu_device.c */

/* Opens `adapter`, which `description` describes. */
wmsm_status wgpu_open(WGPUAdapter adapter, const wmsm_adapter *description,
                      const struct device_request *request, struct device **opened,
                      wmsm_error *error);
/* Reports what has gone wrong since the last check. */
wmsm_status wgpu_check(struct wgpu_device *device, wmsm_error *error);
/* Marks the device as failed, for a fault that we detected ourselves. */
wmsm_status wgpu_give_up(struct wgpu_device *device, const char *reason, wmsm_error *error);
/* From now on the errors of this thread's calls go to `fault`, or with NULL to the device. */
void wgpu_divert_errors(wmsm_error *fault);
/* Runs the callbacks of finished work, without waiting. */
void wgpu_poll(struct wgpu_device *device);

/* wgpu_buffer.c */

wmsm_status wgpu_buffer_create(struct device *base, const char *label, enum buffer_use use,
                               uint64_t bytes, struct device_buffer **created, wmsm_error *error);
void wgpu_buffer_release(struct device *base, struct device_buffer *buffer);
wmsm_status wgpu_write(struct device *base, struct device_buffer *buffer, uint64_t offset,
                       const void *data, size_t bytes, wmsm_error *error);
wmsm_status wgpu_map(struct device *base, struct device_buffer *buffer, size_t bytes, void **memory,
                     wmsm_error *error);
void wgpu_unmap(struct device *base, struct device_buffer *buffer, size_t written);

/* wgpu_kernel.c */

wmsm_status wgpu_kernel_create(struct device *base, const struct kernel_source *source,
                               struct device_kernel **created, wmsm_error *error);
wmsm_status wgpu_kernel_state(struct device *base, struct device_kernel *kernel, wmsm_error *error);
void wgpu_kernel_release(struct device *base, struct device_kernel *kernel);
/* The bind group of a dispatch, kept until its kernel or one of its buffers is released. */
wmsm_status wgpu_bind_group(const struct command *dispatch, WGPUBindGroup *handle,
                            wmsm_error *error);
void wgpu_forget_bind_groups(struct wgpu_device *device, const struct device_buffer *buffer);

/* wgpu_submit.c */

wmsm_status wgpu_submit(struct device *base, const struct command *commands, size_t count,
                        wmsm_error *error);

/* wgpu_timing.c: a lap holds the timestamps of one submission. */

wmsm_status wgpu_lap_start(struct wgpu_device *device, struct lap **started, wmsm_error *error);
/* The pass, or the copy or clear that is encoded next, counts for `stage`. No pass may be open. */
WGPUComputePassEncoder wgpu_lap_begin_pass(struct lap *lap, WGPUCommandEncoder encoder,
                                           wmsm_stage stage);
void wgpu_lap_begin_copy(struct lap *lap, WGPUCommandEncoder encoder, wmsm_stage stage);
void wgpu_lap_finish(struct lap *lap, WGPUCommandEncoder encoder);
void wgpu_lap_submitted(struct wgpu_device *device, struct lap *lap);
wmsm_status wgpu_stage_times(struct device *base, double ms[WMSM_STAGE_SLOTS], wmsm_error *error);
void wgpu_laps_release(struct wgpu_device *device);

#endif
