/* Which sets of bases a cache keeps, and which it evicts. This is bookkeeping alone: the owner
 * holds each set's points and bases under the number of its slot. So the library's cache and the
 * npm package's, whose points lie outside the WebAssembly memory, make the same choices. */
#ifndef WMSM_MSM_RESIDENCY_H
#define WMSM_MSM_RESIDENCY_H

#include <stdbool.h>
#include <stdint.h>

enum {
    RESIDENCY_SLOTS = 64,     /* a miss looks at each, and a mask has a bit for each */
    RESIDENCY_REFUSALS = 256, /* how many refused sets are remembered */
    RESIDENCY_NONE = -1,
};

/* Points that a caller has handed over. */
struct candidate {
    uint64_t bytes; /* without the gaps of a stride */
    uint64_t cost;  /* what keeping them would take of the budget */
    /* Whether the slot's set has the same settings, and one of the two is a prefix of the other. */
    bool (*overlaps)(void *user, unsigned slot);
    uint8_t (*byte_at)(void *user, uint64_t offset);
    void *user;
};

/* It starts as zeros, but for `max_cost`. Times are readings of `clock`, and 0 is never. */
struct residency {
    uint64_t max_cost;
    uint64_t clock; /* ticks at each use and each refusal */
    struct {
        uint64_t bytes, cost, used_at; /* all 0 if it is free */
    } slots[RESIDENCY_SLOTS];
    struct {
        uint64_t fingerprint, at;
    } refusals[RESIDENCY_REFUSALS];
};

/* The slot of a set that starts with the candidate's points, which counts as a use of it; or
 * RESIDENCY_NONE. */
int residency_find(struct residency *residency, const struct candidate *candidate);

/* A slot to keep the candidate in, or RESIDENCY_NONE. The owner must first free the sets in the
 * mask `*evicted`, which may include that slot's. */
int residency_admit(struct residency *residency, const struct candidate *candidate,
                    uint64_t *evicted);

/* The owner no longer has the slot's set. */
void residency_remove(struct residency *residency, unsigned slot);

unsigned residency_count(const struct residency *residency);
uint64_t residency_cost(const struct residency *residency);

#endif
