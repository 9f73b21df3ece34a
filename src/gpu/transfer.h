/* One round trip to a GPU: a vector goes up, some work is recorded, and a vector comes down. Each
 * of the three may be left out. Its owner fills the first members, zeroes the rest, and steps it.
 */
#ifndef WMSM_GPU_TRANSFER_H
#define WMSM_GPU_TRANSFER_H

#include "gpu/upload.h"

struct item_sink {
    /* Takes items first .. first + count - 1, packed and aligned to 8. Several threads call it at
     * once. */
    void (*take)(const void *argument, uint64_t first, size_t count, const void *items);
    const void *argument;
};

/* Packed scalars of 32 bytes in the host's memory, as they are. */
struct item_source scalars_source(const void *scalars);
struct item_sink scalars_sink(void *scalars);

/* Hands `count` items to the sink on all threads, as its items from `first` on. */
void sink_fill(const struct item_sink *sink, struct pool *pool, uint64_t first, size_t count,
               size_t item_bytes, const void *items);

enum transfer_phase { TRANSFER_OPENING, TRANSFER_CONFIRMING, TRANSFER_UPLOADING, TRANSFER_READING };

/* Items of a vector on the GPU, and the index on the host's side of the first of them. */
struct transfer_range {
    const struct gpu_vector *vector; /* confirmed; NULL for none */
    uint64_t first, count, host_first;
};

/* The read-back buffer of one segment. */
struct transfer_piece {
    struct buffer buffer;
    size_t count;
    void *items; /* once it is mapped */
};

struct transfer {
    struct gpu *gpu;
    struct transfer_range up, down;
    struct item_source source;
    /* It gets nothing until all has arrived and the tally is full. So a failure leaves the host's
     * memory as it was, even where the output takes the place of the input. */
    struct item_sink sink;
    wmsm_status (*record)(void *argument, struct run *, wmsm_error *);
    void *argument;

    enum transfer_phase phase;
    struct run run;
    uint64_t uploaded;
    struct transfer_piece *pieces;
    size_t piece_count;
};

/* What the budget must leave for a transfer of so many bytes each way. */
uint64_t transfer_needed_bytes(uint64_t up_bytes, uint64_t down_bytes);

/* As the step of a task. */
wmsm_status transfer_step(struct transfer *transfer, wmsm_error *error);
/* From 0 to 1. */
double transfer_progress(const struct transfer *transfer);
/* Allowed at any moment. It leaves the transfer zeroed. */
void transfer_close(struct transfer *transfer);

#endif
