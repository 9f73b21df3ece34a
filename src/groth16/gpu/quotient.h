/* From a witness on the host to the scalars of all five MSMs on the GPU: the upload, the rows, and
 * the transforms of the quotient. */
#ifndef WMSM_GROTH16_GPU_QUOTIENT_H
#define WMSM_GROTH16_GPU_QUOTIENT_H

#include "groth16/gpu/matrix.h"
#include "groth16/key.h"

/* What depends on a key and a layout, and not on the witness. */
struct quotient_plan {
    const struct proving_key *key; /* only its sizes, field and roots are read */
    wmsm_field layout;
    /* Two that extend the values to the shifted domain, and a third if H takes coefficients. */
    struct transform transforms[3];
    unsigned transform_count;
    field_element row_scale, plain_scale; /* for the products before and after the extension */
};

wmsm_status quotient_plan_make(struct gpu *gpu, const struct proving_key *key, wmsm_field layout,
                               struct quotient_plan *plan, wmsm_error *error);

/* A proof's vectors. Zeroed, there are none. */
struct proof_vectors {
    struct gpu_vector *signals, *quotient; /* the MSMs' scalars, plain */
    struct gpu_vector *values;             /* A w, B w and C w, one after another */
};

/* Borrows all three, or none. */
wmsm_status proof_vectors_create(struct gpu *gpu, const struct proving_key *key,
                                 uint64_t segment_items, struct proof_vectors *vectors,
                                 wmsm_error *error);
void proof_vectors_return(struct proof_vectors *vectors);

struct quotient_work {
    const struct quotient_plan *plan;
    const struct gpu_matrix *matrix;
    const struct scalar_source *witness;
    struct proof_vectors *vectors; /* the task returns `values` once it has submitted its work */
    void *host_copy;               /* receives the quotient too, for a test; else NULL */
};

/* It copies `work`, and asks for no self-test. It wipes its upload buffers before it ends. */
wmsm_status quotient_start(struct gpu *gpu, const struct quotient_work *work, struct task **task,
                           wmsm_error *error);

#endif
