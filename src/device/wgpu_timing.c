/* Stage times. Each compute pass writes a timestamp, a "mark", as it begins and as it ends, and
 * each submission carries its own marks back. Copies are timed between the passes around them.
 * Where there is none an empty pass stands in. Metal gives its mark as 0, and leaves that copy
 * untimed. */
#include "device/wgpu_device.h"

#include <stdlib.h>

/* A submission that needs more counts the rest of its time for the stage of the last but one. */
enum { MAX_MARKS = 256, LAP_BYTES = MAX_MARKS * sizeof(uint64_t) };

struct lap {
    struct lap *next;
    WGPUQuerySet queries;
    WGPUBuffer resolved;
    struct device_buffer *readback;
    bool submitted;    /* submitted, and its times not yet read */
    bool ends_in_mark; /* nothing is encoded after the last one */
    uint32_t marks;
    wmsm_stage stages[MAX_MARKS]; /* the stage that starts at each mark */
};

static void release_lap(struct wgpu_device *device, struct lap *lap) {
    if (lap->readback) wgpu_buffer_release(&device->base, lap->readback);
    wgpuBufferRelease(lap->resolved);
    wgpuQuerySetRelease(lap->queries);
    free(lap);
}

static wmsm_status add_lap(struct wgpu_device *device, wmsm_error *error) {
    struct lap *lap = calloc(1, sizeof *lap);
    if (!lap) return fail_memory(error);
    const WGPUQuerySetDescriptor queries = {.type = WGPUQueryType_Timestamp, .count = MAX_MARKS};
    const WGPUBufferDescriptor resolved = {
        .usage = WGPUBufferUsage_QueryResolve | WGPUBufferUsage_CopySrc, .size = LAP_BYTES};
    lap->queries = wgpuDeviceCreateQuerySet(device->handle, &queries);
    lap->resolved = wgpuDeviceCreateBuffer(device->handle, &resolved);
    /* This call also reports a failure of the two above. */
    const wmsm_status status = wgpu_buffer_create(&device->base, "timestamps", BUFFER_READBACK,
                                                  LAP_BYTES, &lap->readback, error);
    if (status != WMSM_OK) {
        release_lap(device, lap);
        return status;
    }
    lap->next = device->laps;
    device->laps = lap;
    return WMSM_OK;
}

static wmsm_status count_finished_laps(struct wgpu_device *device, wmsm_error *error) {
    const double tick_ms = (double)wgpuQueueGetTimestampPeriod(device->queue) / 1e6;
    for (struct lap *lap = device->laps; lap; lap = lap->next) {
        if (!lap->submitted) continue;
        void *memory;
        const wmsm_status status =
            wgpu_map(&device->base, lap->readback, LAP_BYTES, &memory, error);
        if (status == WMSM_PENDING) continue;
        TRY(status);
        const uint64_t *ticks = memory;
        for (uint32_t i = 0; i + 1 < lap->marks; i++)
            if (ticks[i] && ticks[i + 1] > ticks[i])
                device->stage_ms[lap->stages[i]] += (double)(ticks[i + 1] - ticks[i]) * tick_ms;
        wgpu_unmap(&device->base, lap->readback, 0);
        lap->submitted = false;
    }
    return WMSM_OK;
}

wmsm_status wgpu_lap_start(struct wgpu_device *device, struct lap **started, wmsm_error *error) {
    TRY(count_finished_laps(device, error));
    struct lap *lap = device->laps;
    while (lap && lap->submitted) lap = lap->next;
    if (!lap) {
        TRY(add_lap(device, error));
        lap = device->laps;
    }
    lap->marks = 0;
    lap->ends_in_mark = false;
    *started = lap;
    return WMSM_OK;
}

static uint32_t add_mark(struct lap *lap, wmsm_stage stage) {
    lap->stages[lap->marks] = stage;
    return lap->marks++;
}

static WGPUComputePassEncoder begin_marked_pass(const struct lap *lap, WGPUCommandEncoder encoder,
                                                uint32_t first_mark, uint32_t last_mark) {
    const WGPUComputePassTimestampWrites writes = {.querySet = lap->queries,
                                                   .beginningOfPassWriteIndex = first_mark,
                                                   .endOfPassWriteIndex = last_mark};
    return wgpuCommandEncoderBeginComputePass(
        encoder, &(WGPUComputePassDescriptor){.timestampWrites = &writes});
}

static void add_empty_pass(struct lap *lap, WGPUCommandEncoder encoder, wmsm_stage stage) {
    WGPUComputePassEncoder pass =
        begin_marked_pass(lap, encoder, WGPU_QUERY_SET_INDEX_UNDEFINED, add_mark(lap, stage));
    wgpuComputePassEncoderEnd(pass);
    wgpuComputePassEncoderRelease(pass);
}

/* The last mark is kept for wgpu_lap_finish. */
static bool is_full(const struct lap *lap) { return lap->marks + 2 >= MAX_MARKS; }

WGPUComputePassEncoder wgpu_lap_begin_pass(struct lap *lap, WGPUCommandEncoder encoder,
                                           wmsm_stage stage) {
    lap->ends_in_mark = !is_full(lap);
    if (is_full(lap)) return wgpuCommandEncoderBeginComputePass(encoder, NULL);
    const uint32_t first_mark = add_mark(lap, stage);
    return begin_marked_pass(lap, encoder, first_mark, add_mark(lap, stage));
}

void wgpu_lap_begin_copy(struct lap *lap, WGPUCommandEncoder encoder, wmsm_stage stage) {
    if (lap->ends_in_mark)
        lap->stages[lap->marks - 1] = stage;
    else if (!lap->marks || (lap->stages[lap->marks - 1] != stage && !is_full(lap)))
        add_empty_pass(lap, encoder, stage);
    lap->ends_in_mark = false;
}

void wgpu_lap_finish(struct lap *lap, WGPUCommandEncoder encoder) {
    if (!lap->ends_in_mark) add_empty_pass(lap, encoder, WMSM_STAGE_STAGING); /* nothing follows */
    wgpuCommandEncoderResolveQuerySet(encoder, lap->queries, 0, lap->marks, lap->resolved, 0);
    wgpuCommandEncoderCopyBufferToBuffer(encoder, lap->resolved, 0, lap->readback->handle, 0,
                                         lap->marks * sizeof(uint64_t));
}

/* The first call of `map` only requests the mapping, so it is made now. */
void wgpu_lap_submitted(struct wgpu_device *device, struct lap *lap) {
    void *memory;
    lap->submitted = true;
    (void)wgpu_map(&device->base, lap->readback, LAP_BYTES, &memory, NULL);
}

wmsm_status wgpu_stage_times(struct device *base, double ms[WMSM_STAGE_SLOTS], wmsm_error *error) {
    struct wgpu_device *device = wgpu_device_of(base);
    TRY(wgpu_check(device, error));
    if (!device->time_stages) return WMSM_OK;
    TRY(count_finished_laps(device, error));
    for (size_t stage = 0; stage < WMSM_STAGE_SLOTS; stage++) {
        ms[stage] += device->stage_ms[stage];
        device->stage_ms[stage] = 0;
    }
    return WMSM_OK;
}

void wgpu_laps_release(struct wgpu_device *device) {
    while (device->laps) {
        struct lap *lap = device->laps;
        device->laps = lap->next;
        release_lap(device, lap);
    }
}
