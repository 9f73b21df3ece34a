/* Adds points into slots, many at a time, so that the additions can share an inversion.
 *
 * A slot holds a reference to one point. A point sent to a full slot takes its occupant out, and
 * the two wait as a pair; once enough pairs wait, all are added and each sum is sent to its slot
 * again. No addition ever waits for a slot, so crowded slots cost no more than evenly filled ones:
 * their sums just form a tree. Points are never copied, and never negated: the sign is in the
 * reference. */
#ifndef WMSM_MSM_CPU_ADDER_H
#define WMSM_MSM_CPU_ADDER_H

#include "curve/group.h"

/* The index of a base or of a cell, above three flags. 0 is no point. */
typedef uint32_t reference;

enum {
    REFERENCE_NEGATED = 1,
    REFERENCE_CELL = 2,
    REFERENCE_KEPT = 4, /* not freed when it has been added: a base, or a cell used twice */
    REFERENCE_FLAG_BITS = 3,
    ADDER_PAIRS = 1024
};

struct waiting_pair {
    reference a, b;
    uint32_t slot;
};

struct adder {
    const struct group *group;
    const uint8_t *bases;
    reference *slots;
    uint32_t waiting_count;
    bool is_secret; /* its memory is wiped before it is freed */

    /* Private. One allocation holds all the arrays, and only grows. */
    void *memory;
    size_t memory_bytes;
    struct waiting_pair *waiting;
    struct pair *pairs;
    void *scratch;
    uint8_t *cells;
    uint32_t *free_cells;
    uint32_t free_count, cells_used;
};

/* Prepares `slot_count` empty slots, of which at most `full_slots` will ever be full. Each slot's
 * point may later be sent to other slots with REFERENCE_KEPT. Returns false if memory runs out. A
 * new adder must be zeroed. */
bool adder_reset(struct adder *adder, const struct group *group, const void *bases,
                 uint32_t slot_count, uint32_t full_slots);
void adder_release(struct adder *adder);

/* Adds the waiting pairs; some of the sums may form new ones. */
void adder_flush(struct adder *adder);
/* Flushes until every slot holds the sum of all that was sent to it. */
void adder_drain(struct adder *adder);

/* Replaces the point in each of the first `count` slots by its endomorphism. Drain first. */
void adder_map(struct adder *adder, uint32_t count);

struct operand adder_operand(const struct adder *adder, reference point);

static inline reference reference_to_base(uint32_t index) {
    return index << REFERENCE_FLAG_BITS | REFERENCE_KEPT;
}

/* There must be room for a pair. It is branch-free, because whether the slot is full is
 * unpredictable. */
static inline void adder_place(struct adder *adder, uint32_t slot, reference point) {
    const reference occupant = adder->slots[slot];
    const uint32_t is_full = occupant != 0;
    adder->slots[slot] = point & (is_full - 1);
    adder->waiting[adder->waiting_count] = (struct waiting_pair){occupant, point, slot};
    adder->waiting_count += is_full;
}

static inline void adder_send(struct adder *adder, uint32_t slot, reference point) {
    adder_place(adder, slot, point);
    while (adder->waiting_count == ADDER_PAIRS) adder_flush(adder);
}

#endif
