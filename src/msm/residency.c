/* Provers go round a cycle of sets. If that is too large, evicting the least recently used set
 * drops each just before its turn. So a set that does not fit displaces only those that have gone
 * unused since it was last refused. Of any cycle, all that fit then stay; a new key replaces an old
 * one at its second proof; and a set that comes only once displaces nothing. */
#include "msm/residency.h"

#include <string.h>

enum {
    LEAST_BYTES = 4096, /* a smaller set loads quickly, and would take a large one's slot */
    FINGERPRINT_BYTES = 64,
};

static uint64_t bit_of(unsigned slot) { return (uint64_t)1 << slot; }

static uint64_t taken_slots(const struct residency *residency) {
    uint64_t taken = 0;
    for (unsigned slot = 0; slot < RESIDENCY_SLOTS; slot++)
        if (residency->slots[slot].used_at) taken |= bit_of(slot);
    return taken;
}

static uint64_t cost_of(const struct residency *residency, uint64_t slots) {
    uint64_t cost = 0;
    for (unsigned slot = 0; slot < RESIDENCY_SLOTS; slot++)
        if (slots & bit_of(slot)) cost += residency->slots[slot].cost;
    return cost;
}

/* Of `slots`, the least recently used, if that was before `time`. */
static int unused_since(const struct residency *residency, uint64_t slots, uint64_t time) {
    int oldest = RESIDENCY_NONE;
    for (unsigned slot = 0; slot < RESIDENCY_SLOTS; slot++) {
        if (!(slots & bit_of(slot)) || residency->slots[slot].used_at >= time) continue;
        oldest = (int)slot;
        time = residency->slots[slot].used_at;
    }
    return oldest;
}

/* It steers eviction only, so a collision costs time and never a wrong sum. Adding `i` keeps the
 * samples from all falling on the same byte of their points, which may be padding. */
static uint64_t fingerprint_of(const struct candidate *candidate) {
    uint64_t fingerprint = candidate->bytes;
    for (unsigned i = 0; i < FINGERPRINT_BYTES; i++) {
        const uint64_t offset = candidate->bytes / FINGERPRINT_BYTES * i + i;
        fingerprint =
            fingerprint * 0x9e3779b97f4a7c15 + candidate->byte_at(candidate->user, offset);
    }
    return fingerprint;
}

/* The index of the candidate's last refusal. Without one, it takes over the oldest record. */
static unsigned refusal_of(struct residency *residency, const struct candidate *candidate) {
    const uint64_t fingerprint = fingerprint_of(candidate);
    unsigned oldest = 0;
    for (unsigned i = 0; i < RESIDENCY_REFUSALS; i++) {
        if (residency->refusals[i].fingerprint == fingerprint) return i;
        if (residency->refusals[i].at < residency->refusals[oldest].at) oldest = i;
    }
    residency->refusals[oldest].fingerprint = fingerprint;
    residency->refusals[oldest].at = 0;
    return oldest;
}

static bool fits_beside(const struct residency *residency, uint64_t kept, uint64_t cost) {
    return kept != UINT64_MAX && cost <= residency->max_cost - cost_of(residency, kept);
}

/* Takes sets out of `*kept` until the candidate fits, or else notes its refusal. */
static bool make_room(struct residency *residency, const struct candidate *candidate,
                      uint64_t *kept) {
    if (fits_beside(residency, *kept, candidate->cost)) return true;
    uint64_t *refused_at = &residency->refusals[refusal_of(residency, candidate)].at;
    do {
        const int unused = unused_since(residency, *kept, *refused_at);
        if (unused == RESIDENCY_NONE) {
            *refused_at = ++residency->clock;
            return false;
        }
        *kept &= ~bit_of((unsigned)unused);
    } while (!fits_beside(residency, *kept, candidate->cost));
    *refused_at = 0;
    return true;
}

int residency_find(struct residency *residency, const struct candidate *candidate) {
    if (candidate->bytes < LEAST_BYTES) return RESIDENCY_NONE;
    for (unsigned slot = 0; slot < RESIDENCY_SLOTS; slot++) {
        if (residency->slots[slot].bytes < candidate->bytes ||
            !candidate->overlaps(candidate->user, slot))
            continue;
        residency->slots[slot].used_at = ++residency->clock;
        return (int)slot;
    }
    return RESIDENCY_NONE;
}

int residency_admit(struct residency *residency, const struct candidate *candidate,
                    uint64_t *evicted) {
    *evicted = 0;
    if (candidate->bytes < LEAST_BYTES || candidate->cost > residency->max_cost)
        return RESIDENCY_NONE;

    /* The candidate will serve its own prefixes. One that is there already has just been loaded by
     * another thread, or still is being. */
    const uint64_t taken = taken_slots(residency);
    uint64_t kept = taken;
    for (unsigned slot = 0; slot < RESIDENCY_SLOTS; slot++) {
        if (!(taken & bit_of(slot)) || !candidate->overlaps(candidate->user, slot)) continue;
        if (residency->slots[slot].bytes >= candidate->bytes) return RESIDENCY_NONE;
        kept &= ~bit_of(slot);
    }
    if (!make_room(residency, candidate, &kept)) return RESIDENCY_NONE;

    *evicted = taken & ~kept;
    for (unsigned slot = 0; slot < RESIDENCY_SLOTS; slot++)
        if (*evicted & bit_of(slot)) residency_remove(residency, slot);
    const int slot = __builtin_ctzll(~kept);
    residency->slots[slot].bytes = candidate->bytes;
    residency->slots[slot].cost = candidate->cost;
    residency->slots[slot].used_at = ++residency->clock;
    return slot;
}

void residency_remove(struct residency *residency, unsigned slot) {
    memset(&residency->slots[slot], 0, sizeof residency->slots[slot]);
}

unsigned residency_count(const struct residency *residency) {
    return (unsigned)__builtin_popcountll(taken_slots(residency));
}

uint64_t residency_cost(const struct residency *residency) {
    return cost_of(residency, UINT64_MAX);
}
