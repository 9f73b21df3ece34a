#include "groth16/jobs/generate.h"

#include "groth16/test_key/files.h"

struct generate_job {
    wmsm_job job;
    wmsm_groth16_generate_request request;
};

static wmsm_status begin(wmsm_job *job, struct demand *demand, wmsm_error *error) {
    (void)job, (void)error;
    demand->device = WMSM_DEVICE_CPU;
    demand->reason = "test keys are made on the CPU";
    return WMSM_OK;
}

static wmsm_status cpu_step(wmsm_job *job, wmsm_error *error) {
    return test_files_write(&((struct generate_job *)job)->request, job->context->pool,
                            job_control(job), error);
}

static const struct operation generating = {.begin = begin, .cpu_step = cpu_step};

wmsm_status generate_job_create(wmsm_context *context, const wmsm_groth16_generate_request *request,
                                wmsm_job **job, wmsm_error *error) {
    struct generate_job *self = job_create(context, &generating, sizeof *self);
    if (!self) return fail_memory(error);
    self->request = *request;
    *job = &self->job;
    return WMSM_OK;
}
