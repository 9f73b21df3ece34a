/* One task's use of a GPU: its buffers, its submissions, and the evidence that they ran.
 *
 *     run_open, run_confirm,
 *         (run_begin, record and submit ..., run_finish, run_read, run_done_reading) ...,
 *     run_close
 *
 * Every workgroup counts itself in a buffer, the tally, which is read back with the results. Some
 * drivers kill a submission and report success, so a result is believed only if the tally is full.
 * The count starts from a seal that is new each time, so that stale bytes never pass. A submission
 * that only copies has no workgroups, so it leaves a mark instead: a copy of the count. */
#ifndef WMSM_GPU_RUN_H
#define WMSM_GPU_RUN_H

#include "gpu/gpu.h"
#include "gpu/vector.h"

enum {
    RUN_MAX_UPLOADS = 8,
    RUN_MAX_SCRATCH = 26,
    RUN_MAX_COMMANDS = 64, /* in one submission; more are submitted in several */
    PARAMS_WORDS = DEVICE_PARAMS_BYTES / 4,
    LAUNCH_WORDS = 4, /* `Launch` in launch.wgsl, with which each Params starts */
    TALLY_COUNTERS = 14,
};

/* As in tally.wgsl, followed by the operation's own counters. */
struct tally {
    uint32_t workgroups, cut_loops;
    uint32_t counters[TALLY_COUNTERS];
};

/* Of the two buffers that every run has. */
enum { RUN_PARAMS_BYTES = RUN_MAX_COMMANDS * DEVICE_PARAMS_BYTES, TALLY_BYTES = 64 };

struct run_needs {
    const struct buffer_need *scratch;
    size_t scratch_count;
    unsigned uploads; /* a ring: the host fills one while the GPU works on what the others held */
    uint64_t upload_bytes;
    uint64_t result_bytes; /* read back after the tally */
    uint64_t marks;        /* the most submissions that only copy */
};

/* The run's buffers, in the order in which they are borrowed. */
enum {
    RUN_RESULTS,
    RUN_PARAMS,
    RUN_TALLY,
    RUN_UPLOADS,
    RUN_SCRATCH = RUN_UPLOADS + RUN_MAX_UPLOADS,
    RUN_BUFFERS = RUN_SCRATCH + RUN_MAX_SCRATCH,
};

/* Zeroed, it is closed. */
struct run {
    struct gpu *gpu;
    struct buffer buffers[RUN_BUFFERS];
    unsigned uploads, next_upload;
    uint64_t upload_bytes;
    bool uploading, reading; /* that buffer is mapped, or about to be */

    uint32_t seal;
    uint32_t workgroups;                      /* the count that the tally must reach */
    uint32_t mark_room, mark_count, mark_sum; /* marks lie between the tally and the results */
    size_t result_bytes;                      /* that run_finish asked for */

    wmsm_error failure; /* the first while recording; run_submit reports it */
    size_t command_count, dispatch_count;
    struct command commands[RUN_MAX_COMMANDS + 1]; /* the last is for a mark */
    uint32_t params[RUN_MAX_COMMANDS][PARAMS_WORDS];
};

/* What the budget must leave for run_open. */
uint64_t run_needed_bytes(const struct run_needs *needs);
/* buffers_borrow and buffers_confirm for a closed run. */
wmsm_status run_open(struct run *run, struct gpu *gpu, const struct run_needs *needs,
                     wmsm_error *error);
wmsm_status run_confirm(struct run *run, wmsm_error *error);
/* Leaves the GPU fit for other tasks, wherever this one stopped. */
void run_close(struct run *run);

static inline const struct buffer *run_scratch(const struct run *run, size_t index) {
    return &run->buffers[RUN_SCRATCH + index];
}

/* Starts a tally. The counters start from `counters`, or from zero if that is NULL. */
wmsm_status run_begin(struct run *run, const uint32_t counters[TALLY_COUNTERS], wmsm_error *error);

struct dispatch {
    const struct pipeline *pipeline;
    wmsm_stage stage;
    uint64_t threads; /* rounded up to whole workgroups */
    uint32_t rows;    /* of `threads` each, for a 2-D dispatch; else 0 */
    const struct buffer *buffers[DEVICE_MAX_BINDINGS - 1]; /* after the tally */
    uint32_t params[PARAMS_WORDS - LAUNCH_WORDS];          /* its Params, after the Launch */
};

/* The grid of such a dispatch; WMSM_ERROR_LIMIT if the device cannot take it. */
wmsm_status dispatch_grid(const wmsm_limits *limits, const struct kernel *kernel,
                          uint32_t workgroup_size, uint64_t threads, uint32_t rows,
                          wmsm_extent *grid, wmsm_error *error);

/* These record a command, which sees the effects of those before it. Offsets and sizes are in bytes
 * and multiples of 4, and a copy's two buffers differ. */
void run_dispatch(struct run *run, const struct dispatch *dispatch);
void run_copy(struct run *run, wmsm_stage stage, const struct buffer *from, uint64_t from_offset,
              const struct buffer *to, uint64_t to_offset, uint64_t bytes);
void run_clear(struct run *run, wmsm_stage stage, const struct buffer *buffer, uint64_t offset,
               uint64_t bytes);
/* Copies `count` items of a vector, from `first` on. */
void run_copy_items(struct run *run, wmsm_stage stage, const struct gpu_vector *from,
                    uint64_t first, uint64_t count, const struct buffer *to, uint64_t to_offset);

/* Submits what was recorded. */
wmsm_status run_submit(struct run *run, wmsm_error *error);

/* A small write, which takes effect after earlier submissions and before the next one. */
wmsm_status run_write(struct run *run, const struct buffer *buffer, uint64_t offset,
                      const void *data, size_t bytes, wmsm_error *error);

/* The first `bytes` of the next upload buffer, once the GPU is done with what it held. */
wmsm_status run_map_upload(struct run *run, size_t bytes, void **memory, wmsm_error *error);
/* Unmaps it with that many bytes filled, for the next submission alone to read. */
const struct buffer *run_take_upload(struct run *run, size_t bytes);

/* Submits what was recorded, and asks for the tally and the first `bytes` of `results`, which may
 * be NULL. The time of that copy counts in `stage`. */
wmsm_status run_finish(struct run *run, wmsm_stage stage, const struct buffer *results,
                       size_t bytes, wmsm_error *error);
/* After the last run_finish: gives back all but the read-back buffer, for the next task to use. */
void run_return_buffers(struct run *run);

/* WMSM_PENDING until the work is done, and WMSM_ERROR_DEVICE unless the tally is full. Either
 * output may be NULL; `*results` lasts until run_done_reading or run_close. */
wmsm_status run_read(struct run *run, struct tally *tally, const void **results, wmsm_error *error);
void run_done_reading(struct run *run);

#endif
