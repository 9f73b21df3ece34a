/* The job that decodes and checks a caller's points. */
#include <inttypes.h>
#include <stdlib.h>

#include "api/arguments.h"
#include "api/bases.h"
#include "api/context.h"
#include "api/job.h"
#include "api/route.h"
#include "api/selection.h"
#include "base/integer.h"
#include "curve/presets.h"
#include "msm/cpu/cpu.h"

struct load {
    wmsm_job job;
    struct point_source source;
    wmsm_check check;
    struct route route;
};

static wmsm_status load_lane(wmsm_job *job, struct lane *lane, wmsm_error *error) {
    const struct load *load = (struct load *)job;
    wmsm_bases *bases = job->bases;
    TRY(selection_settle(lane, bases->group, &bases->tuning, WMSM_FIELD_AUTO, error));
    const struct gpu_load request = {.variant = lane->selection.variant,
                                     .source = load->source,
                                     .check = load->check,
                                     .in_subgroup = bases->in_subgroup,
                                     .copies = bases->copies};
    return placement_fill(bases_placement(bases, lane), lane, &request, error);
}

static wmsm_status load_host(struct load *load, wmsm_check check, wmsm_error *error) {
    wmsm_job *job = &load->job;
    wmsm_bases *bases = job->bases;
    const uint64_t bytes = bases->count * group_host_point_bytes(bases->group);
    if (bytes == (size_t)bytes) bases->host_points = malloc(MAX((size_t)bytes, 1));
    if (!bases->host_points)
        return fail(error, WMSM_ERROR_MEMORY,
                    "out of host memory: the bases need %" PRIu64 " bytes", bytes);
    return cpu_load(job->context->pool, &load->source, check, bases->host_points, &job->control,
                    error);
}

static uint32_t resident_lanes(const wmsm_bases *bases) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < bases->context->lane_count; i++)
        count += bases->placements[i].resident != NULL;
    return count;
}

static wmsm_status step(wmsm_job *job, wmsm_error *error) {
    struct load *load = (struct load *)job;
    const wmsm_context *context = job->context;
    if (!load->route.chosen) TRY(route_load(job, load->check, &load->route, error));

    if (load->route.to_gpu) {
        const wmsm_status status = lanes_run(job, load_lane, LANE_PLACING, error);
        if (status == WMSM_OK) {
            lanes_report(job, context->lane_count);
            bases_report(job);
        } else if (!lanes_hand_over(job, status, error)) {
            return status;
        }
    }
    const uint32_t resident = resident_lanes(job->bases);
    if (context->options.device == WMSM_DEVICE_GPU && resident == context->lane_count)
        return WMSM_OK;
    job_restart_progress(job);
    return load_host(load, resident ? WMSM_CHECK_NONE : load->check, error);
}

static void end(wmsm_job *job, wmsm_status status) {
    wmsm_bases *bases = job->bases;
    if (status == WMSM_OK) {
        bases->failure.status = WMSM_OK;
        return;
    }
    preset_suggest(&((struct load *)job)->source, &job->error);
    bases->failure = job->error;
    for (uint32_t i = 0; i < job->context->lane_count; i++)
        placement_release(&bases->placements[i]);
    free(bases->host_points);
    bases->host_points = NULL;
}

static const struct job_kind loading = {.step = step, .end = end};

static wmsm_status points_read(wmsm_points *points, struct point_source *source,
                               const wmsm_points *given, wmsm_error *error) {
    TRY(sized_check("wmsm_points", given, error));
    TRY(SIZED_READ(wmsm_points, points, given, error));
    TRY(curve_resolve(points->curve, &source->group, error));
    TRY(within_limit("points", points->count, WMSM_MAX_COUNT, error));
    TRY(at_most("check", points->check, WMSM_CHECK_NONE, error));
    TRY(at_most("in_subgroup", points->in_subgroup, 1, error));
    TRY(at_most("precompute", points->precompute, WMSM_MAX_PRECOMPUTE, error));
    TRY(at_most("reserved", points->reserved, 0, error));
    if (points->count) REQUIRE(points->bytes, error);

    source->bytes = points->bytes;
    source->count = points->count;
    return encoding_resolve(source->group, points->encoding, &source->layout, NULL, error);
}

static wmsm_bases *bases_create(wmsm_context *context, const struct group *group,
                                const wmsm_points *points, const wmsm_tuning *tuning) {
    const size_t lanes = MAX(context->options.adapter_count, 1);
    wmsm_bases *bases = calloc(1, sizeof *bases + lanes * sizeof(struct placement));
    if (!bases) return NULL;
    bases->context = context;
    bases->group = group;
    bases->count = points->count;
    bases->in_subgroup =
        group->prime_order || points->in_subgroup || points->check == WMSM_CHECK_SUBGROUP;
    bases->copies = MAX(points->precompute, 1);
    bases->tuning = tuning_over(tuning, &context->tuning);
    /* This stands if the job never gets a turn. */
    error_describe(&bases->failure, WMSM_ERROR_CANCELLED, "the job was cancelled");
    return bases;
}

static wmsm_status create(wmsm_context *context, const wmsm_points *given, wmsm_job **job,
                          wmsm_error *error) {
    REQUIRE(context, error);
    wmsm_points points;
    struct point_source source;
    wmsm_tuning tuning;
    TRY(points_read(&points, &source, given, error));
    TRY(tuning_read(&tuning, points.tuning, error));

    struct load *load = job_create(context, &loading, sizeof *load);
    if (load) load->job.bases = bases_create(context, source.group, &points, &tuning);
    if (!load || !load->job.bases) {
        free(load);
        return fail_memory(error);
    }
    load->source = source;
    load->check = points.check;
    *job = &load->job;
    return WMSM_OK;
}

wmsm_status wmsm_bases_load(wmsm_context *context, const wmsm_points *points, wmsm_bases **bases,
                            wmsm_error *error) {
    REQUIRE(bases, error);
    *bases = NULL;
    wmsm_job *job;
    TRY(create(context, points, &job, error));
    wmsm_bases *loaded = job->bases;
    const wmsm_status status = job_run(job, NULL, error);
    if (status == WMSM_OK)
        *bases = loaded;
    else
        wmsm_bases_destroy(loaded);
    return status;
}

wmsm_status wmsm_bases_load_start(wmsm_context *context, const wmsm_points *points,
                                  wmsm_bases **bases, wmsm_job **job, wmsm_error *error) {
    if (bases) *bases = NULL;
    if (job) *job = NULL;
    REQUIRE(bases, error);
    REQUIRE(job, error);
    TRY(create(context, points, job, error));
    *bases = (*job)->bases;
    queue_start(*job);
    return WMSM_OK;
}
