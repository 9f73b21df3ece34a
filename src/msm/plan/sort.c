#include "msm/plan/sort.h"

#include <string.h>

#include "base/integer.h"
#include "msm/plan/bases.h"
#include "msm/plan/bins.h"
#include "msm/plan/shapes.h"

enum { LEVEL_BITS = 10 }; /* more bins in a level would make its writes too short */

static uint32_t tile_slots(const struct plan *plan) {
    return HISTOGRAM_SLOTS * kernel_workgroup_size(KERNEL_COUNT, &plan->input.limits);
}

unsigned sort_levels(const struct plan *plan, unsigned bits) {
    if (plan->sorts_by_bins) return 1;
    /* A tile may straddle two of the last level's bins, and must be able to count the parts of
     * both. */
    const uint32_t cap = plan->input.caps.level_bits;
    return (unsigned)divide_up(bits, MIN(log2_up(tile_slots(plan)) - 1, cap ? cap : LEVEL_BITS));
}

struct stream stream_of(const struct plan *plan, const struct pass *pass, uint32_t scalars) {
    const uint32_t keys = pass->msm_count * pass->rows_per_msm << plan->windows.row_bits;
    const unsigned bits =
        is_sparse(&plan->input) ? log2_up(keys) : windows_key_bits(&plan->windows);
    return (struct stream){.plan = plan,
                           .pass = pass,
                           .keys = keys,
                           .entries = (uint32_t)stream_room(plan, scalars, pass->window_count),
                           .bits = bits,
                           .levels = sort_levels(plan, bits)};
}

static struct cutting_params cutting_of(const struct stream *stream) {
    const struct plan_input *input = &stream->plan->input;
    const struct group *group = input->variant.group;
    const struct windows *windows = &stream->plan->windows;
    const bool reduces = scalars_are_reduced(group, input->in_subgroup);
    /* With a stride of 0 every test for the identity reads the first base, which stays cached. */
    const bool all_are_finite = input->points_are_finite && (reduces || input->copies == 1);
    struct cutting_params cutting = {
        .reduces = reduces,
        .copies = input->copies,
        .copy_step = input->copies / stream->plan->copies,
        .base_quads = all_are_finite ? 0 : base_bytes(group) / 16,
        .marker_quad = group->element_bytes / 16 - 1,
        .windows = windows->count,
        .first_long = windows->first_long,
        .short_bits = windows->short_bits,
        .short_radix = 1U << windows->short_bits,
        .first_window = stream->pass->first_window,
        .window_count = stream->pass->window_count,
    };
    memcpy(cutting.order, group->constants()->r.words, sizeof cutting.order);
    return cutting;
}

static void cut_digits(const struct stream *stream, const struct chunk *chunk,
                       struct steps *steps) {
    const struct plan *plan = stream->plan;
    const struct windows *windows = &plan->windows;
    steps_add(steps, &(struct launch){
                         .kernel = KERNEL_DIGITS,
                         .stage = WMSM_STAGE_SORT,
                         .threads = chunk->scalar_count,
                         .buffers = {BUFFER_INPUT, BUFFER_BASES, BUFFER_PIECES, entries_after(0)},
                         .params.digits = {.cutting = cutting_of(stream),
                                           .scalar_count = chunk->scalar_count,
                                           .piece_count = chunk->piece_count,
                                           .digits_each = plan->copies * stream->pass->window_count,
                                           .short_keys = 1U << windows->row_bits,
                                           .long_keys = windows->long_rows << windows->row_bits,
                                           .sparse = is_sparse(&plan->input),
                                           .room = stream->entries},
                     });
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
static void sort_by_levels(const struct stream *stream, const struct chunk *chunk,
                           struct steps *steps) {
    cut_digits(stream, chunk, steps);
    for (unsigned level = 0, bits = stream->bits; level < stream->levels; level++) {
        const unsigned shift = bits - (unsigned)divide_up(bits, stream->levels - level);
        sort_level(stream, level, bits, shift, steps);
        bits = shift;
    }
}

static struct binning_params binning_params_of(const struct stream *stream,
                                               struct binning binning) {
    const struct windows *windows = &stream->plan->windows;
    const uint32_t first_window = stream->pass->first_window, bin_bits = log2_up(binning.bins);
    return (struct binning_params){
        .bins = binning.bins,
        .bin_bits = bin_bits,
        .window_tiles = binning.columns * stream->plan->copies,
        .tile_quads = binning.tile_scalars / 4,
        .top_window = windows->count - 1 - first_window,
        .first_long = MAX(windows->first_long, first_window) - first_window,
        .short_slot_bits = MAX(windows->short_bits - 1, bin_bits) - bin_bits,
        .long_slot_bits = MAX(windows->short_bits, bin_bits) - bin_bits,
    };
}

static void sort_by_bins(const struct stream *stream, const struct piece *piece, bool is_first,
                         struct steps *steps) {
    const struct plan *plan = stream->plan;
    const wmsm_limits *limits = &plan->input.limits;
    const struct binning binning = binning_of(plan, piece->count);
    const struct binning_params params = binning_params_of(stream, binning);
    steps_add(steps, &(struct launch){
                         .kernel = KERNEL_PARTITION,
                         .stage = WMSM_STAGE_SORT,
                         .threads = (uint64_t)binning.columns *
                                    kernel_workgroup_size(KERNEL_PARTITION, limits),
                         .rows = binning.rows,
                         .buffers = {BUFFER_INPUT, BUFFER_BASES, entries_after(0), BUFFER_RUNS},
                         .params.partition = {.cutting = cutting_of(stream),
                                              .binning = params,
                                              .first_scalar = piece->first_scalar,
                                              .count = piece->count,
                                              .first_base = piece->first_base,
                                              .starts_stream = is_first,
                                              .rows = binning.rows,
                                              .copies_used = plan->copies},
                     });
    steps_add(steps,
              &(struct launch){
                  .kernel = KERNEL_GATHER,
                  .stage = WMSM_STAGE_SORT,
                  .threads = (uint64_t)binning.bins / GATHER_BINS *
                             kernel_workgroup_size(KERNEL_GATHER, limits),
                  .rows = stream->pass->window_count,
                  .buffers = {entries_after(0), BUFFER_RUNS, entries_after(1)},
                  .params.gather = {.binning = params,
                                    .tile_scale = (1U << 20) / params.tile_quads,
                                    .copies_scale = (uint32_t)divide_up(1 << 16, plan->copies),
                                    .first_base = piece->first_base * plan->input.copies,
                                    .tile_bases = binning.tile_scalars * plan->input.copies,
                                    .first_key = piece->first_key,
                                    .short_keys = 1U << plan->windows.row_bits,
                                    .long_keys = plan->windows.long_rows << plan->windows.row_bits},
              });
}

void sort_steps(const struct stream *stream, const struct chunk *chunk, const struct piece *pieces,
                struct steps *steps) {
    if (!stream->plan->sorts_by_bins) {
        sort_by_levels(stream, chunk, steps);
        return;
    }
    for (uint32_t i = 0; i < chunk->piece_count; i++)
        sort_by_bins(stream, &pieces[i], i == 0, steps);
}
