/* What of a proving key lies on the context's first GPU, and how it gets there. */
#ifndef WMSM_GROTH16_GPU_KEY_H
#define WMSM_GROTH16_GPU_KEY_H

#include "groth16/density.h"
#include "groth16/gpu/quotient.h"
#include "msm/bases.h"

enum { IN_G1, IN_G2, PROOF_GROUPS };

/* Only the thread that has the queue's turn touches it. */
struct gpu_key {
    struct resident resident; /* attached while `matrix` is there */
    const struct proving_key *key;
    struct gpu_matrix matrix;
    struct quotient_plan plan; /* for the layout that ran last */
    struct base_set bases[PROOF_GROUPS];
    uint64_t proofs;
    uint32_t next_copies; /* of each point, from the next proof on; 0 for no change */
    bool copies_are_settled;
    struct placement placements[];
};

/* For a key that has loaded. It touches no GPU. */
wmsm_status gpu_key_create(wmsm_context *context, const struct proving_key *key,
                           struct gpu_key **made, wmsm_error *error);
/* Accepts NULL. */
void gpu_key_destroy(struct gpu_key *key);

/* What a proof with such a witness would cost on the adapter. It fails if none can run there. */
wmsm_status gpu_key_forecast(const struct gpu_key *key, struct adapter *adapter,
                             const wmsm_tuning *tuning, const struct query_densities *densities,
                             struct prospect *prospect, wmsm_error *error);

/* Starts every compile that a proof needs. */
void gpu_key_precompile(const struct gpu_key *key, struct adapter *adapter,
                        const wmsm_tuning *tuning);

/* How far one job has come in making a key ready. It starts zeroed. */
struct key_readiness {
    enum { KEY_COLD, KEY_TESTING, KEY_UPLOADING, KEY_PLACING } stage;
    struct task *task;
    wmsm_field layout;   /* of the quotient's kernels */
    const char *refusal; /* why that is not the first choice; else NULL */
    struct proof_vectors vectors;
    struct readiness bases[PROOF_GROUPS];
    bool is_timed;  /* set by the owner: the job is a proof, and may try another variant */
    double sums_ms; /* that the proof then took on the GPU */
};

/* Tests the kernels, makes the key resident as far as memory allows, and borrows one proof's
 * vectors. Bases that do not fit beside those vectors are left to be streamed. */
wmsm_status gpu_key_make_ready(struct gpu_key *key, struct adapter *adapter,
                               const wmsm_tuning *tuning, struct key_readiness *readiness,
                               wmsm_error *error);
/* Whether a job that ended with `status` should start over: after readiness_retry for either group,
 * or once another key has made room. */
bool key_readiness_retry(const struct gpu_key *key, struct gpu *gpu,
                         struct key_readiness *readiness, wmsm_status status);
/* Drops its tasks and returns its vectors. */
void key_readiness_stop(struct key_readiness *readiness);

/* Names the kernels in the job's report, says what did not fit, and learns from a proof's time. */
void gpu_key_report(const struct gpu_key *key, const struct key_readiness *readiness,
                    wmsm_job *job);

/* After a proof. It starts to compile the kernels for multiples if those would pay, and once that
 * has ended, has the next proof load the points again with them. */
void gpu_key_count_proof(struct gpu_key *key, struct gpu *gpu,
                         const struct key_readiness *readiness);

#endif
