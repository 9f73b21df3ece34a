#include "msm/cpu/adder.h"

#include "base/wipe.h"

enum { CACHE_LINE = 64 };

bool adder_reset(struct adder *adder, const struct group *group, const void *bases,
                 uint32_t slot_count, uint32_t full_slots) {
    /* Each cell in use fills a slot, or is an operand or the sum of a waiting pair. */
    const uint64_t cell_count = (uint64_t)full_slots + 3 * ADDER_PAIRS;
    const size_t scratch_bytes = (size_t)ADDER_PAIRS * SCRATCH_CELLS * group->cell_bytes;
    const uint64_t bytes = CACHE_LINE + cell_count * (group->cell_bytes + sizeof(uint32_t)) +
                           scratch_bytes +
                           ADDER_PAIRS * (sizeof(struct pair) + sizeof(struct waiting_pair)) +
                           (uint64_t)slot_count * sizeof(reference);
    if (bytes > adder->memory_bytes) {
        adder_release(adder);
        adder->memory = bytes == (size_t)bytes ? malloc((size_t)bytes) : NULL;
        if (!adder->memory) return false;
        adder->memory_bytes = (size_t)bytes;
    }
    adder->cells = (uint8_t *)adder->memory + (0 - (uintptr_t)adder->memory) % CACHE_LINE;
    adder->scratch = adder->cells + cell_count * group->cell_bytes;
    adder->pairs = (struct pair *)((uint8_t *)adder->scratch + scratch_bytes);
    adder->waiting = (struct waiting_pair *)(adder->pairs + ADDER_PAIRS);
    adder->free_cells = (uint32_t *)(adder->waiting + ADDER_PAIRS);
    adder->slots = adder->free_cells + cell_count;
    memset(adder->slots, 0, slot_count * sizeof(reference));
    adder->group = group;
    adder->bases = bases;
    adder->waiting_count = adder->free_count = adder->cells_used = 0;
    return true;
}

void adder_release(struct adder *adder) {
    if (adder->is_secret) wipe(adder->memory, adder->memory_bytes);
    free(adder->memory);
    *adder = (struct adder){.is_secret = adder->is_secret};
}

/* The cell freed last is the likeliest to be in the cache. */
static reference take_cell(struct adder *adder) {
    const uint32_t index =
        adder->free_count ? adder->free_cells[--adder->free_count] : adder->cells_used++;
    return index << REFERENCE_FLAG_BITS | REFERENCE_CELL;
}

static void drop(struct adder *adder, reference point) {
    adder->free_cells[adder->free_count] = point >> REFERENCE_FLAG_BITS;
    adder->free_count += !(point & REFERENCE_KEPT);
}

static void *cell_at(const struct adder *adder, reference cell) {
    return adder->cells + (size_t)(cell >> REFERENCE_FLAG_BITS) * adder->group->cell_bytes;
}

struct operand adder_operand(const struct adder *adder, reference point) {
    const bool is_cell = point & REFERENCE_CELL;
    const uint8_t *const arrays[2] = {adder->bases, adder->cells};
    const size_t strides[2] = {group_host_point_bytes(adder->group), adder->group->cell_bytes};
    return (struct operand){
        .point = arrays[is_cell] + (point >> REFERENCE_FLAG_BITS) * strides[is_cell],
        .is_cell = is_cell,
        .negated = point & REFERENCE_NEGATED,
    };
}

void adder_flush(struct adder *adder) {
    const uint32_t count = adder->waiting_count;
    reference sums[ADDER_PAIRS];
    for (uint32_t i = 0; i < count; i++) {
        const struct waiting_pair *pair = &adder->waiting[i];
        sums[i] = take_cell(adder) | (pair->a & REFERENCE_NEGATED);
        adder->pairs[i].a = adder_operand(adder, pair->a);
        adder->pairs[i].b = adder_operand(adder, pair->b);
        adder->pairs[i].sum = cell_at(adder, sums[i]);
    }
    adder->group->add_pairs(adder->pairs, count, adder->scratch);

    /* Sum i makes at most one new pair, so new pairs overwrite only those already read. */
    adder->waiting_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const struct waiting_pair pair = adder->waiting[i];
        drop(adder, pair.a);
        drop(adder, pair.b);
        if (adder->pairs[i].sum)
            adder_place(adder, pair.slot, sums[i]);
        else
            drop(adder, sums[i]);
    }
}

void adder_drain(struct adder *adder) {
    while (adder->waiting_count > 0) adder_flush(adder);
}

void adder_map(struct adder *adder, uint32_t count) {
    for (uint32_t slot = 0; slot < count; slot++) {
        const reference point = adder->slots[slot];
        if (!point) continue;
        if (point & REFERENCE_KEPT)
            adder->slots[slot] = take_cell(adder) | (point & REFERENCE_NEGATED);
        adder->group->endomorphism(cell_at(adder, adder->slots[slot]),
                                   adder_operand(adder, point).point);
    }
}
