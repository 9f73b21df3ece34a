/* The two jobs that only compile and test: one as an MSM would, one on exactly a given variant. */
#include "api/arguments.h"
#include "api/context.h"
#include "api/job.h"
#include "api/selection.h"
#include "api/selftest.h"

struct preparation {
    wmsm_job job;
    const struct group *group;
    wmsm_tuning tuning;
};

static wmsm_status prepare_lane(wmsm_job *job, struct lane *lane, wmsm_error *error) {
    const struct preparation *preparation = (struct preparation *)job;
    return selection_settle(lane, preparation->group, &preparation->tuning, WMSM_FIELD_AUTO, error);
}

static wmsm_status prepare(wmsm_job *job, wmsm_error *error) {
    if (job->context->options.device == WMSM_DEVICE_CPU) {
        job_note(job, "the CPU was asked for");
        return WMSM_OK;
    }
    const wmsm_status status = lanes_run(job, prepare_lane, LANE_SELECTING, error);
    if (status == WMSM_OK) lanes_report(job, job->context->lane_count);
    return lanes_hand_over(job, status, error) ? WMSM_OK : status;
}

static wmsm_status test_lane(wmsm_job *job, struct lane *lane, wmsm_error *error) {
    const struct preparation *preparation = (struct preparation *)job;
    if (!lane->selftest) {
        TRY(selection_prefer(job->context, lane->index, preparation->group, &preparation->tuning,
                             &lane->selection, error));
        selftest_forget(lane, &lane->selection.variant);
    }
    return selftest_require(lane, &lane->selection.variant, 0, error);
}

static wmsm_status test(wmsm_job *job, wmsm_error *error) {
    TRY(lanes_run(job, test_lane, LANE_SELECTING, error));
    lanes_report(job, job->context->lane_count);
    return WMSM_OK;
}

static const struct job_kind preparing = {.step = prepare}, testing = {.step = test};

static wmsm_status create(wmsm_context *context, const struct job_kind *kind, wmsm_curve curve,
                          const wmsm_tuning *given, wmsm_job **job, wmsm_error *error) {
    REQUIRE(job, error);
    *job = NULL;
    REQUIRE(context, error);
    const struct group *group;
    wmsm_tuning tuning;
    TRY(curve_resolve(curve, &group, error));
    TRY(tuning_read(&tuning, given, error));

    struct preparation *preparation = job_create(context, kind, sizeof *preparation);
    if (!preparation) return fail_memory(error);
    preparation->group = group;
    preparation->tuning = tuning_over(&tuning, &context->tuning);
    *job = &preparation->job;
    return WMSM_OK;
}

wmsm_status wmsm_prepare(wmsm_context *context, wmsm_curve curve, wmsm_error *error) {
    wmsm_job *job;
    TRY(create(context, &preparing, curve, NULL, &job, error));
    return job_run(job, NULL, error);
}

wmsm_status wmsm_prepare_start(wmsm_context *context, wmsm_curve curve, wmsm_job **job,
                               wmsm_error *error) {
    TRY(create(context, &preparing, curve, NULL, job, error));
    queue_start(*job);
    return WMSM_OK;
}

wmsm_status wmsm_selftest_start(wmsm_context *context, wmsm_curve curve, const wmsm_tuning *tuning,
                                wmsm_job **job, wmsm_error *error) {
    TRY(create(context, &testing, curve, tuning, job, error));
    queue_start(*job);
    return WMSM_OK;
}
