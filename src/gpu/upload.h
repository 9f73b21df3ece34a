/* From the host's memory into upload buffers, on all threads: one alone would be the slowest stage
 * of a large job. */
#ifndef WMSM_GPU_UPLOAD_H
#define WMSM_GPU_UPLOAD_H

#include "gpu/run.h"

struct item_source {
    /* Writes items first .. first + count - 1, packed. It must not read `out`, which may be
     * write-combined memory. Several threads call it at once, and a range may be asked for again.
     */
    wmsm_status (*write)(const void *argument, uint64_t first, size_t count, void *out,
                         wmsm_error *error);
    const void *argument;
    size_t item_bytes;
};

/* Fills the run's next upload buffer with `count` items from `first` on, and takes it. After
 * WMSM_PENDING, ask again. A failure is that of the first bad item. */
wmsm_status upload_items(struct run *run, const struct item_source *source, uint64_t first,
                         size_t count, const struct buffer **upload, wmsm_error *error);

/* Fills items `*done` .. end - 1 of the vector, one upload buffer a submission. The last copy is
 * only recorded. After WMSM_PENDING, ask again. */
wmsm_status upload_vector(struct run *run, const struct item_source *source,
                          const struct gpu_vector *vector, uint64_t *done, uint64_t end,
                          wmsm_error *error);

/* Overwrites the run's upload buffers with zeros, counting them in `*wiped`. After WMSM_PENDING,
 * ask again. */
wmsm_status upload_wipe(struct run *run, unsigned *wiped, wmsm_error *error);

/* upload_wipe for a run that ends early and cannot be asked again. Natively it waits for the copies
 * that still read the buffers. Those that it cannot wipe, as in a browser, are released. */
void upload_wipe_now(struct run *run, unsigned wiped);

#endif
