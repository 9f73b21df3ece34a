/* The steps of the MSM pipeline. */
#include "base/integer.h"
#include "msm/plan/plan.h"
#include "msm/plan/shapes.h"
#include "msm/plan/sort.h"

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

/* Without anchors, any buffer that the kernel does not bind already will do. */
static enum buffer_role anchors_of(const struct plan *plan) {
    return plan->bytes[BUFFER_ANCHORS] ? BUFFER_ANCHORS : BUFFER_EXPORTED;
}

static void merge(const struct stream *stream, uint32_t slices, struct steps *steps) {
    for (uint32_t first = 0, count = slices; count > 1;) {
        steps_add(steps,
                  &(struct launch){
                      .kernel = KERNEL_MERGE,
                      .stage = WMSM_STAGE_MERGE,
                      .threads = (uint64_t)TEAM_THREADS * count,
                      .buffers = {BUFFER_HEAD_KEYS, BUFFER_BUCKETS, anchors_of(stream->plan)},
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
    steps_add(steps,
              &(struct launch){
                  .kernel = kernel,
                  .stage = WMSM_STAGE_ACCUMULATE,
                  .threads = slicing.threads,
                  .buffers = {entries_after(stream->levels), BUFFER_BASES, BUFFER_HEAD_KEYS,
                              BUFFER_BUCKETS, affine ? BUFFER_RUN_SUMS : source,
                              affine ? BUFFER_WALKERS : BUFFER_INPUT, anchors_of(stream->plan)},
                  .params.slices = {.stream = stream->levels,
                                    .slices = slicing.slices +
                                              slicing.long_slices * (slicing.stretch - 1),
                                    .shortest_slice = slicing.shortest,
                                    .long_slices = slicing.long_slices,
                                    .stretch = slicing.stretch,
                                    .threads =
                                        slicing.long_slices ? slicing.long_slices : slicing.threads,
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
                      const struct piece *pieces, enum buffer_role upload, struct steps *steps) {
    const struct stream stream = stream_of(plan, pass, chunk->scalar_count);
    if (chunk->first) {
        const struct element_bytes point = element_bytes(plan);
        const uint64_t keys = stream.keys;
        clear(BUFFER_BUCKETS, keys * point.projective, steps);
        if (!plan->sorts_by_bins) clear(BUFFER_COUNTS, keys * sizeof(uint32_t), steps);
        if (plan->bytes[BUFFER_RUN_SUMS]) clear(BUFFER_RUN_SUMS, keys * point.affine, steps);
    }
    if (chunk_is_fetched(plan, chunk)) {
        const struct stream previous = stream_of(plan, pass, chunk->previous_count);
        steps->segment = (uint32_t)chunk->previous_segment;
        accumulate(&previous, upload, chunk->scalar_count, steps);
    }
    steps->segment = (uint32_t)chunk->segment;
    sort_steps(&stream, chunk, pieces, steps);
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
                         .buffers = {BUFFER_BUCKETS, BUFFER_SUMS, anchors_of(plan)},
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
