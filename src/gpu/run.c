#include "gpu/run.h"

#include <string.h>

#include "base/error.h"
#include "base/integer.h"

_Static_assert(sizeof(struct tally) == TALLY_BYTES, "TALLY_BYTES is the size of a tally");

enum { MARK_BYTES = sizeof(uint32_t) };

static size_t results_offset(uint64_t marks) {
    return TALLY_BYTES + (size_t)round_up(marks * MARK_BYTES, 16);
}

static void list_needs(const struct run_needs *needs, struct buffer_need all[RUN_BUFFERS]) {
    memset(all, 0, RUN_BUFFERS * sizeof *all);
    all[RUN_RESULTS] = (struct buffer_need){"results", BUFFER_READBACK,
                                            results_offset(needs->marks) + needs->result_bytes};
    all[RUN_PARAMS] = (struct buffer_need){"params", BUFFER_UNIFORM, RUN_PARAMS_BYTES};
    all[RUN_TALLY] = (struct buffer_need){"tally", BUFFER_STORAGE, TALLY_BYTES};
    for (unsigned i = 0; i < needs->uploads; i++)
        all[RUN_UPLOADS + i] = (struct buffer_need){"upload", BUFFER_UPLOAD, needs->upload_bytes};
    for (size_t i = 0; i < needs->scratch_count; i++) all[RUN_SCRATCH + i] = needs->scratch[i];
}

uint64_t run_needed_bytes(const struct run_needs *needs) {
    struct buffer_need all[RUN_BUFFERS];
    list_needs(needs, all);
    uint64_t bytes = 0;
    for (size_t i = 0; i < RUN_BUFFERS; i++) bytes += all[i].bytes;
    return bytes;
}

wmsm_status run_open(struct run *run, struct gpu *gpu, const struct run_needs *needs,
                     wmsm_error *error) {
    struct buffer_need all[RUN_BUFFERS];
    list_needs(needs, all);
    TRY(buffers_borrow(&gpu->memory, all, RUN_BUFFERS, run->buffers, error));
    run->gpu = gpu;
    run->uploads = needs->uploads;
    run->upload_bytes = needs->upload_bytes;
    run->mark_room = (uint32_t)needs->marks;
    run->next_upload = 0;
    run->uploading = run->reading = false;
    run->failure.status = WMSM_OK;
    run->command_count = run->dispatch_count = 0;
    return WMSM_OK;
}

wmsm_status run_confirm(struct run *run, wmsm_error *error) {
    return buffers_confirm(&run->gpu->memory, run->buffers, RUN_BUFFERS, error);
}

void run_return_buffers(struct run *run) {
    buffers_return(&run->gpu->memory, run->buffers + RUN_PARAMS, RUN_BUFFERS - RUN_PARAMS);
}

void run_close(struct run *run) {
    if (!run->gpu) return;
    /* A map cannot be withdrawn, so its buffer is not used again. */
    struct memory *memory = &run->gpu->memory;
    if (run->reading) buffers_release(memory, &run->buffers[RUN_RESULTS], 1);
    if (run->uploading) buffers_release(memory, &run->buffers[RUN_UPLOADS + run->next_upload], 1);
    buffers_return(memory, run->buffers, RUN_BUFFERS);
    run->gpu = NULL;
}

wmsm_status run_write(struct run *run, const struct buffer *buffer, uint64_t offset,
                      const void *data, size_t bytes, wmsm_error *error) {
    struct device *device = run->gpu->device;
    return device->ops->write(device, buffer->handle, offset, data, bytes, error);
}

wmsm_status run_begin(struct run *run, const uint32_t counters[TALLY_COUNTERS], wmsm_error *error) {
    /* With its top bit set, a seal also turns zeros into words that no field element has. */
    run->gpu->seal = (run->gpu->seal + 0x9E3779B9U) | 0x80000000U;
    run->workgroups = run->seal = run->gpu->seal;
    run->mark_count = run->mark_sum = 0;
    struct tally tally = {.workgroups = run->seal};
    if (counters) memcpy(tally.counters, counters, sizeof tally.counters);
    return run_write(run, &run->buffers[RUN_TALLY], 0, &tally, sizeof tally, error);
}

static void add_mark(struct run *run) {
    run->commands[run->command_count++] = (struct command){
        .kind = COMMAND_COPY,
        .stage = WMSM_STAGE_UPLOAD,
        .buffers = {run->buffers[RUN_TALLY].handle, run->buffers[RUN_RESULTS].handle},
        .offsets = {0, TALLY_BYTES + (uint64_t)run->mark_count++ * MARK_BYTES},
        .bytes = MARK_BYTES};
    run->mark_sum += run->workgroups;
}

static wmsm_status submit_recorded(struct run *run, wmsm_error *error) {
    if (run->command_count && !run->dispatch_count && run->mark_count < run->mark_room)
        add_mark(run);
    const size_t commands = run->command_count, dispatches = run->dispatch_count;
    run->command_count = run->dispatch_count = 0;
    if (dispatches)
        TRY(run_write(run, &run->buffers[RUN_PARAMS], 0, run->params,
                      dispatches * sizeof *run->params, error));
    struct device *device = run->gpu->device;
    return commands ? device->ops->submit(device, run->commands, commands, error) : WMSM_OK;
}

wmsm_status run_submit(struct run *run, wmsm_error *error) {
    if (run->failure.status == WMSM_OK) return submit_recorded(run, error);
    if (error) *error = run->failure;
    return run->failure.status;
}

/* The next command to fill; NULL once recording has failed. */
static struct command *next_command(struct run *run) {
    if (run->failure.status == WMSM_OK && run->command_count == RUN_MAX_COMMANDS)
        run->failure.status = submit_recorded(run, &run->failure);
    return run->failure.status == WMSM_OK ? &run->commands[run->command_count++] : NULL;
}

wmsm_status dispatch_grid(const wmsm_limits *limits, const struct kernel *kernel,
                          uint32_t workgroup_size, uint64_t threads, uint32_t rows,
                          wmsm_extent *grid, wmsm_error *error) {
    const size_t storage_buffers = 1 + strlen(kernel->access);
    if (storage_buffers > limits->max_storage_buffers_per_stage)
        return fail(error, WMSM_ERROR_LIMIT,
                    "%s binds %zu storage buffers, and the device allows %u", kernel->name,
                    storage_buffers, limits->max_storage_buffers_per_stage);
    if (!rows) return wmsm_dispatch_1d(limits, threads, workgroup_size, grid, error);
    return wmsm_dispatch_2d(limits, rows, (uint32_t)threads, (wmsm_extent){workgroup_size, 1, 1}, 1,
                            grid, error);
}

void run_dispatch(struct run *run, const struct dispatch *dispatch) {
    const struct shader *shader = &dispatch->pipeline->shader;
    struct command *command = next_command(run);
    if (!command) return;
    *command = (struct command){
        .kind = COMMAND_DISPATCH,
        .stage = dispatch->stage,
        .kernel = dispatch->pipeline->kernel,
        .params = run->buffers[RUN_PARAMS].handle,
        .params_offset = (uint32_t)run->dispatch_count * DEVICE_PARAMS_BYTES,
        .buffers = {run->buffers[RUN_TALLY].handle},
    };
    for (size_t i = 0; shader->kernel->access[i]; i++)
        command->buffers[i + 1] = dispatch->buffers[i]->handle;
    run->failure.status =
        dispatch_grid(gpu_limits(run->gpu), shader->kernel, shader->workgroup_size,
                      dispatch->threads, dispatch->rows, &command->grid, &run->failure);
    run->workgroups += command->grid.x * command->grid.y * command->grid.z;

    uint32_t *params = run->params[run->dispatch_count++];
    memcpy(params, (const uint32_t[LAUNCH_WORDS]){command->grid.x}, LAUNCH_WORDS * sizeof *params);
    memcpy(params + LAUNCH_WORDS, dispatch->params, sizeof dispatch->params);
}

void run_copy(struct run *run, wmsm_stage stage, const struct buffer *from, uint64_t from_offset,
              const struct buffer *to, uint64_t to_offset, uint64_t bytes) {
    struct command *command = bytes ? next_command(run) : NULL;
    if (!command) return;
    *command = (struct command){.kind = COMMAND_COPY,
                                .stage = stage,
                                .buffers = {from->handle, to->handle},
                                .offsets = {from_offset, to_offset},
                                .bytes = bytes};
}

void run_clear(struct run *run, wmsm_stage stage, const struct buffer *buffer, uint64_t offset,
               uint64_t bytes) {
    struct command *command = bytes ? next_command(run) : NULL;
    if (!command) return;
    *command = (struct command){.kind = COMMAND_CLEAR,
                                .stage = stage,
                                .buffers = {buffer->handle},
                                .offsets = {offset},
                                .bytes = bytes};
}

void run_copy_items(struct run *run, wmsm_stage stage, const struct gpu_vector *from,
                    uint64_t first, uint64_t count, const struct buffer *to, uint64_t to_offset) {
    for (uint64_t done = 0; done < count;) {
        const struct vector_range range = vector_range_at(from, first + done, count - done);
        run_copy(run, stage, range.segment, range.first * from->item_bytes, to,
                 to_offset + done * from->item_bytes, range.count * from->item_bytes);
        done += range.count;
    }
}

wmsm_status run_map_upload(struct run *run, size_t bytes, void **memory, wmsm_error *error) {
    struct device *device = run->gpu->device;
    run->uploading = true;
    return device->ops->map(device, run->buffers[RUN_UPLOADS + run->next_upload].handle,
                            (size_t)round_up(bytes, 4), memory, error);
}

const struct buffer *run_take_upload(struct run *run, size_t bytes) {
    struct device *device = run->gpu->device;
    const struct buffer *upload = &run->buffers[RUN_UPLOADS + run->next_upload];
    device->ops->unmap(device, upload->handle, (size_t)round_up(bytes, 4));
    run->uploading = false;
    run->next_upload = (run->next_upload + 1) % run->uploads;
    return upload;
}

wmsm_status run_finish(struct run *run, wmsm_stage stage, const struct buffer *results,
                       size_t bytes, wmsm_error *error) {
    const struct buffer *readback = &run->buffers[RUN_RESULTS];
    run_copy(run, stage, &run->buffers[RUN_TALLY], 0, readback, 0, TALLY_BYTES);
    if (results) run_copy(run, stage, results, 0, readback, results_offset(run->mark_room), bytes);
    run->result_bytes = bytes;
    return run_submit(run, error);
}

wmsm_status run_read(struct run *run, struct tally *tally, const void **results,
                     wmsm_error *error) {
    struct device *device = run->gpu->device;
    void *memory = NULL;
    run->reading = true;
    TRY(device->ops->map(device, run->buffers[RUN_RESULTS].handle,
                         results_offset(run->mark_room) + run->result_bytes, &memory, error));
    struct tally read;
    memcpy(&read, memory, sizeof read);
    if (read.workgroups != run->workgroups)
        return fail(error, WMSM_ERROR_DEVICE,
                    "the GPU did not finish its work: of %u workgroups it accounts for %u",
                    run->workgroups - run->seal, read.workgroups - run->seal);
    if (read.cut_loops)
        return fail(error, WMSM_ERROR_DEVICE,
                    "the GPU did not finish its work: its driver ends long loops early");
    uint32_t mark_sum = 0;
    for (uint32_t i = 0; i < run->mark_count; i++)
        mark_sum += ((const uint32_t *)memory)[TALLY_BYTES / MARK_BYTES + i];
    if (mark_sum != run->mark_sum)
        return fail(error, WMSM_ERROR_DEVICE,
                    "the GPU did not finish its work: it left out a copy");
    if (tally) *tally = read;
    if (results) *results = (const uint8_t *)memory + results_offset(run->mark_room);
    return WMSM_OK;
}

void run_done_reading(struct run *run) {
    run->gpu->device->ops->unmap(run->gpu->device, run->buffers[RUN_RESULTS].handle, 0);
    run->reading = false;
}
