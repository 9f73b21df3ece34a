#include "msm/jobs/vectors.h"

/* The job owns the array. */
static struct msm_terms *terms_of(const struct msm_batch *batch, uint32_t msm) {
    return (struct msm_terms *)&batch->msms[msm];
}

static void point_at(struct msm_terms *terms, bool gpu_copy) {
    terms->vector = gpu_copy ? terms->owner->on_gpu : NULL;
    terms->scalars = terms->owner->host;
}

wmsm_status msm_vectors_hold(const struct msm_batch *batch, wmsm_job *job, wmsm_error *error) {
    for (uint32_t msm = 0; msm < batch->count; msm++)
        if (batch->msms[msm].owner)
            TRY(job_hold(job, &batch->msms[msm].owner->resource, "vectors", error));
    return WMSM_OK;
}

wmsm_status msm_vectors_locate(const struct msm_batch *batch, struct demand *demand,
                               wmsm_error *error) {
    for (uint32_t msm = 0; msm < batch->count; msm++) {
        struct msm_terms *terms = terms_of(batch, msm);
        if (!terms->owner) continue;
        TRY(scalar_vector_check(terms->owner, error));
        point_at(terms, !terms->owner->host); /* the host's copy shows how dense they are */
        if (terms->owner->host) continue;
        demand->device = WMSM_DEVICE_GPU;
        demand->reason = "its scalars are on the GPU";
        demand->one_adapter = true;
    }
    return WMSM_OK;
}

/* Over several adapters, or under a budget, a host's copy is staged like any other scalars. */
wmsm_status msm_vectors_upload(const struct msm_batch *batch, wmsm_job *job, struct gpu *gpu,
                               struct task **moving, wmsm_error *error) {
    if (job->adapter_count > 1 || job->context->options.max_memory) return WMSM_OK;
    for (uint32_t msm = 0; msm < batch->count; msm++) {
        struct msm_terms *terms = terms_of(batch, msm);
        if (!terms->owner) continue;
        TRY(scalar_vector_upload(terms->owner, gpu, moving, error));
        point_at(terms, true);
    }
    return WMSM_OK;
}

wmsm_status msm_vectors_fetch(const struct msm_batch *batch, wmsm_job *job, struct task **moving,
                              wmsm_error *error) {
    for (uint32_t msm = 0; msm < batch->count; msm++) {
        struct msm_terms *terms = terms_of(batch, msm);
        if (!terms->owner) continue;
        TRY(scalar_vector_fetch(terms->owner, job, moving, error));
        point_at(terms, false);
    }
    return WMSM_OK;
}
