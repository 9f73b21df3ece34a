#include "groth16/jobs/prepare.h"

struct key_prepare_job {
    wmsm_job job;
    wmsm_groth16_key *key;
    struct key_readiness readiness;
};

static wmsm_status begin(wmsm_job *job, struct demand *demand, wmsm_error *error) {
    demand->device = WMSM_DEVICE_GPU;
    demand->one_adapter = true;
    return groth16_key_use(((struct key_prepare_job *)job)->key, error);
}

static wmsm_status gpu_step(wmsm_job *job, struct adapter *adapter, double *progress,
                            wmsm_error *error) {
    struct key_prepare_job *self = (struct key_prepare_job *)job;
    *progress = (double)self->readiness.stage / (KEY_PLACING + 1);
    struct gpu_key *key = self->key->gpu;
    for (;;) {
        const wmsm_status status =
            gpu_key_make_ready(key, adapter, &self->key->tuning, &self->readiness, error);
        if (!key_readiness_retry(key, adapter->gpu, &self->readiness, status)) return status;
    }
}

static wmsm_status gpu_finish(wmsm_job *job, wmsm_error *error) {
    (void)error;
    const struct key_prepare_job *self = (struct key_prepare_job *)job;
    gpu_key_report(self->key->gpu, &self->readiness, job);
    return WMSM_OK;
}

static void gpu_stop(wmsm_job *job) {
    key_readiness_stop(&((struct key_prepare_job *)job)->readiness);
}

/* The CPU has nothing to prepare. */
static wmsm_status cpu_step(wmsm_job *job, wmsm_error *error) {
    (void)job, (void)error;
    return WMSM_OK;
}

static const struct operation preparing = {
    .begin = begin,
    .gpu_step = gpu_step,
    .gpu_finish = gpu_finish,
    .gpu_stop = gpu_stop,
    .cpu_step = cpu_step,
};

wmsm_status key_prepare_job_create(wmsm_context *context, wmsm_groth16_key *key, wmsm_job **job,
                                   wmsm_error *error) {
    struct key_prepare_job *self = job_create(context, &preparing, sizeof *self);
    if (!self) return fail_memory(error);
    self->key = key;
    return job_hand_out(&self->job, job_hold(&self->job, &key->resource, "key", error), job);
}
