/* The steps of the MSM pipeline. Each `.params` follows its kernel's Params, field by field. */
#include <string.h>

#include "base/integer.h"
#include "plan/bases.h"
#include "plan/plan.h"
#include "plan/shapes.h"

enum {
    LONG_TILE = 4096,
    SHORT_TILE = 1024,
    LEVEL_BITS = 10,
    LONE_LEVEL_BITS = 11,
};

struct stream {
    const struct plan *plan;
    const struct pass *pass;
    const struct chunk *chunk;
    uint32_t keys, entries;
    enum buffer buffer; /* where it lies by now */
    unsigned levels;
};

static uint32_t keys_of(const struct plan *plan, const struct pass *pass) {
    return pass->msm_count * pass->rows_per_msm << plan->windows.row_bits;
}

static void clear(enum buffer buffer, uint64_t bytes, wmsm_stage stage, struct steps *steps) {
    const uint32_t words = (uint32_t)divide_up(bytes, 16);
    const uint32_t threads = (uint32_t)divide_up(words, 4);
    steps_add(steps, &(struct launch){KERNEL_CLEAR, stage, threads, 0, {buffer}, {words, threads}});
}

static void cut_digits(const struct stream *stream, struct steps *steps) {
    enum { ORDER_WORDS = 8 };
    const struct plan_input *input = &stream->plan->input;
    const struct group *group = input->variant.group;
    const struct windows *windows = &stream->plan->windows;
    struct launch launch = {
        .kernel = KERNEL_DIGITS,
        .stage = WMSM_STAGE_SORT,
        .threads = stream->chunk->scalar_count,
        .buffers = {BUFFER_INPUT, BUFFER_PIECES, BUFFER_BASES, stream->buffer},
        .params = {[ORDER_WORDS] = scalars_are_reduced(group, input->in_subgroup),
                   stream->chunk->scalar_count,
                   stream->chunk->piece_count,
                   input->copies,
                   base_bytes(group) / 16,
                   group->element_bytes / 16 - 1,
                   windows->count,
                   windows->first_wide,
                   windows->narrow_bits,
                   1U << windows->narrow_bits,
                   1U << windows->row_bits,
                   windows->wide_rows << windows->row_bits,
                   stream->pass->first_window,
                   stream->pass->window_count},
    };
    memcpy(launch.params, group->constants()->r.words, ORDER_WORDS * sizeof(uint32_t));
    steps_add(steps, &launch);
}

/* One level: each parent, a run of 2^parent_bits keys, is split into bins of 2^shift. */
static void sort_level(struct stream *stream, unsigned level, unsigned parent_bits, unsigned shift,
                       struct steps *steps) {
    const struct plan *plan = stream->plan;
    /* Long tiles write long runs; short ones spread a small stream over the device. */
    const uint32_t tile = stream->entries >= 16 * plan->threads ? LONG_TILE : SHORT_TILE;
    const uint32_t workgroup = kernel_workgroup_size(KERNEL_COUNT, steps->limits);
    const uint64_t threads = divide_up(stream->entries, tile) * workgroup;

    /* The first level's parents are windows, which start on a row and not on their own size. */
    const uint32_t parent_bins = 1U << (parent_bits - shift);
    const uint32_t aligned_bins = level ? parent_bins : 1U << (plan->windows.row_bits - shift);
    const double per_parent =
        level ? stream->entries * plan->input.density / (stream->keys >> parent_bits)
              : (double)stream->chunk->scalar_count / stream->chunk->piece_count;
    const double span = parent_bins * (tile / MAX(per_parent, 1) + 2.5);

    const enum buffer sorted = BUFFER_ENTRIES_0 + BUFFER_ENTRIES_1 - stream->buffer;
    const uint32_t quads = (uint32_t)divide_up(stream->keys >> shift, 4);
    struct launch launch = {
        .kernel = KERNEL_COUNT,
        .stage = WMSM_STAGE_SORT,
        .threads = threads,
        .buffers = {stream->buffer, BUFFER_COUNTS, sorted},
        .params = {level, shift, stream->entries, tile, (uint32_t)MIN(span, HISTOGRAM_BINS),
                   ~(aligned_bins - 1), parent_bins - aligned_bins},
    };
    steps_add(steps, &launch);
    steps_add(steps, &(struct launch){KERNEL_SCAN,
                                      WMSM_STAGE_SORT,
                                      quads,
                                      0,
                                      {BUFFER_COUNTS, BUFFER_CURSORS},
                                      {level, quads}});
    launch.kernel = KERNEL_SCATTER;
    launch.buffers[1] = BUFFER_CURSORS;
    steps_add(steps, &launch);
    stream->buffer = sorted;
}

/* Most significant bits first, in as few levels as workgroup memory can count. */
static void sort(struct stream *stream, struct steps *steps) {
    const struct windows *windows = &stream->plan->windows;
    unsigned bits = windows->row_bits + windows->wide_rows - 1;
    stream->levels = (unsigned)divide_up(bits, LEVEL_BITS);
    if (bits <= LONE_LEVEL_BITS) stream->levels = 1;
    for (unsigned level = 0; level < stream->levels; level++) {
        const unsigned shift = bits - bits / (stream->levels - level);
        sort_level(stream, level, bits, shift, steps);
        bits = shift;
    }
}

static void accumulate(const struct stream *stream, struct steps *steps) {
    const wmsm_accumulator accumulator = stream->plan->input.variant.accumulator;
    const bool affine = accumulator != WMSM_ACCUMULATOR_XYZZ;
    const struct slicing slicing = slicing_of(stream->plan, stream->entries);
    steps_add(steps, &(struct launch){
                         .kernel = accumulator_kernel(accumulator),
                         .stage = WMSM_STAGE_ACCUMULATE,
                         .threads = slicing.threads,
                         .buffers = {stream->buffer, BUFFER_BASES, BUFFER_HEAD_KEYS, BUFFER_HEADS,
                                     affine ? BUFFER_RUN_SUMS : BUFFER_BUCKETS, BUFFER_WALKERS},
                         .params = {stream->levels - 1, slicing.slices, slicing.shortest,
                                    slicing.threads, slicing.slots},
                     });
    if (affine)
        steps_add(steps, &(struct launch){KERNEL_FOLD,
                                          WMSM_STAGE_MERGE,
                                          stream->keys,
                                          0,
                                          {BUFFER_RUN_SUMS, BUFFER_BUCKETS},
                                          {stream->keys}});

    for (uint32_t level = 0, first = 0, count = slicing.slices; count > 1; level++) {
        const uint32_t fan_in = merge_fan_in(level);
        const uint32_t threads = (uint32_t)divide_up(count, fan_in);
        steps_add(steps, &(struct launch){KERNEL_MERGE,
                                          WMSM_STAGE_MERGE,
                                          threads,
                                          0,
                                          {BUFFER_HEAD_KEYS, BUFFER_HEADS, BUFFER_BUCKETS},
                                          {first, count, fan_in}});
        first += count;
        count = threads;
    }
}

void plan_chunk_steps(const struct plan *plan, const struct pass *pass, const struct chunk *chunk,
                      struct steps *steps) {
    struct stream stream = {
        .plan = plan,
        .pass = pass,
        .chunk = chunk,
        .keys = keys_of(plan, pass),
        .entries = chunk->scalar_count * plan->input.copies * pass->window_count,
        .buffer = BUFFER_ENTRIES_0,
    };
    if (chunk->first) {
        const struct element_bytes point = element_bytes(plan);
        const uint64_t keys = stream.keys;
        clear(BUFFER_BUCKETS, keys * point.projective, WMSM_STAGE_SORT, steps);
        clear(BUFFER_COUNTS, keys * sizeof(uint32_t), WMSM_STAGE_SORT, steps);
        if (plan->bytes[BUFFER_RUN_SUMS])
            clear(BUFFER_RUN_SUMS, keys * point.affine, WMSM_STAGE_SORT, steps);
    }
    cut_digits(&stream, steps);
    sort(&stream, steps);
    accumulate(&stream, steps);
}

void plan_reduce_steps(const struct plan *plan, const struct pass *pass, uint32_t seal,
                       struct steps *steps) {
    const struct reduction reduction = reduction_of(plan);
    const uint32_t rows = pass->msm_count * pass->rows_per_msm;
    const uint32_t total = rows << reduction.segment_bits;
    steps_add(steps, &(struct launch){KERNEL_SEGMENT_SUMS,
                                      WMSM_STAGE_REDUCE,
                                      total,
                                      0,
                                      {BUFFER_BUCKETS, BUFFER_SUMS},
                                      {rows, 1U << reduction.segment_bits, reduction.segment_bits,
                                       1U << reduction.length_bits}});
    for (unsigned level = 0; level < reduction.segment_bits; level++) {
        const uint32_t half = total >> (level + 1);
        steps_add(
            steps,
            &(struct launch){
                KERNEL_COMBINE, WMSM_STAGE_REDUCE, half, level + 2, {BUFFER_SUMS}, {total, half}});
    }
    steps_add(steps, &(struct launch){KERNEL_EXPORT,
                                      WMSM_STAGE_REDUCE,
                                      (uint64_t)4 * rows,
                                      reduction.results,
                                      {BUFFER_SUMS, BUFFER_EXPORTED},
                                      {rows, total, reduction.results, seal}});
}
