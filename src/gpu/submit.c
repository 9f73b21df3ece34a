#include "gpu/submit.h"

#include <string.h>

#include "base/error.h"
#include "base/integer.h"
#include "gpu/memory.h"

_Static_assert(STEP_PARAMS_WORDS * sizeof(uint32_t) == DEVICE_PARAMS_BYTES, "one slot a step");

struct commands {
    struct command list[MAX_STEPS + 2];
    size_t count;
};

static struct device_buffer *buffer_of(const struct gpu *gpu, enum buffer buffer) {
    return gpu->workspace[buffer].buffer;
}

static void add_copy(struct commands *commands, wmsm_stage stage, struct device_buffer *from,
                     struct device_buffer *to, uint64_t to_offset, uint64_t bytes) {
    if (!bytes) return;
    commands->list[commands->count++] = (struct command){.kind = COMMAND_COPY,
                                                         .stage = stage,
                                                         .buffers = {from, to},
                                                         .offsets = {0, to_offset},
                                                         .bytes = bytes};
}

static wmsm_status add_steps(struct gpu *gpu, struct commands *commands,
                             const struct submission *submission, wmsm_error *error) {
    const struct steps *steps = submission->steps;
    TRY(steps->status);
    if (!steps->count) return WMSM_OK;
    for (unsigned i = 0; i < steps->count; i++) {
        const struct step *step = &steps->steps[i];
        struct command *command = &commands->list[commands->count++];
        *command = (struct command){.kind = COMMAND_DISPATCH,
                                    .stage = step->stage,
                                    .kernel = submission->kernels[step->kernel],
                                    .params = buffer_of(gpu, BUFFER_PARAMS),
                                    .params_offset = i * DEVICE_PARAMS_BYTES,
                                    .grid = step->grid,
                                    .buffers = {buffer_of(gpu, BUFFER_TALLY)}};
        for (size_t b = 0; kernel_infos[step->kernel].access[b]; b++) {
            const bool resident = step->buffers[b] == BUFFER_BASES && submission->bases;
            command->buffers[b + 1] = resident ? submission->bases->segments[step->segment]
                                               : buffer_of(gpu, step->buffers[b]);
        }
        gpu->workgroups += step->grid.x * step->grid.y * step->grid.z;
    }
    return gpu->device->ops->write(gpu->device, buffer_of(gpu, BUFFER_PARAMS), 0, steps->params,
                                   steps->count * sizeof *steps->params, error);
}

wmsm_status tally_open(struct gpu *gpu, unsigned uploads, wmsm_error *error) {
    /* With its top bit set, a seal turns zeros into words that no coordinate has. */
    gpu->seal = (gpu->seal + 0x9E3779B9U) | 0x80000000U;
    gpu->workgroups = gpu->seal;
    gpu->uploads = uploads;
    gpu->next_upload = 0;
    const struct tally tally = {
        .workgroups = gpu->seal, .first_bad = UINT32_MAX, .lengths = {UINT32_MAX}};
    return gpu->device->ops->write(gpu->device, buffer_of(gpu, BUFFER_TALLY), 0, &tally,
                                   sizeof tally, error);
}

wmsm_status tally_count_digits(struct gpu *gpu, wmsm_error *error) {
    const uint32_t none = 0;
    return gpu->device->ops->write(gpu->device, buffer_of(gpu, BUFFER_TALLY),
                                   offsetof(struct tally, lengths), &none, sizeof none, error);
}

wmsm_status upload_map(struct gpu *gpu, size_t bytes, void **memory, wmsm_error *error) {
    const enum buffer upload = BUFFER_UPLOAD_0 + gpu->next_upload;
    return gpu->device->ops->map(gpu->device, buffer_of(gpu, upload), (size_t)round_up(bytes, 4),
                                 memory, error);
}

void upload_abandon(struct gpu *gpu) {
    gpu->device->ops->unmap(gpu->device, buffer_of(gpu, BUFFER_UPLOAD_0 + gpu->next_upload), 0);
}

wmsm_status submit_upload(struct gpu *gpu, size_t bytes, bool fetched,
                          const struct submission *submission, wmsm_error *error) {
    struct device_buffer *upload = buffer_of(gpu, BUFFER_UPLOAD_0 + gpu->next_upload);
    const size_t whole_words = (size_t)round_up(bytes, 4);
    gpu->device->ops->unmap(gpu->device, upload, whole_words);
    gpu->next_upload = (gpu->next_upload + 1) % gpu->uploads;

    struct commands commands;
    commands.count = 0;
    if (!fetched)
        add_copy(&commands, WMSM_STAGE_UPLOAD, upload, buffer_of(gpu, BUFFER_INPUT), 0,
                 whole_words);
    TRY(add_steps(gpu, &commands, submission, error));
    return gpu->device->ops->submit(gpu->device, commands.list, commands.count, error);
}

wmsm_status submit_last(struct gpu *gpu, size_t exported_bytes, const struct submission *submission,
                        wmsm_error *error) {
    struct device_buffer *results = buffer_of(gpu, BUFFER_RESULTS);
    struct commands commands;
    commands.count = 0;
    TRY(add_steps(gpu, &commands, submission, error));
    add_copy(&commands, WMSM_STAGE_REDUCE, buffer_of(gpu, BUFFER_TALLY), results, 0,
             sizeof(struct tally));
    add_copy(&commands, WMSM_STAGE_REDUCE, buffer_of(gpu, BUFFER_EXPORTED), results,
             sizeof(struct tally), exported_bytes);
    return gpu->device->ops->submit(gpu->device, commands.list, commands.count, error);
}

wmsm_status tally_read(struct gpu *gpu, size_t exported_bytes, struct tally *tally,
                       const uint32_t **exported, wmsm_error *error) {
    void *memory = NULL;
    gpu->reading = true;
    TRY(gpu->device->ops->map(gpu->device, buffer_of(gpu, BUFFER_RESULTS),
                              sizeof *tally + exported_bytes, &memory, error));
    memcpy(tally, memory, sizeof *tally);
    *exported = (const uint32_t *)memory + sizeof *tally / sizeof(uint32_t);

    if (tally->workgroups != gpu->workgroups)
        return fail(error, WMSM_ERROR_DEVICE,
                    "the GPU did not finish its work: of %u workgroups it accounts for %u",
                    gpu->workgroups - gpu->seal, tally->workgroups - gpu->seal);
    if (tally->cut_loops)
        return fail(error, WMSM_ERROR_DEVICE,
                    "the GPU did not finish its work: its driver ends long loops early");
    if (tally->added != tally->sorted)
        return fail(error, WMSM_ERROR_DEVICE,
                    "the GPU did not finish its work: it added %u of %u digits", tally->added,
                    tally->sorted);
    return WMSM_OK;
}

void tally_close(struct gpu *gpu) {
    gpu->device->ops->unmap(gpu->device, buffer_of(gpu, BUFFER_RESULTS), 0);
    gpu->reading = false;
}

void tally_abandon(struct gpu *gpu) {
    if (gpu->reading) workspace_drop(gpu, BUFFER_RESULTS);
    gpu->reading = false;
}
