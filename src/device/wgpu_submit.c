/* From a list of commands to one submission. */
#include "device/wgpu_device.h"

#include "base/clock.h"

struct command_encoder {
    struct wgpu_device *device;
    WGPUCommandEncoder encoder;
    WGPUComputePassEncoder pass; /* shared by consecutive dispatches; NULL between them */
    struct lap *lap;             /* NULL unless stages are timed */
};

static void begin_pass(struct command_encoder *recording, wmsm_stage stage) {
    recording->pass = recording->lap
                          ? wgpu_lap_begin_pass(recording->lap, recording->encoder, stage)
                          : wgpuCommandEncoderBeginComputePass(recording->encoder, NULL);
}

static void end_pass(struct command_encoder *recording) {
    if (!recording->pass) return;
    wgpuComputePassEncoderEnd(recording->pass);
    wgpuComputePassEncoderRelease(recording->pass);
    recording->pass = NULL;
}

static wmsm_status record_dispatch(struct command_encoder *recording, const struct command *command,
                                   wmsm_error *error) {
    const struct device_kernel *kernel = command->kernel;
    const wmsm_extent grid = command->grid;
    if (!grid.x || !grid.y || !grid.z) return WMSM_OK;
    if (!atomic_load(&kernel->done) || kernel->fault.status != WMSM_OK)
        return wgpu_give_up(recording->device, "it was given a kernel that is not ready", error);

    for (size_t i = 0; i < DEVICE_MAX_BINDINGS && command->buffers[i]; i++)
        if (command->buffers[i]->map_state != UNMAPPED)
            return wgpu_give_up(recording->device, "it was given a mapped buffer to bind", error);

    WGPUBindGroup group;
    TRY(wgpu_bind_group(command, &group, error));
    if (!recording->pass) begin_pass(recording, command->stage);
    wgpuComputePassEncoderSetPipeline(recording->pass, kernel->pipeline);
    wgpuComputePassEncoderSetBindGroup(recording->pass, 0, group, 1, &command->params_offset);
    wgpuComputePassEncoderDispatchWorkgroups(recording->pass, grid.x, grid.y, grid.z);
    return WMSM_OK;
}

static wmsm_status record_command(struct command_encoder *recording, const struct command *command,
                                  wmsm_error *error) {
    if (command->kind == COMMAND_DISPATCH) return record_dispatch(recording, command, error);
    if (command->bytes == 0) return WMSM_OK;

    end_pass(recording);
    if (recording->lap) wgpu_lap_begin_copy(recording->lap, recording->encoder, command->stage);
    const struct device_buffer *first = command->buffers[0], *second = command->buffers[1];
    if (command->kind == COMMAND_CLEAR) {
        wgpuCommandEncoderClearBuffer(recording->encoder, first->handle, command->offsets[0],
                                      command->bytes);
        return WMSM_OK;
    }
    /* wgpu-native would detect a mapped buffer only on submission, and abort. */
    if (first->map_state != UNMAPPED || second->map_state != UNMAPPED)
        return wgpu_give_up(recording->device, "it was given a mapped buffer to copy", error);
    wgpuCommandEncoderCopyBufferToBuffer(recording->encoder, first->handle, command->offsets[0],
                                         second->handle, command->offsets[1], command->bytes);
    return WMSM_OK;
}

static wmsm_status record_all(struct command_encoder *recording, const struct command *commands,
                              size_t count, wmsm_error *error) {
    wmsm_status status = WMSM_OK;
    for (size_t i = 0; i < count && status == WMSM_OK; i++) {
        if (recording->lap && i > 0 && commands[i].stage != commands[i - 1].stage)
            end_pass(recording);
        status = record_command(recording, &commands[i], error);
    }
    end_pass(recording);
    if (recording->lap) wgpu_lap_finish(recording->lap, recording->encoder);
    return status;
}

wmsm_status wgpu_submit(struct device *base, const struct command *commands, size_t count,
                        wmsm_error *error) {
    struct wgpu_device *device = wgpu_device_of(base);
    TRY(wgpu_check(device, error));
    struct command_encoder recording = {.device = device};
    if (device->time_stages) TRY(wgpu_lap_start(device, &recording.lap, error));

    recording.encoder = wgpuDeviceCreateCommandEncoder(device->handle, NULL);
    wmsm_status status = record_all(&recording, commands, count, error);
    WGPUCommandBuffer work = wgpuCommandEncoderFinish(recording.encoder, NULL);
    if (status == WMSM_OK) status = wgpu_check(device, error);

    if (status == WMSM_OK) {
        const WGPUSubmissionIndex index = wgpuQueueSubmitForIndex(device->queue, 1, &work);
        for (size_t i = 0; i < count; i++)
            for (size_t b = 0; b < DEVICE_MAX_BINDINGS && commands[i].buffers[b]; b++)
                commands[i].buffers[b]->last_use = index;
        device->submitted_ms = clock_ms();
        if (recording.lap) wgpu_lap_submitted(device, recording.lap);
    }
    wgpuCommandBufferRelease(work);
    wgpuCommandEncoderRelease(recording.encoder);
    return status;
}
