/* The calls that choose, prepare, test and tune an MSM's kernels. */
#include "api/arguments.h"
#include "api/job.h"
#include "gpu/limits.h"
#include "msm/jobs/jobs.h"

wmsm_status wmsm_adapter_choice(wmsm_context *context, uint32_t index, wmsm_curve curve,
                                wmsm_tuning *choice, const char **reason, wmsm_error *error) {
    REQUIRE(context, error);
    struct wish wish = {.tuning = &context->tuning};
    const wmsm_adapter *listed;
    TRY(curve_resolve(curve, &wish.group, error));
    TRY(context_listed_adapter(context, index, &listed, error));
    const wmsm_adapter adapter = adapter_restrict(listed, context->options.limits);
    struct selection selection;
    TRY(selection_prefer(context, &adapter, NULL, &wish, &selection, error));
    const wmsm_tuning whole = variant_tuning(&selection.variant);
    TRY(SIZED_WRITE(wmsm_tuning, choice, &whole, error));
    if (reason) *reason = selection.reason;
    return WMSM_OK;
}

static wmsm_status create(wmsm_context *context, wmsm_curve curve, const wmsm_tuning *given,
                          bool exactly, wmsm_job **job, wmsm_error *error) {
    REQUIRE(job, error);
    *job = NULL;
    REQUIRE(context, error);
    const struct group *group;
    wmsm_tuning tuning;
    TRY(curve_resolve(curve, &group, error));
    TRY(tuning_read(&tuning, given, error));
    return prepare_job_create(context, group, &tuning, exactly, job, error);
}

wmsm_status wmsm_prepare(wmsm_context *context, wmsm_curve curve, wmsm_error *error) {
    wmsm_job *job;
    TRY(create(context, curve, NULL, false, &job, error));
    return job_complete(job, NULL, error);
}

wmsm_status wmsm_prepare_start(wmsm_context *context, wmsm_curve curve, wmsm_job **job,
                               wmsm_error *error) {
    return job_launch(create(context, curve, NULL, false, job, error), job);
}

wmsm_status wmsm_selftest_start(wmsm_context *context, wmsm_curve curve, const wmsm_tuning *tuning,
                                wmsm_job **job, wmsm_error *error) {
    return job_launch(create(context, curve, tuning, true, job, error), job);
}

wmsm_status wmsm_tune_start(wmsm_context *context, const wmsm_tune_request *request, wmsm_job **job,
                            wmsm_error *error) {
    REQUIRE(job, error);
    *job = NULL;
    REQUIRE(context, error);
    REQUIRE(request, error);
    wmsm_tune_request whole;
    const struct group *group;
    TRY(SIZED_READ(wmsm_tune_request, &whole, request, error));
    TRY(curve_resolve(whole.curve, &group, error));
    TRY(at_most("log_count", whole.log_count, MAX_TUNED_LOG_COUNT, error));
    return job_launch(tune_job_create(context, group, &whole, job, error), job);
}
