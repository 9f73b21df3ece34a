/* The operation that times variants on the first adapter, one choice after another: each candidate
 * is the best so far with one thing changed. */
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/integer.h"
#include "msm/gpu/selftest.h"
#include "msm/jobs/jobs.h"
#include "msm/jobs/workload.h"
#include "runtime/profile.h"
#include "runtime/tuning.h"

enum { DEFAULT_LOG_COUNT = 16, DEFAULT_BUDGET_MS = 30000 };

/* The first run of a trial allocates and is not counted. */
enum { RUNS = 6 };

/* A candidate must win by more than noise, and is dropped as soon as it is plainly slower. */
static const double WINS_BELOW = 0.97, HOPELESS_ABOVE = 1.5;

/* Compiles may use this much of the budget. The rest is kept for windows, which need none. */
static const double COMPILING_SHARE = 0.8;

struct change {
    wmsm_accumulator accumulator;
    wmsm_field field;
    uint32_t coop_g, stream_s;
    int window_by; /* bits more or less than the planner's window */
};

/* The changes most likely to help come first. G stays below the workgroup size, at which some
 * devices have been lost. */
static const struct change changes[] = {
    {0},
    {.accumulator = WMSM_ACCUMULATOR_XYZZ},
    {.accumulator = WMSM_ACCUMULATOR_STREAM},
    {.accumulator = WMSM_ACCUMULATOR_COOP, .coop_g = 1},
    {.field = WMSM_FIELD_WIDE},
    {.field = WMSM_FIELD_SHADOW},
    {.field = WMSM_FIELD_NARROW},
    {.accumulator = WMSM_ACCUMULATOR_STREAM, .stream_s = 8},
    {.accumulator = WMSM_ACCUMULATOR_STREAM, .stream_s = 32},
    {.accumulator = WMSM_ACCUMULATOR_STREAM, .stream_s = 128},
    {.accumulator = WMSM_ACCUMULATOR_COOP, .coop_g = 8},
    {.accumulator = WMSM_ACCUMULATOR_COOP, .coop_g = WMSM_MAX_COOP_G / 2},
    {.accumulator = WMSM_ACCUMULATOR_STREAM, .stream_s = 4},
    {.accumulator = WMSM_ACCUMULATOR_STREAM, .stream_s = 16},
    {.accumulator = WMSM_ACCUMULATOR_STREAM, .stream_s = 64},
    {.accumulator = WMSM_ACCUMULATOR_COOP, .coop_g = 2},
    {.accumulator = WMSM_ACCUMULATOR_COOP, .coop_g = 4},
    {.accumulator = WMSM_ACCUMULATOR_COOP, .coop_g = 16},
    {.window_by = -1},
    {.window_by = 1},
    {.window_by = -2},
    {.window_by = 2},
};

struct trial {
    struct variant variant;
    bool tested, placed;
    uint32_t window; /* the window that ran */
    unsigned runs;
    double run_began_ms, least_ms;
};

struct tuning_job {
    wmsm_job job;
    const struct group *group;
    uint32_t log_count, budget_ms;

    struct workload workload;
    struct placement placement;
    struct placing placing;
    struct task *task; /* a self-test or a sum */
    group_point sum;
    struct gpu_sums sums;

    size_t next_change;
    struct trial trials[COUNT_OF(changes)];
    size_t trial_count;
    bool in_trial; /* the last of `trials` is under way */
    const struct trial *best;
    uint32_t planned_window; /* the planner's window for the best variant */
    wmsm_error first_failure;
};

static double budget_spent(const struct tuning_job *tuning) {
    return (clock_ms() - tuning->job.began_ms) / tuning->budget_ms;
}

static bool was_tried(const struct tuning_job *tuning, const struct variant *variant) {
    for (size_t i = 0; i < tuning->trial_count; i++) {
        const struct variant *tried = &tuning->trials[i].variant;
        if (variants_share_kernels(tried, variant) && tried->window == variant->window) return true;
    }
    return false;
}

/* Returns false if the budget is spent, the variant was tried already, or the adapter or group does
 * not support it. Settings fixed by the context's tuning are not changed. */
static bool make_candidate(struct tuning_job *tuning, const struct change *change,
                           struct variant *variant) {
    wmsm_context *context = tuning->job.context;
    const struct trial *best = tuning->best;
    if (tuning->trial_count && budget_spent(tuning) > (change->window_by ? 1 : COMPILING_SHARE))
        return false;
    if (change->field == WMSM_FIELD_WIDE && !context->adapters->info.int64) return false;

    wmsm_tuning wanted = {.size = sizeof wanted,
                          .accumulator = change->accumulator,
                          .field = change->field,
                          .coop_g = change->coop_g,
                          .stream_s = change->stream_s};
    if (change->window_by) {
        const int window = (int)tuning->planned_window + change->window_by;
        if (!best || window < WMSM_MIN_WINDOW || window > WMSM_MAX_WINDOW) return false;
        wanted.window = (uint32_t)window;
    }
    if (best) {
        wmsm_tuning kept = variant_tuning(&best->variant);
        kept.threads = 0; /* derived from the other settings */
        wanted = tuning_over(&wanted, &kept);
    }
    wanted = tuning_over(&context->tuning, &wanted);
    wmsm_error *error = tuning->first_failure.status ? NULL : &tuning->first_failure;
    return variant_choose(tuning->group, &context->adapters->info, &wanted, variant, error) ==
               WMSM_OK &&
           !was_tried(tuning, variant);
}

static bool is_hopeless(const struct tuning_job *tuning, const struct trial *trial) {
    return trial->runs >= 2 && tuning->best &&
           trial->least_ms > HOPELESS_ABOVE * tuning->best->least_ms;
}

static wmsm_status time_runs(struct tuning_job *tuning, struct gpu *gpu, struct trial *trial,
                             wmsm_error *error) {
    const struct workload *workload = &tuning->workload;
    const struct gpu_msm msm = {.variant = trial->variant,
                                .batch = workload->batch,
                                .sample = uniform_sample(trial->variant.group),
                                .resident = tuning->placement.bases,
                                .streamed = workload->points};
    while (trial->runs < RUNS && !is_hopeless(tuning, trial)) {
        if (!tuning->task) {
            if (trial->runs >= 2 && budget_spent(tuning) > 1) break;
            trial->run_began_ms = clock_ms();
            TRY(gpu_msm_start(gpu, &msm, &tuning->sums, &tuning->task, error));
        }
        TRY(task_advance(&tuning->task, error));
        if (trial->runs++)
            trial->least_ms = fmin(trial->least_ms, clock_ms() - trial->run_began_ms);
        trial->window = tuning->sums.window;
        if (!workload_sums_to(workload, &tuning->sum))
            return fail(error, WMSM_ERROR_DEVICE, "the GPU gave a wrong sum while it was tuned");
    }
    return WMSM_OK;
}

static wmsm_status run_trial(struct tuning_job *tuning, struct gpu *gpu, struct trial *trial,
                             wmsm_error *error) {
    if (!trial->tested) {
        TRY(variant_require(gpu, &trial->variant, 0, &tuning->task, error));
        trial->tested = true;
    }
    if (!trial->placed) {
        const struct gpu_load load = {.variant = trial->variant,
                                      .source = tuning->workload.points,
                                      .check = WMSM_CHECK_NONE,
                                      .in_subgroup = tuning->workload.batch.in_subgroup,
                                      .copies = 1};
        TRY(placement_fill(&tuning->placement, gpu, &load, &tuning->placing, error));
        trial->placed = true;
    }
    return time_runs(tuning, gpu, trial, error);
}

/* A variant that fails is skipped, unless it lost the device. */
static wmsm_status finish_trial(struct tuning_job *tuning, struct gpu *gpu, wmsm_error *error) {
    struct trial *trial = &tuning->trials[tuning->trial_count - 1];
    const wmsm_status status = run_trial(tuning, gpu, trial, error);
    if (status == WMSM_PENDING || (status == WMSM_ERROR_DEVICE && gpu_is_lost(gpu))) return status;
    tuning->in_trial = false;

    if (status != WMSM_OK) {
        if (!tuning->first_failure.status) tuning->first_failure = *error;
    } else if (!tuning->best || trial->least_ms < WINS_BELOW * tuning->best->least_ms) {
        tuning->best = trial;
        if (!trial->variant.window) tuning->planned_window = trial->window;
    }
    return WMSM_OK;
}

static wmsm_status conclude(wmsm_job *job, wmsm_error *error) {
    struct tuning_job *tuning = (struct tuning_job *)job;
    const struct trial *best = tuning->best;
    if (!best) {
        *error = tuning->first_failure;
        return error->status;
    }
    struct record record = {
        .key = record_key_of(&job->context->adapters->info, tuning->group->name,
                             job->context->options.limits),
        .tuning = variant_tuning(&best->variant),
        .log_count = tuning->log_count,
        .microseconds = record_microseconds(best->least_ms),
    };
    record.tuning.chunk = record.tuning.threads = 0;
    /* that G runs only when asked for */
    if (record.tuning.coop_g == WMSM_MAX_COOP_G) record.tuning.coop_g = 0;
    TRY(profile_add(job->context, &record, 1, error));

    job_note(job, "the fastest of %zu variants, at %.3f ms for 2^%u terms", tuning->trial_count,
             best->least_ms, (unsigned)tuning->log_count);
    selection_report(&(struct selection){.variant = best->variant}, job);
    job->report.window = best->window;
    return WMSM_OK;
}

static wmsm_status begin(wmsm_job *job, struct demand *demand, wmsm_error *error) {
    (void)job, (void)error;
    demand->one_adapter = true;
    return WMSM_OK;
}

static wmsm_status gpu_step(wmsm_job *job, struct adapter *adapter, double *progress,
                            wmsm_error *error) {
    struct tuning_job *tuning = (struct tuning_job *)job;
    if (!tuning->workload.scalars)
        TRY(workload_create(&tuning->workload, tuning->group, (size_t)1 << tuning->log_count,
                            job->context->pool, job_control(job), error));

    const size_t change_count = COUNT_OF(changes);
    for (;;) {
        *progress =
            fmax(budget_spent(tuning), (double)tuning->next_change / ((double)change_count + 1));
        if (tuning->in_trial) TRY(finish_trial(tuning, adapter->gpu, error));
        if (tuning->next_change == change_count) return WMSM_OK;
        struct variant variant;
        tuning->in_trial = make_candidate(tuning, &changes[tuning->next_change++], &variant);
        if (tuning->in_trial)
            tuning->trials[tuning->trial_count++] =
                (struct trial){.variant = variant, .least_ms = INFINITY};
    }
}

static void gpu_stop(wmsm_job *job) {
    struct tuning_job *tuning = (struct tuning_job *)job;
    task_drop(&tuning->task);
    task_drop(&tuning->placing.task);
    placement_release(&tuning->placement);
    workload_free(&tuning->workload);
}

static const struct operation tuning_operation = {
    .begin = begin, .gpu_step = gpu_step, .gpu_finish = conclude, .gpu_stop = gpu_stop};

wmsm_status tune_job_create(wmsm_context *context, const struct group *group,
                            const wmsm_tune_request *request, wmsm_job **job, wmsm_error *error) {
    struct tuning_job *tuning = job_create(context, &tuning_operation, sizeof *tuning);
    if (!tuning) return fail_memory(error);
    tuning->group = group;
    tuning->log_count = request->log_count ? request->log_count : DEFAULT_LOG_COUNT;
    tuning->budget_ms = request->budget_ms ? request->budget_ms : DEFAULT_BUDGET_MS;
    tuning->sums.points = &tuning->sum;
    *job = &tuning->job;
    return WMSM_OK;
}
