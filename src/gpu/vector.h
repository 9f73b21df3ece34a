/* An array on a GPU, cut into segments that each fit a binding. One operation's output stays in a
 * vector to be the next one's input. */
#ifndef WMSM_GPU_VECTOR_H
#define WMSM_GPU_VECTOR_H

#include "gpu/memory.h"

struct gpu_vector {
    struct memory *memory;
    uint64_t count;
    uint64_t segment_items; /* in every segment but the last */
    uint32_t item_bytes;    /* a multiple of 4 */
    size_t segment_count;
    struct buffer segments[];
};

/* The largest power of two of such items that one binding holds. */
uint64_t vector_segment_items(const wmsm_limits *limits, uint32_t item_bytes);

/* Borrows its buffers, under `name`. Their contents are undefined. */
wmsm_status vector_create(struct memory *memory, const char *name, uint64_t count,
                          uint32_t item_bytes, uint64_t segment_items, struct gpu_vector **vector,
                          wmsm_error *error);
/* buffers_confirm for all its segments. */
wmsm_status vector_confirm(struct gpu_vector *vector, wmsm_error *error);

/* Both accept a NULL `*vector`, and leave one. A returned vector's buffers stay for the next. */
void vector_return(struct gpu_vector **vector);
void vector_release(struct gpu_vector **vector);

/* The items from `first` on, as far as `count` or the end of their segment. */
struct vector_range {
    const struct buffer *segment;
    uint64_t first, count; /* in the segment */
};

struct vector_range vector_range_at(const struct gpu_vector *vector, uint64_t first,
                                    uint64_t count);

#endif
