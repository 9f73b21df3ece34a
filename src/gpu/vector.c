#include "gpu/vector.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/integer.h"
#include "gpu/limits.h"

uint64_t vector_segment_items(const wmsm_limits *limits, uint32_t item_bytes) {
    return (uint64_t)1 << bit_length(binding_limit(limits) / item_bytes >> 1);
}

wmsm_status vector_create(struct memory *memory, const char *name, uint64_t count,
                          uint32_t item_bytes, uint64_t segment_items, struct gpu_vector **vector,
                          wmsm_error *error) {
    const size_t segments = (size_t)divide_up(count, segment_items);
    struct gpu_vector *made = malloc(sizeof *made + segments * sizeof(struct buffer));
    struct buffer_need *needs = calloc(MAX(segments, 1), sizeof *needs);
    wmsm_status status = made && needs ? WMSM_OK : fail_memory(error);
    if (status == WMSM_OK) {
        *made = (struct gpu_vector){memory, count, segment_items, item_bytes, segments};
        for (size_t i = 0; i < segments; i++)
            needs[i] = (struct buffer_need){
                name, BUFFER_STORAGE, MIN(segment_items, count - i * segment_items) * item_bytes};
        status = buffers_borrow(memory, needs, segments, made->segments, error);
    }
    free(needs);
    if (status == WMSM_OK)
        *vector = made;
    else
        free(made);
    return status;
}

wmsm_status vector_confirm(struct gpu_vector *vector, wmsm_error *error) {
    return buffers_confirm(vector->memory, vector->segments, vector->segment_count, error);
}

void vector_return(struct gpu_vector **vector) {
    if (*vector) buffers_return((*vector)->memory, (*vector)->segments, (*vector)->segment_count);
    vector_release(vector);
}

void vector_release(struct gpu_vector **vector) {
    if (*vector) buffers_release((*vector)->memory, (*vector)->segments, (*vector)->segment_count);
    free(*vector);
    *vector = NULL;
}

struct vector_range vector_range_at(const struct gpu_vector *vector, uint64_t first,
                                    uint64_t count) {
    const uint64_t within = first % vector->segment_items;
    return (struct vector_range){&vector->segments[first / vector->segment_items], within,
                                 MIN(count, vector->segment_items - within)};
}
