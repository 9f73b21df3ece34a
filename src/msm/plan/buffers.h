/* The buffers that steps name, and the layouts that the host shares with the kernels. */
#ifndef WMSM_MSM_PLAN_BUFFERS_H
#define WMSM_MSM_PLAN_BUFFERS_H

#include <stdint.h>

enum buffer {
    BUFFER_PARAMS,
    BUFFER_TALLY,
    BUFFER_UPLOAD_0, /* a ring: the host fills one while the GPU works on what the others held */
    BUFFER_UPLOAD_1,
    BUFFER_UPLOAD_2,
    BUFFER_INPUT, /* a chunk of scalars, or of raw points */
    BUFFER_PIECES,
    BUFFER_BASES, /* one segment: resident, or decoded for this job */
    BUFFER_ENTRIES_0,
    BUFFER_ENTRIES_1,
    BUFFER_COUNTS,
    BUFFER_CURSORS,
    BUFFER_HEAD_KEYS,
    BUFFER_WALKERS,
    BUFFER_RUN_SUMS,
    BUFFER_BUCKETS, /* and then the heads */
    BUFFER_SUMS,
    BUFFER_EXPORTED,
    BUFFER_RESULTS, /* read back: the tally, then all that was exported */
    BUFFERS
};

const char *buffer_name(enum buffer buffer);

/* As in parts/launch.wgsl. */
struct tally {
    uint32_t workgroups, cut_loops, sorted, added, first_bad, overflowed, lengths[6];
};

/* As in kernels/digits.wgsl: the part of one MSM that lies in a chunk. */
struct piece {
    uint32_t first_scalar; /* in the chunk */
    uint32_t count;
    uint32_t first_base; /* in the segment */
    uint32_t first_key;
};

#endif
