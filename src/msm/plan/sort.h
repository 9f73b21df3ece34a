/* The steps that turn a chunk's scalars into a stream of entries, grouped by key. */
#ifndef WMSM_MSM_PLAN_SORT_H
#define WMSM_MSM_PLAN_SORT_H

#include "msm/plan/plan.h"

/* The entries of one chunk. */
struct stream {
    const struct plan *plan;
    const struct pass *pass;
    uint32_t keys, entries;
    /* the low bits of the keys that must be sorted, and in how many levels */
    unsigned bits, levels;
};

/* How often entries move while so many bits of their keys are sorted. */
unsigned sort_levels(const struct plan *plan, unsigned bits);

struct stream stream_of(const struct plan *plan, const struct pass *pass, uint32_t scalars);

/* Each level of the sort moves the stream to the other buffer. */
static inline enum buffer_role entries_after(unsigned levels) {
    return BUFFER_ENTRIES_0 + levels % 2;
}

void sort_steps(const struct stream *stream, const struct chunk *chunk, const struct piece *pieces,
                struct steps *steps);

#endif
