/* Cutting scalars into windows, and the windows' work into slices. Costs are in additions. */
#ifndef WMSM_MSM_CPU_WINDOWS_H
#define WMSM_MSM_CPU_WINDOWS_H

#include "msm/cpu/rounds.h"
#include "msm/cpu/terms.h"

/* A digit of a window lies in -2^(width - 1) .. 2^(width - 1). */
struct window {
    uint16_t shift, width;
    uint32_t entries; /* at most this many digits are not zero */
};

/* The windows cover one bit more than the longest term, for the last carry. */
struct cpu_windows {
    unsigned count, widest;
    uint64_t entries;     /* summed over the windows */
    uint64_t cost;        /* includes the buckets duplicated between slices */
    struct rounds rounds; /* the entries, cut into slices */
    struct window list[SCALAR_BITS + 1];
};

/* `width` 0 gives each window the width that suits the number of terms that reach it. */
void windows_choose(struct cpu_windows *windows, const struct census *census, unsigned width,
                    unsigned threads);

#endif
