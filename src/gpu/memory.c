#include "gpu/memory.h"

#include <inttypes.h>
#include <string.h>

#include "base/error.h"
#include "base/integer.h"

/* Takes an idle buffer into use. The others keep their order, which is that of their return. */
static struct buffer take_idle(struct memory *memory, size_t index) {
    const struct buffer buffer = memory->idle[index];
    memmove(&memory->idle[index], &memory->idle[index + 1],
            (--memory->idle_count - index) * sizeof buffer);
    memory->idle_bytes -= buffer.bytes;
    memory->used_bytes += buffer.bytes;
    return buffer;
}

static void release_idle(struct memory *memory, size_t index) {
    struct buffer buffer = take_idle(memory, index);
    buffers_release(memory, &buffer, 1);
}

void memory_trim(struct memory *memory) {
    while (memory->idle_count) release_idle(memory, memory->idle_count - 1);
}

static struct command clearing_of(const struct buffer *buffer) {
    return (struct command){.kind = COMMAND_CLEAR,
                            .stage = WMSM_STAGE_UPLOAD,
                            .buffers = {buffer->handle},
                            .bytes = buffer->bytes / 4 * 4};
}

/* A device that refuses this is lost, and its memory with it. */
static void submit_clearings(struct memory *memory, const struct command *commands, size_t count) {
    if (count) (void)memory->device->ops->submit(memory->device, commands, count, NULL);
}

void memory_wipe(struct memory *memory) {
    struct command commands[MAX_IDLE_BUFFERS];
    size_t count = 0;
    for (struct buffer *idle = memory->idle; idle < memory->idle + memory->idle_count; idle++) {
        if (idle->secret) commands[count++] = clearing_of(idle);
        idle->secret = false;
    }
    submit_clearings(memory, commands, count);
    memory->holds_secrets = false;
}

wmsm_status memory_poll_device(struct memory *memory, wmsm_error *error) {
    wmsm_error answer;
    wmsm_status status;
    while ((status = memory->device->ops->state(memory->device, &answer)) == WMSM_ERROR_MEMORY) {
        memory->refused = memory->created;
        memory->refusal = answer;
        memory_trim(memory);
    }
    if (status > WMSM_PENDING && error) *error = answer;
    return status;
}

/* The smallest idle buffer that meets the need with at most `slack` bytes over, if there is one.
 * Otherwise one of that name is released, since the new buffer will serve in its place. */
static struct buffer reuse(struct memory *memory, const struct buffer_need *need, uint64_t slack) {
    size_t best = SIZE_MAX, unfit = SIZE_MAX;
    for (size_t i = 0; i < memory->idle_count; i++) {
        const struct buffer *idle = &memory->idle[i];
        if (strcmp(idle->name, need->name) != 0) continue;
        if (idle->bytes < need->bytes || idle->bytes - need->bytes > slack)
            unfit = i;
        else if (best == SIZE_MAX || idle->bytes < memory->idle[best].bytes)
            best = i;
    }
    if (best != SIZE_MAX) return take_idle(memory, best);
    if (unfit != SIZE_MAX) release_idle(memory, unfit);
    return (struct buffer){0};
}

static wmsm_status create(struct memory *memory, const struct buffer_need *need,
                          struct buffer *buffer, wmsm_error *error) {
    while (memory->idle_bytes + need->bytes > memory_available(memory)) release_idle(memory, 0);
    struct device_buffer *handle = NULL;
    TRY(memory->device->ops->buffer_create(memory->device, need->name, need->use, need->bytes,
                                           &handle, error));
    *buffer = (struct buffer){.handle = handle,
                              .name = need->name,
                              .use = need->use,
                              .bytes = need->bytes,
                              .serial = ++memory->created};
    memory->used_bytes += need->bytes;
    memory->peak_bytes = MAX(memory->peak_bytes, memory->used_bytes + memory->idle_bytes);
    return WMSM_OK;
}

wmsm_status buffers_borrow(struct memory *memory, const struct buffer_need *needs, size_t count,
                           struct buffer *buffers, wmsm_error *error) {
    uint64_t needed = 0;
    for (size_t i = 0; i < count; i++) {
        needed += needs[i].bytes;
        buffers[i] = (struct buffer){0};
    }
    if (needed > memory_available(memory))
        return fail(error, WMSM_ERROR_LIMIT,
                    "%" PRIu64 " bytes of buffers exceed the %" PRIu64
                    " that the memory budget leaves",
                    needed, memory_available(memory));

    uint64_t slack = memory_available(memory) - needed;
    for (size_t i = 0; i < count; i++) {
        if (needs[i].bytes) buffers[i] = reuse(memory, &needs[i], slack);
        if (buffers[i].handle) slack -= buffers[i].bytes - needs[i].bytes;
    }
    for (size_t i = 0; i < count; i++) {
        if (buffers[i].handle || !needs[i].bytes) continue;
        const wmsm_status status = create(memory, &needs[i], &buffers[i], error);
        if (status == WMSM_OK) continue;
        buffers_release(memory, buffers, count);
        memory_trim(memory);
        return status;
    }
    return WMSM_OK;
}

wmsm_status buffers_confirm(struct memory *memory, struct buffer *buffers, size_t count,
                            wmsm_error *error) {
    TRY(memory_poll_device(memory, error));
    for (size_t i = 0; i < count; i++) {
        if (buffers[i].serial && buffers[i].serial <= memory->refused) {
            if (error) *error = memory->refusal;
            return WMSM_ERROR_MEMORY;
        }
        buffers[i].serial = 0;
    }
    return WMSM_OK;
}

void buffers_return(struct memory *memory, struct buffer *buffers, size_t count) {
    for (struct buffer *buffer = buffers; buffer < buffers + count; buffer++) {
        if (buffer->serial) buffers_release(memory, buffer, 1); /* it may yet turn out unusable */
        if (!buffer->handle) continue;
        if (memory->idle_count == MAX_IDLE_BUFFERS) release_idle(memory, 0);
        buffer->secret = memory->holds_secrets &&
                         (buffer->use == BUFFER_STORAGE || buffer->use == BUFFER_READBACK);
        memory->idle[memory->idle_count++] = *buffer;
        memory->idle_bytes += buffer->bytes;
        memory->used_bytes -= buffer->bytes;
        *buffer = (struct buffer){0};
    }
}

void buffers_release(struct memory *memory, struct buffer *buffers, size_t count) {
    for (struct buffer *buffer = buffers; buffer < buffers + count; buffer++) {
        if (memory->holds_secrets && buffer->handle && buffer->use == BUFFER_STORAGE &&
            !buffer->serial) {
            const struct command clearing = clearing_of(buffer);
            submit_clearings(memory, &clearing, 1);
        }
        if (buffer->handle) memory->device->ops->buffer_release(memory->device, buffer->handle);
        memory->used_bytes -= buffer->bytes;
        *buffer = (struct buffer){0};
    }
}
