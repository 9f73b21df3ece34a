#include "msm/plan/bins.h"

#include "base/integer.h"

/* A short piece cannot fill a large GPU, so several workgroups then take turns at its windows. */
enum { MOST_ROWS = 4, BUSY_THREADS = 132 * 1024 };

/* A bin is crowded if it has over so many times the entries that its workgroup can hold. */
enum { MOST_LOAD = 4 };

static uint32_t threads_of(const struct plan *plan, enum kernel_id kernel) {
    return kernel_workgroup_size(kernel, &plan->input.limits);
}

static uint32_t tile_scalars(const struct plan *plan) {
    if (plan->input.caps.tile) return plan->input.caps.tile;
    return PARTITION_SCALARS * threads_of(plan, KERNEL_PARTITION);
}

static uint32_t window_keys(const struct plan *plan) {
    return 1U << windows_key_bits(&plan->windows);
}

/* Each key of a bin needs a slot of the gather kernel's histogram. */
static uint32_t fewest_bins(const struct plan *plan) {
    return MAX(window_keys(plan) / (HISTOGRAM_SLOTS * threads_of(plan, KERNEL_GATHER)),
               GATHER_BINS);
}

static uint32_t most_bins(const struct plan *plan) {
    return PARTITION_BINS * threads_of(plan, KERNEL_PARTITION);
}

/* A bin may pass the gather kernel's memory by an eighth. Those few entries cost less than twice
 * the bins would, whose runs are half as long. */
struct binning binning_of(const struct plan *plan, uint32_t scalars) {
    const uint32_t capacity = gather_capacity(&plan->input.limits);
    const uint64_t needed = divide_up((uint64_t)scalars * plan->copies, capacity + capacity / 8);
    const uint32_t wanted = plan->input.caps.bins ? plan->input.caps.bins : 1U << log2_up(needed);
    const uint32_t bins = MIN(wanted, MIN(most_bins(plan), window_keys(plan)));
    const uint32_t columns = (uint32_t)divide_up(scalars, tile_scalars(plan));
    uint32_t rows = MOST_ROWS;
    while (rows > 1 && (uint64_t)rows * columns * threads_of(plan, KERNEL_PARTITION) > BUSY_THREADS)
        rows /= 2;
    return (struct binning){tile_scalars(plan), columns, rows, MAX(bins, fewest_bins(plan))};
}

uint32_t binning_most_scalars(const struct plan *plan) {
    if (fewest_bins(plan) > most_bins(plan)) return 0;
    return GATHER_RUNS * threads_of(plan, KERNEL_GATHER) / plan->copies * tile_scalars(plan);
}

/* The bins that the last digits of the scalars fall into. Multiples, or short scalars, can leave a
 * window only a few of their bits, or only a carry. See split_of in parts/runs.wgsl. */
static uint32_t bins_of_last_digits(const struct plan *plan, uint32_t bins) {
    const struct plan_input *input = &plan->input;
    const struct windows *windows = &plan->windows;
    const unsigned longest = bits_per_copy(input->variant.group, input->in_subgroup, 1) - 1;
    const unsigned end =
        MIN(input->sample.uniform_bits, longest) % window_first_bit(windows, windows->count);
    unsigned window = 0;
    while (window_first_bit(windows, window + 1) <= end) window++;

    const uint32_t live_keys = 1U << (end - window_first_bit(windows, window));
    if (window == windows->count - 1) return MIN(live_keys, bins);
    const uint32_t keys = 1U << (window_bits(windows, window) - 1);
    return MAX(live_keys / MAX(keys / bins, 1), 1);
}

bool binning_is_crowded(const struct plan *plan) {
    const uint32_t scalars = plan->max_chunk, bins = binning_of(plan, scalars).bins;
    const uint32_t bins_of_short_windows = MIN(bins, 1U << (plan->windows.short_bits - 1));
    const uint64_t fullest = (uint64_t)scalars * (plan->copies - 1) / bins_of_short_windows +
                             scalars / MIN(bins_of_last_digits(plan, bins), bins_of_short_windows);
    return fullest > (uint64_t)MOST_LOAD * gather_capacity(&plan->input.limits);
}
