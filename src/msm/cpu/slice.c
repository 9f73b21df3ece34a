/* A slice is worked in tiles: one large window, or enough small ones to keep the adder busy.
 *
 * Digits send bases to buckets, and bucket v must then count v times. Write v = high 2^k + low and
 * send its point to bucket `low` of one smaller set and to bucket `high` of another, worth 2^k
 * times as much; repeat until each set is a single bucket. That takes the two additions a bucket of
 * the usual running sum, but they are independent and so share inversions too. What remains is a
 * point for each bit, for Horner's rule. */
#include "msm/cpu/slice.h"

#include <string.h>

#include "base/first_failure.h"

enum {
    TILE_BUCKETS = 4 * ADDER_PAIRS,
    /* A window of w bits ends as w single buckets, after w - 1 divisions. */
    MOST_SETS = 2 * (SCALAR_BITS + 1),
};

/* Buckets 1 .. top, in slots from `first` on. Bucket v counts v 2^shift times. */
struct bucket_set {
    uint32_t first, top;
    uint16_t shift;
    uint16_t low_set; /* index of the first of its two smaller sets; 0 if top is 1 */
};

/* The sets of a tile, breadth first: those of its windows, then each generation of smaller ones. */
struct tile {
    unsigned first_window, window_count, set_count;
    uint32_t buckets, slots; /* buckets of the windows' own sets; slots of all sets */
    struct bucket_set sets[MOST_SETS];
};

struct slice {
    const struct cpu_pass *pass;
    struct adder *adder;
    uint64_t start, end; /* the slice's range of entries */
    group_point *sum;    /* in units of 2^shift */
    unsigned shift;
    wmsm_error *error;
};

static unsigned low_bits(const struct bucket_set *set) { return bit_length(set->top) / 2; }

static void append_set(struct tile *tile, uint32_t top, unsigned shift) {
    tile->sets[tile->set_count++] = (struct bucket_set){tile->slots, top, (uint16_t)shift, 0};
    tile->slots += top;
}

/* Takes windows from `end` - 1 downwards, but none below `lowest`. */
static void tile_lay_out(struct tile *tile, const struct window *windows, unsigned lowest,
                         unsigned end) {
    tile->first_window = end;
    tile->buckets = tile->slots = tile->set_count = 0;
    while (tile->first_window > lowest && tile->buckets < TILE_BUCKETS)
        tile->buckets += 1U << (windows[--tile->first_window].width - 1);
    tile->window_count = end - tile->first_window;
    for (unsigned w = tile->first_window; w < end; w++)
        append_set(tile, 1U << (windows[w].width - 1), windows[w].shift);
    for (unsigned i = 0; i < tile->set_count; i++) {
        struct bucket_set *set = &tile->sets[i];
        if (set->top == 1) continue;
        set->low_set = (uint16_t)tile->set_count;
        append_set(tile, (1U << low_bits(set)) - 1, set->shift);
        append_set(tile, set->top >> low_bits(set), set->shift + low_bits(set));
    }
}

/* Booth's digit: the window's bits, with the top one counting negatively, plus the bit below. It
 * needs no carry from other windows. */
static void send_digits(struct adder *adder, const struct recoded_term *terms, size_t count,
                        struct window window, uint32_t first_slot, unsigned half,
                        unsigned magnitude_bits) {
    const unsigned lacks_bit_below = window.shift == 0;
    const unsigned from = window.shift + lacks_bit_below - 1;
    const unsigned lacks_top_bit = (unsigned)window.shift + window.width > magnitude_bits;
    const unsigned byte = (half * HALF_BITS + from) / 8;
    const uint32_t width_mask = (1U << window.width) - 1;
    const uint32_t mask = (2 * width_mask + 1) >> (lacks_bit_below + lacks_top_bit);
    for (size_t i = 0; i < count; i++) {
        uint32_t bits; /* the load may include bytes of the references, which the mask drops */
        memcpy(&bits, (const uint8_t *)&terms[i] + byte, sizeof bits);
        bits = (bits >> from % 8 & mask) << lacks_bit_below;
        const uint32_t negative = bits >> window.width;
        const uint32_t bucket = (((bits ^ (0 - negative)) & width_mask) + 1) / 2;
        if (bucket) adder_send(adder, first_slot + bucket - 1, terms[i].base[half] ^ negative);
    }
}

/* Clips `position` to a window whose entries start at `line`. A slice takes the same fraction of
 * every block's terms, so its work is even wherever the non-zero terms lie. */
static uint64_t clip(uint64_t position, uint64_t line, struct window window) {
    return MIN(MAX(position, line) - line, window.entries);
}

static wmsm_status fill_buckets(const struct slice *slice, const struct tile *tile, uint64_t line,
                                unsigned half) {
    const struct cpu_pass *pass = slice->pass;
    for (unsigned i = 0; i < tile->window_count; i++) {
        const struct window window = pass->windows.list[tile->first_window + i];
        const uint64_t from = clip(slice->start, line, window), to = clip(slice->end, line, window);
        for (size_t b = 0; b < pass->block_count; b++) {
            const struct block *block = &pass->blocks[b];
            const uint64_t reach = census_reach(&block->census, window.shift);
            if (reach == 0 || (half && block->census.split == 0)) continue;
            TRY(check_cancelled(pass->control, slice->error));
            const size_t first = (size_t)(reach * from / window.entries);
            send_digits(slice->adder, block->terms + first,
                        (size_t)(reach * to / window.entries) - first, window, tile->sets[i].first,
                        half, pass->halves ? HALF_BITS : SCALAR_BITS);
        }
        line += window.entries;
    }
    adder_drain(slice->adder);
    return WMSM_OK;
}

static void divide_set(struct adder *adder, const struct bucket_set *set,
                       const struct bucket_set *parts) {
    const unsigned bits = low_bits(set);
    for (uint32_t v = 1; v <= set->top; v++) {
        const reference point = adder->slots[set->first + v - 1];
        const uint32_t low = v & ((1U << bits) - 1), high = v >> bits;
        if (point && low) adder_send(adder, parts[0].first + low - 1, point | REFERENCE_KEPT);
        if (point && high) adder_send(adder, parts[1].first + high - 1, point | REFERENCE_KEPT);
    }
}

static void weigh_buckets(struct slice *slice, const struct tile *tile) {
    struct adder *adder = slice->adder;
    reference bits[SCALAR_BITS + 1] = {0};
    for (unsigned i = 0, next_generation = tile->window_count; i < tile->set_count;) {
        const unsigned end = next_generation;
        for (; i < end; i++) {
            const struct bucket_set *set = &tile->sets[i];
            if (set->top == 1) {
                bits[set->shift] = adder->slots[set->first];
                continue;
            }
            divide_set(adder, set, &tile->sets[set->low_set]);
            next_generation += 2;
        }
        adder_drain(adder);
    }
    for (unsigned bit = slice->shift; bit-- > tile->sets[0].shift;) {
        if (!bits[bit]) continue;
        adder->group->double_times(slice->sum, slice->shift - bit);
        adder->group->add_operand(slice->sum, adder_operand(adder, bits[bit]));
        slice->shift = bit;
    }
}

/* Sums one tile. Its windows start at entry `line`, and `entries` of their entries are in the
 * slice. */
static wmsm_status sum_tile(struct slice *slice, const struct tile *tile, uint64_t line,
                            uint64_t entries) {
    const struct cpu_pass *pass = slice->pass;
    /* Rounding may give a slice one more term from each block of a window. */
    const uint64_t most_entries = 2 * (entries + pass->block_count * tile->window_count);
    const uint32_t full = (uint32_t)MIN(tile->buckets, most_entries) + tile->slots - tile->buckets;
    if (!adder_reset(slice->adder, pass->group, pass->bases, tile->slots, full))
        return fail_memory(slice->error);
    /* The second halves multiply phi(P). Since phi respects sums, it is applied to their buckets,
     * and no image of a base is ever stored. */
    if (pass->halves) {
        TRY(fill_buckets(slice, tile, line, 1));
        adder_map(slice->adder, tile->buckets);
    }
    TRY(fill_buckets(slice, tile, line, 0));
    weigh_buckets(slice, tile);
    pass->control->progress += (unsigned)(pass->progress * entries / pass->windows.entries);
    return WMSM_OK;
}

wmsm_status slice_sum(const struct cpu_pass *pass, uint64_t start, uint64_t end,
                      struct adder *adder, group_point *sum, wmsm_error *error) {
    const struct window *windows = pass->windows.list;
    struct slice slice = {
        .pass = pass, .adder = adder, .start = start, .end = end, .sum = sum, .error = error};
    unsigned lowest = 0, above = 0;
    uint64_t line = 0; /* the first entry of window `above` */
    while (line < end) {
        line += windows[above].entries;
        slice.shift = (unsigned)windows[above].shift + windows[above].width;
        above++;
        if (line <= start) lowest = above;
    }
    pass->group->set_identity(sum);
    while (above > lowest) {
        struct tile tile;
        tile_lay_out(&tile, windows, lowest, above);
        const uint64_t tile_end = MIN(line, end);
        while (above > tile.first_window) line -= windows[--above].entries;
        TRY(sum_tile(&slice, &tile, line, tile_end - MAX(line, start)));
    }
    pass->group->double_times(sum, slice.shift);
    return WMSM_OK;
}
