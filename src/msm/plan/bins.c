#include "msm/plan/bins.h"

#include "base/integer.h"

/* A short piece cannot fill a large GPU, so several workgroups then take turns at its windows. */
enum { MOST_ROWS = 4, BUSY_THREADS = 132 * 1024 };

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
    return MAX(window_keys(plan) / (TILE_BINS * threads_of(plan, KERNEL_GATHER)), GATHER_BINS);
}

static uint32_t most_bins(const struct plan *plan) {
    return PARTITION_BINS * threads_of(plan, KERNEL_PARTITION);
}

/* A bin about fills the gather kernel's memory: more bins would only make the runs shorter. */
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
