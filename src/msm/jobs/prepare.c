/* The two operations that only compile and test: one as an MSM would, one on exactly a given
 * variant. */
#include "msm/gpu/bins_verdict.h"
#include "msm/gpu/selftest.h"
#include "msm/gpu/to_edwards.h"
#include "msm/jobs/jobs.h"
#include "runtime/tuning.h"

struct preparation {
    struct selection selection;
    struct task *test;
    bool is_settled;
};

struct prepare_job {
    wmsm_job job;
    wmsm_tuning tuning;
    struct wish wish;
    struct preparation adapters[];
};

static wmsm_status begin(wmsm_job *job, struct demand *demand, wmsm_error *error) {
    (void)job, (void)error;
    demand->device = WMSM_DEVICE_GPU;
    return WMSM_OK;
}

static wmsm_status settle(wmsm_job *job, struct adapter *adapter, double *progress,
                          wmsm_error *error) {
    struct prepare_job *prepare = (struct prepare_job *)job;
    struct preparation *here = &prepare->adapters[adapter->position];
    *progress = 0;
    const struct variant *variant = &here->selection.variant;
    if (!here->is_settled)
        TRY(selection_settle(job->context, adapter, &prepare->wish, &here->selection, &here->test,
                             error));
    here->is_settled = true;
    if (!has_edwards_form(variant)) return WMSM_OK;

    /* Sums do without these kernels if they fail. */
    const wmsm_status status = edwards_require(adapter->gpu, variant, &here->test, error);
    return status == WMSM_PENDING || gpu_is_lost(adapter->gpu) ? status : WMSM_OK;
}

static wmsm_status test_anew(wmsm_job *job, struct adapter *adapter, double *progress,
                             wmsm_error *error) {
    struct prepare_job *prepare = (struct prepare_job *)job;
    struct preparation *here = &prepare->adapters[adapter->position];
    *progress = 0;
    if (!here->test) {
        TRY(selection_prefer(job->context, &adapter->info, NULL, &prepare->wish, &here->selection,
                             error));
        const struct kernel_set set = variant_kernel_set(&here->selection.variant);
        verdicts_forget(&adapter->gpu->verdicts, &set);
        verdicts_forget(&adapter->gpu->verdicts, &bins_kernel_set);
    }
    TRY(variant_require(adapter->gpu, &here->selection.variant, 0, &here->test, error));
    const char *refusal = bins_refusal(adapter->gpu);
    return refusal ? fail(error, WMSM_ERROR_DEVICE, "%s", refusal) : WMSM_OK;
}

static wmsm_status gpu_finish(wmsm_job *job, wmsm_error *error) {
    (void)error;
    for (uint32_t i = 0; i < job->adapter_count; i++)
        selection_report(&((struct prepare_job *)job)->adapters[i].selection, job);
    return WMSM_OK;
}

static void gpu_stop(wmsm_job *job) {
    for (uint32_t i = 0; i < job->adapter_count; i++)
        task_drop(&((struct prepare_job *)job)->adapters[i].test);
}

/* The CPU has nothing to prepare. */
static wmsm_status cpu_step(wmsm_job *job, wmsm_error *error) {
    (void)job, (void)error;
    return WMSM_OK;
}

static const struct operation preparing = {
    .begin = begin,
    .gpu_step = settle,
    .gpu_finish = gpu_finish,
    .gpu_stop = gpu_stop,
    .cpu_step = cpu_step,
};

static const struct operation testing = {
    .gpu_step = test_anew, .gpu_finish = gpu_finish, .gpu_stop = gpu_stop};

wmsm_status prepare_job_create(wmsm_context *context, const struct group *group,
                               const wmsm_tuning *tuning, bool exactly, wmsm_job **job,
                               wmsm_error *error) {
    struct prepare_job *prepare =
        job_create(context, exactly ? &testing : &preparing,
                   sizeof *prepare + context_most_adapters(context) * sizeof *prepare->adapters);
    if (!prepare) return fail_memory(error);
    prepare->tuning = tuning_over(tuning, &context->tuning);
    prepare->wish = (struct wish){group, &prepare->tuning, WMSM_FIELD_AUTO};
    *job = &prepare->job;
    return WMSM_OK;
}
