#include "msm/plan/shapes.h"

#include "base/integer.h"

/* Each slice costs a full addition in the merge, and an affine one a round that adds nothing. So
 * short slices pay only under `xyzz`, and only while most of the device has nothing else to do. */
enum { SHORT_SLICE = 4, LONG_SLICE = 8, SHARE_FOR_SHORT_SLICES = 4 };

/* Several waves of threads even out a GPU's load, but repay their merge only from this slice
 * length on. */
enum { SLICE_FOR_WAVES = 32 };

struct element_bytes element_bytes(const struct plan *plan) {
    const struct group *group = plan->input.variant.group;
    const uint32_t coordinate = 4 * plan->input.limbs->count * group->degree;
    return (struct element_bytes){2 * coordinate, 4 * coordinate,
                                  4 * (uint32_t)round_up(plan->input.limbs->count, 4) *
                                      group->degree,
                                  4 * group->degree * group->element_bytes};
}

uint64_t stream_room(const struct plan *plan, uint64_t scalars, uint32_t windows) {
    return MIN(scalars * plan->copies * windows, plan->most_digits);
}

/* Workgroups that start together on a multiprocessor end far apart, and the last cannot keep it
 * busy alone. A wave of short slices fills the room that the others leave, and repays its merge if
 * they have about this many entries. */
static uint32_t short_wave(const struct plan *plan, uint64_t entries) {
    enum { LEAST_ENTRIES = 12 };
    const struct variant *variant = &plan->input.variant;
    if (plan->input.caps.short_wave)
        return variant->accumulator == WMSM_ACCUMULATOR_XYZZ ? plan->input.caps.short_wave : 0;
    const bool pays = entries >= (uint64_t)LEAST_ENTRIES * variant->stretch * plan->threads;
    return pays && plan->threads > variant->short_wave ? variant->short_wave : 0;
}

struct slicing slicing_of(const struct plan *plan, uint64_t entries) {
    const struct variant *variant = &plan->input.variant;
    const uint32_t cap = plan->input.caps.slice;
    const uint32_t usual = variant->accumulator == WMSM_ACCUMULATOR_XYZZ ? SHORT_SLICE : LONG_SLICE;
    const uint32_t shortest = cap ? cap : usual;
    const uint32_t slots = MAX(variant->stream_s, 1);
    const uint64_t with_short = divide_up(entries, (uint64_t)shortest * slots);
    const uint64_t with_long = divide_up(entries, (uint64_t)LONG_SLICE * slots);
    const uint64_t useful = MAX(with_long, MIN(with_short, plan->threads / SHARE_FOR_SHORT_SLICES));
    const uint32_t workgroup =
        variant_shader(variant, accumulator_kernel(variant->accumulator), &plan->input.limits)
            .workgroup_size;
    const bool is_one_wave = variant->wave && entries < (uint64_t)SLICE_FOR_WAVES * plan->threads;
    const uint32_t most = is_one_wave ? MIN(variant->wave, plan->threads) : plan->threads;
    const uint32_t threads = (uint32_t)round_up(MIN(useful, most), workgroup);
    const uint32_t following = (uint32_t)round_up(short_wave(plan, entries), workgroup);
    if (!following) return (struct slicing){threads, threads * slots, shortest, 0, 1};
    return (struct slicing){threads + following, threads + following, shortest, threads,
                            variant->stretch};
}

bool is_sparse(const struct plan_input *input) { return input->sample.density < 0.25; }

uint32_t merge_fan_in(const struct plan *plan) {
    return kernel_workgroup_size(KERNEL_MERGE, &plan->input.limits) / TEAM_THREADS;
}

uint64_t plan_rows(const struct plan *plan) {
    const struct windows *windows = &plan->windows; /* the top ones have the most rows */
    return (uint64_t)plan->pass_msms *
           (window_first_row(windows, windows->count) -
            window_first_row(windows, windows->count - plan->pass_windows));
}

uint64_t plan_keys(const struct plan *plan) { return plan_rows(plan) << plan->windows.row_bits; }

uint64_t plan_entries(const struct plan *plan) {
    return stream_room(plan, plan->max_chunk, plan->pass_windows);
}

/* A segment is serial work, so it is as short as keeps the device just busy. If that is long, a
 * large device runs several waves of short ones, so that a last, nearly empty wave costs little. */
static unsigned segment_length_bits(const struct plan *plan) {
    enum { LONGEST_BITS = 6, BITS_IN_WAVES = 4 };
    /* About so many threads of segment_sums fit an H200 at once. */
    const struct variant *variant = &plan->input.variant;
    const uint32_t most =
        variant->field == WMSM_FIELD_WIDE && !variant_has_anchors(variant) ? 4 << 14 : 3 << 14;
    const unsigned wanted = log2_up(divide_up(plan_keys(plan), MIN(plan->threads, most)));
    if (wanted < LONGEST_BITS) return wanted;
    return plan->threads >= most / 2 ? BITS_IN_WAVES : LONGEST_BITS;
}

struct reduction reduction_of(const struct plan *plan) {
    enum { LONGEST_SPAN = 4, LARGE_BATCH = 8 };
    const unsigned row_bits = plan->windows.row_bits;
    const unsigned length_bits = MAX(MIN(segment_length_bits(plan), row_bits), 1);
    const unsigned segment_bits = row_bits - length_bits;

    /* A longer span costs the GPU two dependent additions a bit, and spares the host one for each
     * row and bit. That pays where a host thread has all the rows of an MSM to itself. */
    const bool joins =
        plan->input.lone_thread || plan->pass_msms >= LARGE_BATCH || plan->input.caps.joins_bits;
    const unsigned span = joins ? MAX(MIN(segment_bits, LONGEST_SPAN), 1) : 1;
    return (struct reduction){length_bits, segment_bits, span,
                              2 + (unsigned)divide_up(segment_bits, span)};
}
