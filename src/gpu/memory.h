/* Every buffer of a GPU, and the budget that they never exceed.
 *
 * A task borrows its buffers and returns them. Returned buffers stay idle under their names while
 * the budget allows, so a job that repeats allocates nothing. */
#ifndef WMSM_GPU_MEMORY_H
#define WMSM_GPU_MEMORY_H

#include "device/device.h"

enum { MAX_IDLE_BUFFERS = 96 };

struct buffer_need {
    const char *name; /* static text; one name has one use */
    enum buffer_use use;
    uint64_t bytes; /* 0 for no buffer */
};

struct buffer {
    struct device_buffer *handle; /* NULL for no buffer */
    const char *name;
    enum buffer_use use;
    bool secret;     /* it is idle, and still holds what must be wiped */
    uint64_t bytes;  /* at least what was needed */
    uint64_t serial; /* its number in the order of creation; 0 once the device has confirmed it */
};

struct memory {
    struct device *device;
    uint64_t budget, used_bytes, idle_bytes, peak_bytes;
    struct buffer idle[MAX_IDLE_BUFFERS];
    size_t idle_count;
    /* A browser says late that memory ran out, and not for which buffer. Every unconfirmed buffer
     * with a serial up to `refused` is then taken to be unusable. */
    uint64_t created, refused;
    wmsm_error refusal;
    bool holds_secrets; /* set by a task: what is given back must be wiped, until memory_wipe */
};

/* What the budget leaves to borrow. */
static inline uint64_t memory_available(const struct memory *memory) {
    return memory->budget - memory->used_bytes;
}

/* Releases the idle buffers. */
void memory_trim(struct memory *memory);

/* Has the GPU clear all that was returned since `holds_secrets` was set, and does not wait for
 * that. Upload buffers are the host's to clear: see upload_wipe. */
void memory_wipe(struct memory *memory);

/* The device's `state`, except that a late WMSM_ERROR_MEMORY is kept for buffers_confirm. */
wmsm_status memory_poll_device(struct memory *memory, wmsm_error *error);

/* Fills all `count` buffers or none. Their contents are undefined. WMSM_ERROR_LIMIT if they exceed
 * the budget; after WMSM_ERROR_MEMORY nothing is idle, so a second try may succeed. */
wmsm_status buffers_borrow(struct memory *memory, const struct buffer_need *needs, size_t count,
                           struct buffer *buffers, wmsm_error *error);

/* To be called before borrowed buffers are used: WMSM_PENDING until the device has said whether
 * they exist, and WMSM_ERROR_MEMORY if they may not. */
wmsm_status buffers_confirm(struct memory *memory, struct buffer *buffers, size_t count,
                            wmsm_error *error);

/* Both leave `buffers` empty. Submitted work may still use them. Returned ones must be unmapped. */
void buffers_return(struct memory *memory, struct buffer *buffers, size_t count);
void buffers_release(struct memory *memory, struct buffer *buffers, size_t count);

#endif
