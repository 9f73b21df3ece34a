/* The steps of the MSM pipeline. */
#include <string.h>

#include "base/integer.h"
#include "msm/plan/bases.h"
#include "msm/plan/plan.h"
#include "msm/plan/shapes.h"

enum { LEVEL_BITS = 10 }; /* more bins in a level would make its writes too short */

/* The entries of one chunk. */
struct stream {
    const struct plan *plan;
    const struct pass *pass;
    uint32_t keys, entries;
    /* the low bits of the keys that must be sorted, and in how many levels */
    unsigned bits, levels;
};

static uint32_t keys_of(const struct plan *plan, const struct pass *pass) {
    return pass->msm_count * pass->rows_per_msm << plan->windows.row_bits;
}

static void clear(enum buffer_role buffer, uint64_t bytes, struct steps *steps) {
    const uint32_t words = (uint32_t)divide_up(bytes, 16);
    const uint32_t threads = (uint32_t)divide_up(words, 4);
    steps_add(steps, &(struct launch){
                         .kernel = KERNEL_CLEAR,
                         .stage = WMSM_STAGE_SORT,
                         .threads = threads,
                         .buffers = {buffer},
                         .params.clear = {.words = words, .threads = threads},
                     });
}

static uint32_t tile_slots(const struct plan *plan) {
    return TILE_BINS * kernel_workgroup_size(KERNEL_COUNT, &plan->input.limits);
}

static struct stream stream_of(const struct plan *plan, const struct pass *pass, uint32_t scalars) {
    /* A tile may straddle two of the last level's bins, and must be able to count the parts of
     * both. */
    const uint32_t cap = plan->input.caps.level_bits;
    const unsigned level_bits = MIN(log2_up(tile_slots(plan)) - 1, cap ? cap : LEVEL_BITS);
    const unsigned bits = is_sparse(&plan->input)
                              ? log2_up(keys_of(plan, pass))
                              : plan->windows.row_bits + plan->windows.long_rows - 1;
    return (struct stream){plan,
                           pass,
                           keys_of(plan, pass),
                           (uint32_t)stream_room(plan, scalars, pass->window_count),
                           bits,
                           (unsigned)divide_up(bits, level_bits)};
}

/* Each level of the sort moves the stream to the other buffer. */
static enum buffer_role entries_after(unsigned levels) { return BUFFER_ENTRIES_0 + levels % 2; }

static void cut_digits(const struct stream *stream, const struct chunk *chunk,
                       struct steps *steps) {
    const struct plan_input *input = &stream->plan->input;
    const struct group *group = input->variant.group;
    const struct windows *windows = &stream->plan->windows;
    struct launch launch = {
        .kernel = KERNEL_DIGITS,
        .stage = WMSM_STAGE_SORT,
        .threads = chunk->scalar_count,
        .buffers = {BUFFER_INPUT, BUFFER_PIECES, BUFFER_BASES, entries_after(0)},
        .params.digits = {.reduces = scalars_are_reduced(group, input->in_subgroup),
                          .scalar_count = chunk->scalar_count,
                          .piece_count = chunk->piece_count,
                          .copies = input->copies,
                          .copy_step = input->copies / stream->plan->copies,
                          .digits_each = stream->plan->copies * stream->pass->window_count,
                          .base_quads = base_bytes(group) / 16,
                          .marker_quad = group->element_bytes / 16 - 1,
                          .windows = windows->count,
                          .first_long = windows->first_long,
                          .short_bits = windows->short_bits,
                          .short_radix = 1U << windows->short_bits,
                          .short_keys = 1U << windows->row_bits,
                          .long_keys = windows->long_rows << windows->row_bits,
                          .first_window = stream->pass->first_window,
                          .window_count = stream->pass->window_count,
                          .sparse = is_sparse(input),
                          .room = stream->entries},
    };
    memcpy(launch.params.digits.order, group->constants()->r.words,
           sizeof launch.params.digits.order);
    steps_add(steps, &launch);
}

/* Splits each parent, a run of 2^parent_bits keys, into bins of 2^shift. */
static void sort_level(const struct stream *stream, unsigned level, unsigned parent_bits,
                       unsigned shift, struct steps *steps) {
    /* The first level's parents may be windows, which start on a row and not on their own size. */
    const uint32_t parent_bins = 1U << (parent_bits - shift);
    const uint32_t aligned_bins = level || is_sparse(&stream->plan->input)
                                      ? parent_bins
                                      : 1U << (stream->plan->windows.row_bits - shift);
    const uint32_t quads = (uint32_t)divide_up(stream->keys, (uint64_t)4 << shift);
    const uint32_t slot_keys = tile_slots(stream->plan) << shift;
    struct launch launch = {
        .kernel = KERNEL_COUNT,
        .stage = WMSM_STAGE_SORT,
        .threads = divide_up(stream->entries, TILE_ENTRIES),
        .buffers = {entries_after(level), BUFFER_COUNTS, entries_after(level + 1)},
        .params.tile = {.level = level,
                        .shift = shift,
                        .slot_keys = slot_keys,
                        .slot_scale = (uint32_t)(((uint64_t)1 << 32) / slot_keys),
                        .room = stream->entries,
                        .anchor_mask = ~(aligned_bins - 1),
                        .anchor_back = parent_bins - aligned_bins},
    };
    steps_add(steps, &launch);
    steps_add(steps, &(struct launch){
                         .kernel = KERNEL_SCAN,
                         .stage = WMSM_STAGE_SORT,
                         .threads = quads,
                         .buffers = {BUFFER_COUNTS, BUFFER_CURSORS},
                         .params.scan = {.level = level, .quads = quads},
                     });
    launch.kernel = KERNEL_SCATTER;
    launch.buffers[1] = BUFFER_CURSORS;
    steps_add(steps, &launch);
}

/* A radix sort, from the most significant bits down. */
static void sort(const struct stream *stream, struct steps *steps) {
    for (unsigned level = 0, bits = stream->bits; level < stream->levels; level++) {
        const unsigned shift = bits - (unsigned)divide_up(bits, stream->levels - level);
        sort_level(stream, level, bits, shift, steps);
        bits = shift;
    }
}

static void merge(const struct stream *stream, uint32_t slices, struct steps *steps) {
    for (uint32_t first = 0, count = slices; count > 1;) {
        steps_add(steps,
                  &(struct launch){
                      .kernel = KERNEL_MERGE,
                      .stage = WMSM_STAGE_MERGE,
                      .threads = (uint64_t)TEAM_THREADS * count,
                      .buffers = {BUFFER_HEAD_KEYS, BUFFER_BUCKETS},
                      .params.merge = {.first_head = stream->keys, .first = first, .count = count},
                  });
        first += count;
        count = (uint32_t)divide_up(count, merge_fan_in(stream->plan));
    }
}

/* Adds the sorted stream to the buckets. The same dispatch copies `fetched` scalars from `upload`
 * to the input buffer. */
static void accumulate(const struct stream *stream, enum buffer_role upload, uint32_t fetched,
                       struct steps *steps) {
    const enum kernel_id kernel = accumulator_kernel(stream->plan->input.variant.accumulator);
    const bool affine = kernel != KERNEL_XYZZ;
    const struct slicing slicing = slicing_of(stream->plan, stream->entries);
    /* With nothing to fetch, any buffer will do for that binding. */
    const enum buffer_role source = fetched ? upload : BUFFER_PIECES;
    steps_add(steps, &(struct launch){
                         .kernel = kernel,
                         .stage = WMSM_STAGE_ACCUMULATE,
                         .threads = slicing.threads,
                         .buffers = {entries_after(stream->levels), BUFFER_BASES, BUFFER_HEAD_KEYS,
                                     BUFFER_BUCKETS, affine ? BUFFER_RUN_SUMS : source,
                                     affine ? BUFFER_WALKERS : BUFFER_INPUT},
                         .params.slices = {.stream = stream->levels,
                                           .slices = slicing.slices +
                                                     slicing.long_slices * (slicing.stretch - 1),
                                           .shortest_slice = slicing.shortest,
                                           .long_slices = slicing.long_slices,
                                           .stretch = slicing.stretch,
                                           .threads = slicing.long_slices ? slicing.long_slices
                                                                          : slicing.threads,
                                           .first_head = stream->keys,
                                           .fetch_words = fetched * (SCALAR_BYTES / 16),
                                           .room = stream->entries},
                     });
    if (affine)
        steps_add(steps, &(struct launch){
                             .kernel = KERNEL_FOLD,
                             .stage = WMSM_STAGE_MERGE,
                             .threads = stream->keys,
                             .buffers = {BUFFER_RUN_SUMS, BUFFER_BUCKETS},
                             .params.fold = {.keys = stream->keys},
                         });
    merge(stream, slicing.slices, steps);
}

/* In a plan that fetches, a chunk is accumulated in the next chunk's submission, so that it can
 * fetch that chunk's scalars. */
void plan_chunk_steps(const struct plan *plan, const struct pass *pass, const struct chunk *chunk,
                      enum buffer_role upload, struct steps *steps) {
    const struct stream stream = stream_of(plan, pass, chunk->scalar_count);
    if (chunk->first) {
        const struct element_bytes point = element_bytes(plan);
        const uint64_t keys = stream.keys;
        clear(BUFFER_BUCKETS, keys * point.projective, steps);
        clear(BUFFER_COUNTS, keys * sizeof(uint32_t), steps);
        if (plan->bytes[BUFFER_RUN_SUMS]) clear(BUFFER_RUN_SUMS, keys * point.affine, steps);
    }
    if (chunk_is_fetched(plan, chunk)) {
        const struct stream previous = stream_of(plan, pass, chunk->previous_count);
        steps->segment = (uint32_t)chunk->previous_segment;
        accumulate(&previous, upload, chunk->scalar_count, steps);
    }
    steps->segment = (uint32_t)chunk->segment;
    cut_digits(&stream, chunk, steps);
    sort(&stream, steps);
    if (!plan->fetches || chunk->last) accumulate(&stream, upload, 0, steps);
}

void plan_reduce_steps(const struct plan *plan, const struct pass *pass, uint32_t seal,
                       struct steps *steps) {
    const struct reduction reduction = reduction_of(plan);
    const uint32_t rows = pass->msm_count * pass->rows_per_msm;
    const uint32_t total = rows << reduction.segment_bits;
    steps_add(steps, &(struct launch){
                         .kernel = KERNEL_SEGMENT_SUMS,
                         .stage = WMSM_STAGE_REDUCE,
                         .threads = total,
                         .buffers = {BUFFER_BUCKETS, BUFFER_SUMS},
                         .params.segment_sums = {.rows = rows,
                                                 .segments = 1U << reduction.segment_bits,
                                                 .segment_bits = reduction.segment_bits,
                                                 .length = 1U << reduction.length_bits},
                     });
    for (unsigned level = 0; level < reduction.segment_bits; level++) {
        const uint32_t half = total >> (level + 1);
        steps_add(steps, &(struct launch){
                             .kernel = KERNEL_COMBINE,
                             .stage = WMSM_STAGE_REDUCE,
                             .threads = (uint64_t)TEAM_THREADS * half,
                             .rows = level + 2,
                             .buffers = {BUFFER_SUMS},
                             .params.combine = {.total = total, .half = half},
                         });
    }
    steps_add(steps, &(struct launch){
                         .kernel = KERNEL_EXPORT,
                         .stage = WMSM_STAGE_REDUCE,
                         .threads = (uint64_t)TEAM_THREADS * rows,
                         .rows = reduction.results,
                         .buffers = {BUFFER_SUMS, BUFFER_EXPORTED},
                         .params.export = {.rows = rows,
                                           .total = total,
                                           .results = reduction.results,
                                           .span = reduction.span,
                                           .seal = seal},
                     });
}
