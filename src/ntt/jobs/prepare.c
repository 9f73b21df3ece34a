/* The two operations that only compile and test: one as a transform would, one on exactly a given
 * layout. */
#include "gpu/limits.h"
#include "ntt/gpu/selftest.h"
#include "ntt/jobs/jobs.h"
#include "ntt/selection.h"

struct ntt_prepare_job {
    wmsm_job job;
    struct ntt_selection selection;
};

static struct ntt_selection *selection_of(wmsm_job *job) {
    return &((struct ntt_prepare_job *)job)->selection;
}

static wmsm_status begin(wmsm_job *job, struct demand *demand, wmsm_error *error) {
    (void)job, (void)error;
    demand->device = WMSM_DEVICE_GPU;
    demand->one_adapter = true;
    return WMSM_OK;
}

static wmsm_status settle(wmsm_job *job, struct adapter *adapter, double *progress,
                          wmsm_error *error) {
    *progress = 0;
    return ntt_selection_settle(selection_of(job), adapter, error);
}

static wmsm_status test_anew(wmsm_job *job, struct adapter *adapter, double *progress,
                             wmsm_error *error) {
    struct ntt_selection *selection = selection_of(job);
    *progress = 0;
    if (!selection->test) {
        TRY(layout_choose(&adapter->info, selection->asked, &selection->layout, error));
        const struct kernel_set set = ntt_kernel_set(selection->field, selection->layout);
        verdicts_forget(&adapter->gpu->verdicts, &set);
    }
    return ntt_require(adapter->gpu, selection->field, selection->layout, &selection->test, error);
}

static wmsm_status gpu_finish(wmsm_job *job, wmsm_error *error) {
    (void)error;
    ntt_selection_report(selection_of(job), job);
    return WMSM_OK;
}

static void gpu_stop(wmsm_job *job) { task_drop(&selection_of(job)->test); }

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
    .begin = begin,
    .gpu_step = test_anew,
    .gpu_finish = gpu_finish,
    .gpu_stop = gpu_stop,
};

wmsm_status ntt_prepare_job_create(wmsm_context *context, const struct field *field,
                                   wmsm_field layout, bool exactly, wmsm_job **job,
                                   wmsm_error *error) {
    struct ntt_prepare_job *prepare =
        job_create(context, exactly ? &testing : &preparing, sizeof *prepare);
    if (!prepare) return fail_memory(error);
    prepare->selection = (struct ntt_selection){.field = field, .asked = layout};
    *job = &prepare->job;
    return WMSM_OK;
}
