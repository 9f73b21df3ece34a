#include "gpu/memory.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/integer.h"

static enum buffer_use use_of(enum buffer buffer) {
    if (buffer >= BUFFER_UPLOAD_0 && buffer <= BUFFER_UPLOAD_2) return BUFFER_UPLOAD;
    if (buffer == BUFFER_RESULTS) return BUFFER_READBACK;
    return buffer == BUFFER_PARAMS ? BUFFER_UNIFORM : BUFFER_STORAGE;
}

uint64_t workspace_budget(const struct gpu *gpu) { return gpu->budget - gpu->resident_bytes; }

static void note_peak(struct gpu *gpu) {
    gpu->peak_bytes = MAX(gpu->peak_bytes, gpu->resident_bytes + gpu->workspace_bytes);
}

static wmsm_status check_budget(const struct gpu *gpu, uint64_t bytes, wmsm_error *error) {
    if (bytes <= workspace_budget(gpu)) return WMSM_OK;
    return fail(error, WMSM_ERROR_LIMIT,
                "%" PRIu64 " bytes of buffers exceed the %" PRIu64 " that the memory budget leaves",
                bytes, workspace_budget(gpu));
}

void workspace_drop(struct gpu *gpu, enum buffer buffer) {
    if (!gpu->workspace[buffer].buffer) return;
    gpu->device->ops->buffer_release(gpu->device, gpu->workspace[buffer].buffer);
    gpu->workspace_bytes -= gpu->workspace[buffer].bytes;
    gpu->workspace[buffer].buffer = NULL;
    gpu->workspace[buffer].bytes = 0;
}

void workspace_release(struct gpu *gpu) {
    for (enum buffer buffer = 0; buffer < BUFFERS; buffer++) workspace_drop(gpu, buffer);
}

wmsm_status workspace_reserve(struct gpu *gpu, const uint64_t bytes[BUFFERS], wmsm_error *error) {
    uint64_t needed = 0;
    uint64_t if_kept = 0;
    for (enum buffer buffer = 0; buffer < BUFFERS; buffer++) {
        needed += bytes[buffer];
        if_kept += MAX(bytes[buffer], gpu->workspace[buffer].bytes);
    }
    TRY(check_budget(gpu, needed, error));
    for (enum buffer buffer = 0; buffer < BUFFERS; buffer++) {
        const uint64_t held = gpu->workspace[buffer].bytes;
        if (held < bytes[buffer] || (held > bytes[buffer] && if_kept > workspace_budget(gpu)))
            workspace_drop(gpu, buffer);
    }

    for (enum buffer buffer = 0; buffer < BUFFERS; buffer++) {
        if (gpu->workspace[buffer].buffer || !bytes[buffer]) continue;
        struct device_buffer *created = NULL;
        const wmsm_status status = gpu->device->ops->buffer_create(
            gpu->device, buffer_name(buffer), use_of(buffer), bytes[buffer], &created, error);
        if (status != WMSM_OK) {
            workspace_release(gpu); /* so that a smaller job finds room */
            return status;
        }
        gpu->workspace[buffer].buffer = created;
        gpu->workspace[buffer].bytes = bytes[buffer];
        gpu->workspace_bytes += bytes[buffer];
        note_peak(gpu);
    }
    return WMSM_OK;
}

wmsm_status workspace_settle(struct gpu *gpu, wmsm_error *error) {
    const wmsm_status status = gpu->device->ops->state(gpu->device, error);
    if (status == WMSM_ERROR_MEMORY) workspace_release(gpu);
    return status;
}

wmsm_status bases_allocate(struct gpu *gpu, uint64_t count, uint64_t point_bytes,
                           uint64_t segment_points, struct gpu_bases **bases, wmsm_error *error) {
    TRY(check_budget(gpu, gpu->workspace_bytes + count * point_bytes, error));
    const size_t segments = (size_t)divide_up(count, segment_points);
    struct gpu_bases *made = calloc(1, sizeof *made + segments * sizeof(struct device_buffer *));
    if (!made) return fail_memory(error);
    made->gpu = gpu;
    for (; made->segment_count < segments; made->segment_count++) {
        const uint64_t first = made->segment_count * segment_points;
        const uint64_t bytes = MIN(segment_points, count - first) * point_bytes;
        const wmsm_status status =
            gpu->device->ops->buffer_create(gpu->device, buffer_name(BUFFER_BASES), BUFFER_STORAGE,
                                            bytes, &made->segments[made->segment_count], error);
        if (status != WMSM_OK) {
            gpu_bases_destroy(made);
            return status;
        }
        made->bytes += bytes;
        gpu->resident_bytes += bytes;
        note_peak(gpu);
    }
    *bases = made;
    return WMSM_OK;
}

void gpu_bases_destroy(struct gpu_bases *bases) {
    if (!bases) return;
    struct device *device = bases->gpu->device;
    for (size_t i = 0; i < bases->segment_count; i++)
        device->ops->buffer_release(device, bases->segments[i]);
    bases->gpu->resident_bytes -= bases->bytes;
    free(bases);
}
