/* The buffers that steps name, and the layouts that the host shares with the kernels. */
#ifndef WMSM_MSM_PLAN_BUFFERS_H
#define WMSM_MSM_PLAN_BUFFERS_H

#include <stdbool.h>
#include <stdint.h>

#include "gpu/run.h"

enum buffer_role {
    BUFFER_PARAMS,
    BUFFER_TALLY,
    BUFFER_UPLOAD_0,                                  /* the first of the run's ring */
    BUFFER_INPUT = BUFFER_UPLOAD_0 + RUN_MAX_UPLOADS, /* a chunk of scalars, or of raw points */
    BUFFER_PIECES,
    BUFFER_BASES, /* one segment: resident, or decoded for this job */
    BUFFER_ENTRIES_0,
    BUFFER_ENTRIES_1,
    BUFFER_COUNTS,
    BUFFER_CURSORS,
    BUFFER_RUNS, /* in place of those two, under the sort by bins */
    BUFFER_HEAD_KEYS,
    BUFFER_WALKERS,
    BUFFER_RUN_SUMS,
    BUFFER_BUCKETS, /* followed by the heads */
    BUFFER_ANCHORS, /* of the buckets and the heads */
    BUFFER_SUMS,
    BUFFER_EXPORTED,
    BUFFER_RESULTS, /* read back: the tally, then all that was exported */
    BUFFERS
};

/* Which of a plan's three adjustable sizes a buffer grows with. */
enum dimension { FIXED, BY_PASS, BY_CHUNK, BY_THREADS, DIMENSIONS };

struct role_info {
    const char *name;
    enum dimension grows;
    bool is_scratch; /* a storage buffer of the MSM's; the others are part of every run */
};

extern const struct role_info role_infos[BUFFERS];

/* The tally's counters, as in parts/tally.wgsl. */
struct msm_counters {
    uint32_t sorted, added, first_bad, overflowed, identities, lengths[6], unused[3];
};

/* As in digits.wgsl: the part of one MSM that lies in a chunk. */
struct piece {
    uint32_t first_scalar; /* in the chunk */
    uint32_t count;
    uint32_t first_base; /* in the segment */
    uint32_t first_key;
};

#endif
