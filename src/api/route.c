/* Under WMSM_DEVICE_AUTO a job goes where it is forecast to end first. A cold GPU has a start-up to
 * pay, and we cannot know how many jobs will follow. So the CPU keeps them until what they have
 * lost there equals that price: in all, never more than twice the cost of the best choice in
 * hindsight. A GPU that seems too slow, but has never been timed, earns its trial in the same way.
 */
#include "api/route.h"

#include <math.h>

#include "api/bases.h"
#include "api/context.h"
#include "api/job.h"
#include "api/selftest.h"
#include "base/clock.h"
#include "msm/cpu/cpu.h"

/* No GPU starts faster than this, or answers a call faster than that. Until so much is at stake
 * even listing the adapters would be a loss. */
static const double LEAST_START_MS = 300, LEAST_CALL_MS = 1;

/* Of a profile's start_ms; the rest is compiling, which grows with the cost of the field. */
static const double OPENING_SHARE = 0.4;

/* A profile is a guess for the slowest GPUs of a family, whose fastest are this many times as fast.
 */
static const double FAMILY_SPREAD = 20;

/* A subgroup check costs about as much as this many terms of an MSM. */
static const double TERMS_PER_CHECK = 8;

struct work {
    const struct group *group;
    uint32_t msms;
    double terms, live_terms;
    double cpu_ms; /* before correction */
};

struct gpu_time {
    double warm_ms; /* before correction */
    double start_ms;
    bool steady; /* nothing but the job itself remains to be done */
};

/* The time that a tuning measured replaces the profile's guess. */
static double lane_warm_ms(struct lane *lane, const struct work *work) {
    const struct profile *profile = profile_find(&lane->adapter);
    double ms = forecast_gpu_ms(profile, work->group, work->msms, work->terms, work->live_terms);
    struct record record;
    if (context_find_record(lane->context, &lane->adapter, work->group, &record)) {
        const double count = ldexp(1, (int)record.log_count);
        ms *= record.microseconds / 1e3 / forecast_gpu_ms(profile, work->group, 1, count, count);
    }
    return ms;
}

static double lane_start_ms(const struct lane *lane, const struct group *group) {
    const double start_ms = profile_find(&lane->adapter)->start_ms;
    const double compile_ms = (1 - OPENING_SHARE) * start_ms * sqrt(forecast_cost(group));
    return (lane->open ? 0 : OPENING_SHARE * start_ms) +
           (selftest_has_passed(lane, group) ? 0 : compile_ms);
}

static struct gpu_time gpu_time_of(wmsm_job *job, const struct work *work) {
    wmsm_context *context = job->context;
    wmsm_bases *bases = job->bases;
    const double point_ms = forecast_upload_ms((double)group_host_point_bytes(work->group));
    struct gpu_time time = {.steady = true};
    double speed = 0;
    for (uint32_t i = 0; i < context->lane_count; i++) {
        struct lane *lane = &context->lanes[i];
        const struct placement *placement = bases_placement(bases, lane);
        const double start_ms =
            lane_start_ms(lane, work->group) +
            (placement->resident || placement->streamed ? 0 : point_ms * (double)bases->count);
        speed +=
            1 / (lane_warm_ms(lane, work) + (placement->streamed ? point_ms * work->terms : 0));
        time.start_ms += start_ms;
        time.steady &= start_ms == 0;
    }
    time.warm_ms = 1 / speed;
    return time;
}

static wmsm_status find_usable_lanes(wmsm_context *context, wmsm_error *error) {
    TRY(lanes_find(context, error));
    for (uint32_t i = 0; i < context->lane_count; i++) {
        *error = context->lanes[i].given_up;
        TRY(error->status);
    }
    return WMSM_OK;
}

static void compare(wmsm_job *job, const struct work *work, double cpu_ms, struct route *route) {
    struct forecast *forecast = &job->context->forecast;
    const struct gpu_time gpu = gpu_time_of(job, work);
    const double warm_ms = forecast_correct(forecast, ON_GPU, route->class, gpu.warm_ms);
    const bool untried = !forecast_was_observed(forecast, ON_GPU, route->class);
    const double gain_ms = cpu_ms - warm_ms;
    const double hoped_ms = untried ? cpu_ms - warm_ms / FAMILY_SPREAD : gain_ms;

    route->to_gpu = hoped_ms > 0 && gain_ms + forecast->regret_ms >= gpu.start_ms;
    if (route->to_gpu) {
        route->forecast_ms = gpu.steady ? gpu.warm_ms : 0;
        if (gain_ms < gpu.start_ms) forecast->regret_ms = 0;
    } else {
        forecast->regret_ms += fmax(hoped_ms, 0);
    }

    job_note(job, "forecast at %.1f ms on the CPU and %.1f ms on the GPU", cpu_ms, warm_ms);
    if (gpu.start_ms >= 0.5) job_note(job, "the GPU needed %.0f ms to start", gpu.start_ms);
}

static wmsm_status choose(wmsm_job *job, const struct work *work, struct route *route,
                          wmsm_error *error) {
    wmsm_context *context = job->context;
    struct forecast *forecast = &context->forecast;
    route->class = forecast_class(work->group, work->live_terms);
    route->forecast_ms = work->cpu_ms;
    const double cpu_ms = forecast_correct(forecast, ON_CPU, route->class, work->cpu_ms);

    if (cpu_ms + forecast->regret_ms < LEAST_START_MS && !context_has_platform(context)) {
        forecast->regret_ms += fmax(cpu_ms - LEAST_CALL_MS, 0);
        job_note(job, "forecast at %.1f ms on the CPU, which is less than starting a GPU", cpu_ms);
    } else {
        const wmsm_status status = find_usable_lanes(context, error);
        if (status == WMSM_OK)
            compare(job, work, cpu_ms, route);
        else if (!lanes_hand_over(job, status, error))
            return status;
    }
    route->chosen_at_ms = clock_ms();
    return WMSM_OK;
}

/* False if the context leaves the choice to us. */
static bool is_fixed(wmsm_job *job, struct route *route) {
    const wmsm_device device = job->context->options.device;
    *route = (struct route){.chosen = true, .to_gpu = device == WMSM_DEVICE_GPU};
    if (device == WMSM_DEVICE_CPU) job_note(job, "the CPU was asked for");
    return device != WMSM_DEVICE_AUTO;
}

wmsm_status route_sum(wmsm_job *job, const struct msm_batch *batch, uint64_t terms, double density,
                      struct route *route, wmsm_error *error) {
    if (is_fixed(job, route)) return route->to_gpu ? lanes_find(job->context, error) : WMSM_OK;
    const struct work work = {batch->group, batch->count, (double)terms, (double)terms * density,
                              cpu_forecast_ms(job->context->pool, batch, density)};
    return choose(job, &work, route, error);
}

/* The host needs its own copy anyway, so only a subgroup check can be worth a GPU. */
wmsm_status route_load(wmsm_job *job, wmsm_check check, struct route *route, wmsm_error *error) {
    if (is_fixed(job, route)) return route->to_gpu ? lanes_find(job->context, error) : WMSM_OK;
    const struct group *group = job->bases->group;
    if (check != WMSM_CHECK_SUBGROUP || group->prime_order) {
        job_note(job, "the bases stay on the host until a job needs them on a GPU");
        return WMSM_OK;
    }
    const double terms = TERMS_PER_CHECK * (double)job->bases->count;
    const struct msm_terms like = {.count = (uint64_t)terms};
    const struct msm_batch batch = {.group = group, .msms = &like, .count = 1};
    const struct work work = {group, 1, terms, terms,
                              cpu_forecast_ms(job->context->pool, &batch, 1)};
    return choose(job, &work, route, error);
}

void route_observe(wmsm_context *context, const struct route *route) {
    if (route->forecast_ms > 0)
        forecast_observe(&context->forecast, route->to_gpu ? ON_GPU : ON_CPU, route->class,
                         route->forecast_ms, clock_ms() - route->chosen_at_ms);
}
