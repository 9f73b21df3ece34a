/* From steps to submissions, and the evidence that they ran. A tally spans several submissions:
 *
 *     tally_open, (upload_map, submit_upload)*, submit_last, tally_read, tally_close */
#ifndef WMSM_GPU_SUBMIT_H
#define WMSM_GPU_SUBMIT_H

#include "gpu/state.h"

struct submission {
    const struct steps *steps;
    struct device_kernel *const *kernels;
    const struct gpu_bases *bases; /* NULL for the workspace's own */
};

wmsm_status tally_open(struct gpu *gpu, unsigned uploads, wmsm_error *error);
/* Lets the next submission count its digits; otherwise they fill all their room. */
wmsm_status tally_count_digits(struct gpu *gpu, wmsm_error *error);

/* The first `bytes` of the next upload buffer, once the GPU is done with what it held. */
wmsm_status upload_map(struct gpu *gpu, size_t bytes, void **memory, wmsm_error *error);
/* Gives it back unused. */
void upload_abandon(struct gpu *gpu);

/* Runs the steps after copying the first `bytes` of that buffer to the input buffer, unless they
 * fetch those themselves. */
wmsm_status submit_upload(struct gpu *gpu, size_t bytes, bool fetched,
                          const struct submission *submission, wmsm_error *error);

/* Runs the steps, and asks for the tally and the first `exported_bytes` of the export. */
wmsm_status submit_last(struct gpu *gpu, size_t exported_bytes, const struct submission *submission,
                        wmsm_error *error);

/* WMSM_ERROR_DEVICE unless the tally shows all the work done. `*exported` lasts until tally_close.
 */
wmsm_status tally_read(struct gpu *gpu, size_t exported_bytes, struct tally *tally,
                       const uint32_t **exported, wmsm_error *error);
void tally_close(struct gpu *gpu);

/* Leaves the GPU fit for another task, wherever this one stopped. */
void tally_abandon(struct gpu *gpu);

#endif
