/* A caller's vector: scalars modulo r, on the host, on the context's first GPU, or on both. All but
 * its creation needs the queue's turn. */
#ifndef WMSM_RUNTIME_VECTOR_H
#define WMSM_RUNTIME_VECTOR_H

#include "field/residues.h"
#include "gpu/task.h"
#include "gpu/transfer.h"
#include "runtime/job.h"

struct wmsm_vector {
    struct resource resource;
    const struct field *field;
    uint64_t count;

    /* Plain values below r. A copy that exists is current; with neither, the values are lost. */
    uint8_t *host;
    struct gpu_vector *on_gpu;
    struct gpu *gpu;
    struct resident resident;
};

/* Host memory for so many scalars, zeroed, which the caller frees. */
wmsm_status scalars_allocate(uint64_t count, uint8_t **scalars, wmsm_error *error);

/* From a caller's scalars, or zeros if `source` has no bytes. */
wmsm_status scalar_vector_create(wmsm_context *context, const struct field *field, uint64_t count,
                                 const struct scalar_source *source, wmsm_vector **vector,
                                 wmsm_error *error);

/* WMSM_ERROR_DEVICE if its values are lost. */
wmsm_status scalar_vector_check(const wmsm_vector *vector, wmsm_error *error);

/* Each gives the vector new values, and takes them over. */
void scalar_vector_set_on_host(wmsm_vector *vector, uint8_t **values);
void scalar_vector_set_on_gpu(wmsm_vector *vector, struct gpu *gpu, struct gpu_vector **values);

/* Each makes that copy if it is missing, in a task that runs as `*moving`: the caller's to keep
 * between steps, and to drop if it gives up. The first is for a gpu_step on the first adapter, and
 * the second for a cpu_step. */
wmsm_status scalar_vector_upload(wmsm_vector *vector, struct gpu *gpu, struct task **moving,
                                 wmsm_error *error);
wmsm_status scalar_vector_fetch(wmsm_vector *vector, wmsm_job *job, struct task **moving,
                                wmsm_error *error);

/* For the end of a job that read the vector. Under a memory budget, a copy on the GPU stays only if
 * it is the only one. */
void scalar_vector_spare_memory(wmsm_vector *vector);

/* A sink that encodes into a caller's bytes. It borrows `target`. */
struct item_sink residue_sink(const struct residue_target *target);

/* A job that writes scalars first .. first + count - 1 to `target`, as its scalars from 0 on. */
wmsm_status read_job_create(wmsm_vector *vector, uint64_t first, uint64_t count,
                            const struct residue_target *target, wmsm_job **job, wmsm_error *error);

#endif
