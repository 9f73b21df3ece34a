/* The plan of a batch of MSMs: a pure function of their sizes, the variant and the limits.
 *
 * A job is a series of passes. A pass fills one array of buckets, for some whole MSMs or for some
 * windows of one, and reduces it. It takes its scalars in chunks, one submission each; a chunk
 * stays within one segment of the bases. Most jobs are one pass. */
#ifndef WMSM_MSM_PLAN_PLAN_H
#define WMSM_MSM_PLAN_PLAN_H

#include "msm/batch.h"
#include "msm/plan/steps.h"
#include "msm/plan/variant.h"
#include "msm/plan/windows.h"

/* Overrides with which the self-test sends a small job down the paths of a large one. 0 means no
 * override. */
struct plan_caps {
    uint32_t pass_windows;
    uint32_t level_bits; /* the most key bits that one level sorts */
    uint32_t bins;       /* in a window; the sort is then by bins, however few the terms */
    uint32_t tile;       /* the scalars in a tile of that sort */
    uint32_t slice;      /* the fewest entries in a slice */
    uint32_t digits;     /* the capacity of a sparse stream */
    uint32_t copies;     /* the number of precomputed copies to use */
    uint32_t short_wave; /* the threads of `xyzz` that follow the others with short slices */
    bool joins_bits;     /* the export kernel uses its longest span */
    bool ignores_speed;  /* a slow device gets the same submissions as a fast one */
    bool keeps_its_size; /* a plan past the memory budget is refused, and not shrunk */
};

struct plan_input {
    struct variant variant;
    const struct limbs *limbs;
    wmsm_limits limits;
    uint64_t budget;  /* bytes of GPU memory, not counting resident bases */
    double additions; /* the most point additions in one submission */
    const struct msm_terms *msms;
    uint32_t msm_count;
    struct scalar_sample sample;
    bool in_subgroup;
    bool points_are_finite; /* none is the identity */
    uint32_t copies;
    uint32_t streamed_point_bytes; /* 0 if the bases are resident */
    bool kernels_read_uploads;
    bool lone_thread;        /* the host has one thread, as in JavaScript */
    double staging_ms_a_mib; /* that thread's speed */
    struct plan_caps caps;
};

struct plan {
    struct plan_input input;
    uint32_t copies; /* copies of each base in use; it divides input.copies */
    struct windows windows;
    uint32_t pass_msms, pass_windows; /* the most in a pass */
    /* In scalars. Chunks grow from the first to the steady size, and only the last may be longer.
     */
    uint32_t first_chunk, steady_chunk, max_chunk;
    double growth;        /* of a chunk over the one before it */
    uint32_t threads;     /* the most GPU threads in the accumulator */
    uint32_t uploads;     /* upload buffers */
    uint32_t vectors;     /* MSMs whose scalars lie on the device already */
    uint64_t most_digits; /* the expected bound on a sparse pass's non-zero digits */
    bool fetches;         /* each chunk's accumulator also uploads the next chunk */
    bool sorts_by_bins;   /* and not by levels */
    uint64_t segment_points;
    uint64_t bytes[BUFFERS];
};

/* The total size of the plan's buffers. */
uint64_t plan_bytes(const struct plan *plan);

struct pass {
    uint32_t first_msm, msm_count;
    uint32_t first_window, window_count;
    uint32_t rows_per_msm;
    uint64_t first_base, end_base, terms; /* of all its MSMs together */
};

struct chunk {
    uint64_t segment;
    uint32_t scalar_count, piece_count;
    bool first, last; /* of its pass */
    /* The previous chunk. */
    uint64_t previous_segment;
    uint32_t previous_count;
    /* Where the next chunk starts. */
    uint32_t next_msm, next_size;
    uint64_t next_term, terms_done;
};

/* Each starts from a zeroed struct, and returns false at the end. Passes without terms are skipped.
 * `pieces` has room for plan->pass_msms. */
bool plan_next_pass(const struct plan *plan, struct pass *pass);
bool plan_next_chunk(const struct plan *plan, const struct pass *pass, struct chunk *chunk,
                     struct piece *pieces);

/* The MSM that a piece belongs to, and its first term there. */
uint32_t piece_msm(const struct plan *plan, const struct pass *pass, const struct piece *piece);
uint64_t piece_first_term(const struct plan *plan, const struct pass *pass,
                          const struct chunk *chunk, const struct piece *piece);

/* Whether the chunk's steps read its scalars from `upload` themselves; if not, a copy to the input
 * buffer goes before them. */
bool chunk_is_fetched(const struct plan *plan, const struct chunk *chunk);

void plan_chunk_steps(const struct plan *plan, const struct pass *pass, const struct chunk *chunk,
                      const struct piece *pieces, enum buffer_role upload, struct steps *steps);
/* `seal` masks the exported words. */
void plan_reduce_steps(const struct plan *plan, const struct pass *pass, uint32_t seal,
                       struct steps *steps);

#endif
