#include "groth16/jobs/verify.h"

struct verify_job {
    wmsm_job job;
    struct claim claim;
};

static wmsm_status begin(wmsm_job *job, struct demand *demand, wmsm_error *error) {
    (void)job, (void)error;
    demand->device = WMSM_DEVICE_CPU;
    demand->reason = "proofs are verified on the CPU";
    return WMSM_OK;
}

static wmsm_status cpu_step(wmsm_job *job, wmsm_error *error) {
    return claim_verify(&((struct verify_job *)job)->claim, job->context->pool, job_control(job),
                        error);
}

static const struct operation verifying = {.begin = begin, .cpu_step = cpu_step};

wmsm_status verify_job_create(wmsm_context *context, const struct claim *claim, wmsm_job **job,
                              wmsm_error *error) {
    struct verify_job *self = job_create(context, &verifying, sizeof *self);
    if (!self) return fail_memory(error);
    self->claim = *claim;
    *job = &self->job;
    return WMSM_OK;
}
