#include "msm/plan/fit.h"

#include <string.h>

#include "base/integer.h"
#include "msm/plan/bases.h"
#include "msm/plan/bins.h"
#include "msm/plan/shapes.h"

enum { MAX_ENTRIES = 1 << 27, MAX_KEYS = 1 << 27 };

static uint64_t heads_in_all_levels(uint64_t slices, uint32_t fan_in) {
    uint64_t total = slices;
    while (slices > 1) {
        slices = divide_up(slices, fan_in);
        total += slices;
    }
    return total;
}

static void size_sort_buffers(struct plan *plan) {
    uint64_t *bytes = plan->bytes;
    bytes[BUFFER_ENTRIES_1] = plan_entries(plan) * ENTRY_BYTES;
    if (plan->sorts_by_bins) {
        const struct binning binning = binning_of(plan, plan->max_chunk);
        const uint64_t tiles = (uint64_t)binning.columns * plan->copies * plan->pass_windows;
        bytes[BUFFER_ENTRIES_0] = tiles * binning.tile_scalars * sizeof(uint32_t);
        bytes[BUFFER_RUNS] = tiles * binning.bins * sizeof(uint32_t);
    } else {
        bytes[BUFFER_ENTRIES_0] = bytes[BUFFER_ENTRIES_1];
        bytes[BUFFER_COUNTS] = bytes[BUFFER_CURSORS] = plan_keys(plan) * sizeof(uint32_t);
    }
}

static void size_buffers(struct plan *plan) {
    const struct plan_input *input = &plan->input;
    const struct element_bytes point = element_bytes(plan);
    const struct reduction reduction = reduction_of(plan);
    const uint64_t keys = plan_keys(plan);
    const uint64_t slices = slicing_of(plan, plan_entries(plan)).slices;
    const uint64_t heads = heads_in_all_levels(slices, merge_fan_in(plan));
    const bool streams = input->streamed_point_bytes != 0;

    uint64_t *bytes = plan->bytes;
    memset(bytes, 0, sizeof plan->bytes);
    bytes[BUFFER_PARAMS] = RUN_PARAMS_BYTES;
    bytes[BUFFER_TALLY] = TALLY_BYTES;
    bytes[BUFFER_INPUT] =
        (uint64_t)plan->max_chunk * MAX(SCALAR_BYTES, input->streamed_point_bytes);
    for (unsigned i = 0; i < plan->uploads; i++) bytes[BUFFER_UPLOAD_0 + i] = bytes[BUFFER_INPUT];
    bytes[BUFFER_PIECES] = plan->pass_msms * sizeof(struct piece);
    if (streams) bytes[BUFFER_BASES] = (uint64_t)plan->max_chunk * base_bytes(input->variant.group);
    size_sort_buffers(plan);
    bytes[BUFFER_HEAD_KEYS] = heads * sizeof(uint32_t);
    if (input->variant.stream_s) bytes[BUFFER_WALKERS] = slices * 3 * point.vectors;
    if (input->variant.accumulator != WMSM_ACCUMULATOR_XYZZ)
        bytes[BUFFER_RUN_SUMS] = keys * point.affine;
    bytes[BUFFER_BUCKETS] = (keys + heads) * point.projective;
    if (variant_has_anchors(&input->variant))
        bytes[BUFFER_ANCHORS] = (keys + heads) * 2 * point.vectors;
    bytes[BUFFER_SUMS] = 2 * (keys >> reduction.length_bits) * point.projective;
    bytes[BUFFER_EXPORTED] = plan_rows(plan) * reduction.results * point.exported;
    bytes[BUFFER_RESULTS] = TALLY_BYTES + bytes[BUFFER_EXPORTED];
    for (unsigned i = 0; i < BUFFERS; i++) bytes[i] = round_up(bytes[i], 16);
}

static uint32_t halved(uint32_t size) { return size - size / 2; }

/* Makes the plan smaller in one dimension. False if that is at its minimum already. */
static bool shrink(struct plan *plan, enum dimension dimension) {
    uint32_t *size = &plan->threads;
    if (dimension == BY_CHUNK) size = &plan->max_chunk;
    if (dimension == BY_PASS) size = plan->pass_msms > 1 ? &plan->pass_msms : &plan->pass_windows;
    if (dimension == FIXED || *size == 1) return false;
    *size = halved(*size);
    return true;
}

static uint64_t head_count(const struct plan *plan) {
    return plan->bytes[BUFFER_BUCKETS] / element_bytes(plan).projective - plan_keys(plan);
}

/* The part of the buckets and their anchors that grows with the threads. */
static uint64_t head_bytes(const struct plan *plan) {
    const uint64_t all = plan->bytes[BUFFER_BUCKETS] + plan->bytes[BUFFER_ANCHORS];
    return all / (plan_keys(plan) + head_count(plan)) * head_count(plan);
}

/* The dimension that must shrink for a binding, a grid or an index to fit; DIMENSIONS if all
 * fit. */
static enum dimension past_a_limit(const struct plan *plan) {
    const wmsm_limits *limits = &plan->input.limits;
    const uint64_t widest_row = (uint64_t)limits->max_workgroups_per_dimension *
                                kernel_workgroup_size(KERNEL_COMBINE, limits);
    const uint64_t keys = plan_keys(plan);
    const uint64_t segments = keys >> reduction_of(plan).length_bits;
    if (keys > MAX_KEYS || TEAM_THREADS * segments / 2 > widest_row ||
        TEAM_THREADS * plan_rows(plan) > widest_row)
        return BY_PASS;
    if ((uint64_t)plan->max_chunk * plan->copies * plan->pass_windows > MAX_ENTRIES)
        return BY_CHUNK;
    enum buffer_role largest = 0;
    for (enum buffer_role buffer = 0; buffer < BUFFERS; buffer++)
        if (plan->bytes[buffer] > plan->bytes[largest]) largest = buffer;
    if (plan->bytes[largest] <= binding_limit(limits)) return DIMENSIONS;
    const bool mostly_heads = largest == BUFFER_BUCKETS && head_count(plan) > keys;
    return mostly_heads ? BY_THREADS : role_infos[largest].grows;
}

/* A submission may stay too long for its time: a pass cannot shrink below one window, and the
 * caller may have made that large. */
static bool shrink_for_time(struct plan *plan) {
    if (plan->input.caps.ignores_speed) return false;
    const double additions = plan->input.additions;
    return (3 * (double)plan_keys(plan) > additions && shrink(plan, BY_PASS)) ||
           ((double)plan_entries(plan) > additions && shrink(plan, BY_CHUNK));
}

/* Shrinks the dimension that takes the most memory, among those that can still shrink. */
static bool shrink_for_memory(struct plan *plan) {
    uint64_t shares[DIMENSIONS] = {0};
    for (enum buffer_role buffer = 0; buffer < BUFFERS; buffer++)
        shares[role_infos[buffer].grows] += plan->bytes[buffer];
    shares[BY_PASS] -= head_bytes(plan);
    shares[BY_THREADS] += head_bytes(plan);
    for (;;) {
        enum dimension largest = BY_PASS;
        for (enum dimension d = BY_CHUNK; d < DIMENSIONS; d++)
            if (shares[d] > shares[largest]) largest = d;
        if (!shares[largest]) return false;
        if (shrink(plan, largest)) return true;
        shares[largest] = 0;
    }
}

bool plan_fit(struct plan *plan) {
    for (;;) {
        size_buffers(plan);
        const enum dimension too_large = past_a_limit(plan);
        if (too_large != DIMENSIONS) {
            if (!shrink(plan, too_large)) return false;
        } else if (!shrink_for_time(plan)) {
            if (plan_bytes(plan) <= plan->input.budget) return true;
            if (plan->input.caps.keeps_its_size || !shrink_for_memory(plan)) return false;
        }
    }
}

uint64_t plan_bytes(const struct plan *plan) {
    uint64_t bytes = 0;
    for (enum buffer_role buffer = 0; buffer < BUFFERS; buffer++) bytes += plan->bytes[buffer];
    return bytes;
}
