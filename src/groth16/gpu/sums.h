/* A proof's work on the GPU, from the witness to the five sums. Each stage is queued behind the one
 * before it, and nothing comes back to the host until the sums do. */
#ifndef WMSM_GROTH16_GPU_SUMS_H
#define WMSM_GROTH16_GPU_SUMS_H

#include "groth16/finish.h"
#include "groth16/gpu/key.h"

/* The key is ready, and the task uses the vectors of `readiness`. `*sums` and `*window`, that of
 * the first MSMs, are set when it ends with WMSM_OK. However it ends, it has the GPU wipe its
 * buffers. */
wmsm_status gpu_sums_start(struct gpu_key *key, struct adapter *adapter,
                           struct key_readiness *readiness, const struct scalar_source *witness,
                           struct proof_sums *sums, uint32_t *window, struct task **task,
                           wmsm_error *error);

#endif
