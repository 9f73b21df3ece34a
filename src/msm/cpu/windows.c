#include "msm/cpu/windows.h"

enum {
    WIDEST_CHOSEN = 17, /* wider windows lose more to cache misses than they save */
    CACHED_WIDTH = 13,  /* past this, each bit makes an addition a few hundredths slower */
};

static uint32_t entries_at(const struct census *census, unsigned shift) {
    const uint32_t reach = census_reach(census, shift);
    return reach + MIN(reach, census->split);
}

/* The first point in a bucket is free, and weighting a bucket takes two additions. */
static uint64_t bucket_cost(unsigned width) {
    const uint64_t buckets = ((uint64_t)1 << width) / 2;
    return buckets + buckets / 4;
}

static uint64_t window_cost(uint64_t entries, unsigned width) {
    const uint64_t misses = width > CACHED_WIDTH ? entries * (width - CACHED_WIDTH) / 40 : 0;
    return entries - (entries >> width) + misses + bucket_cost(width);
}

/* Chooses the cheapest widths by dynamic programming from the top bit down. Each boundary between
 * two threads' slices duplicates one window's buckets; that cost is spread over the windows in
 * proportion to their width. */
static void choose_widths(uint8_t *widths, const struct census *census, unsigned bits,
                          unsigned cuts) {
    uint64_t costs[SCALAR_BITS + 2];
    costs[bits] = 0;
    for (unsigned shift = bits; shift-- > 0;) {
        const uint32_t entries = entries_at(census, shift);
        const unsigned widest = MIN(MIN(bits - shift, WIDEST_CHOSEN), bit_length(entries) + 2);
        costs[shift] = UINT64_MAX;
        widths[shift] = 1;
        for (unsigned width = 1; width <= widest; width++) {
            const uint64_t cost = costs[shift + width] + window_cost(entries, width) +
                                  bucket_cost(width) * width * cuts / bits;
            if (cost >= costs[shift]) continue;
            costs[shift] = cost;
            widths[shift] = (uint8_t)width;
        }
    }
}

/* The mean cost of a boundary between slices, which duplicates the buckets of one window. */
static uint64_t mean_cut_cost(const struct cpu_windows *windows) {
    uint64_t total = 0;
    for (unsigned i = 0; i < windows->count; i++)
        total += windows->list[i].entries * bucket_cost(windows->list[i].width);
    return total / MAX(windows->entries, 1);
}

void windows_choose(struct cpu_windows *windows, const struct census *census, unsigned width,
                    unsigned threads) {
    const unsigned bits = census->bits ? census->bits + 1 : 0;
    uint8_t widths[SCALAR_BITS + 1];
    if (width == 0) choose_widths(widths, census, bits, threads - 1);
    windows->count = 0;
    windows->widest = 1;
    windows->entries = windows->cost = 0;
    for (unsigned shift = 0; shift < bits;) {
        const struct window window = {
            .shift = (uint16_t)shift,
            .width = (uint16_t)(width ? MIN(width, bits - shift) : widths[shift]),
            .entries = entries_at(census, shift),
        };
        windows->list[windows->count++] = window;
        windows->widest = MAX(windows->widest, window.width);
        windows->entries += window.entries;
        windows->cost += window_cost(window.entries, window.width);
        shift += window.width;
    }
    const uint64_t cut_cost = mean_cut_cost(windows);
    windows->rounds = rounds_choose(windows->entries, threads, cut_cost);
    windows->cost += (windows->rounds.slices - 1) * cut_cost;
}
