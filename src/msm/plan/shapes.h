/* The shapes of a plan's stages, from which both its buffers and its steps follow. */
#ifndef WMSM_MSM_PLAN_SHAPES_H
#define WMSM_MSM_PLAN_SHAPES_H

#include "msm/plan/plan.h"

struct element_bytes {
    uint32_t affine, projective; /* a point, as limbs */
    uint32_t vectors;            /* a coordinate, padded */
    uint32_t exported;           /* a projective point in the host's form */
};

struct element_bytes element_bytes(const struct plan *plan);

/* The entries that a stream needs for the digits of `scalars` scalars in `windows` windows. */
uint64_t stream_room(const struct plan *plan, uint64_t scalars, uint32_t windows);

struct slicing {
    uint32_t threads, slices, shortest;
    uint32_t long_slices, stretch; /* as in parts/slices.wgsl; 0 and 1 if all are equal */
};

/* How a stream of at most `entries` is cut into slices. Fewer entries never get more slices. */
struct slicing slicing_of(const struct plan *plan, uint64_t entries);

/* Whether most scalars are small or zero. Such jobs have crowded buckets and little to add, and
 * their streams hold live entries only. */
bool is_sparse(const struct plan_input *input);

/* How many heads of one level of the merge make one of the next. */
uint32_t merge_fan_in(const struct plan *plan);

/* The reduction cuts a row into 2^segment_bits segments of 2^length_bits buckets, and leaves
 * `results` points of it: two, and one for each `span` bits of a segment's number. */
struct reduction {
    unsigned length_bits, segment_bits, span, results;
};

/* The same for every pass of a plan. */
struct reduction reduction_of(const struct plan *plan);

/* The sizes of the plan's largest pass and chunk. */
uint64_t plan_rows(const struct plan *plan);
uint64_t plan_keys(const struct plan *plan);
uint64_t plan_entries(const struct plan *plan);

#endif
