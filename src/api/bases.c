/* Loading bases. */
#include "api/bases.h"

#include "api/arguments.h"
#include "api/job.h"
#include "msm/jobs/jobs.h"

wmsm_status load_request_read(struct load_request *request, const wmsm_points *given,
                              wmsm_error *error) {
    wmsm_points *points = &request->points;
    struct point_source *source = &request->load.source;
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
    request->load.check = points->check;
    TRY(encoding_resolve(source->group, points->encoding, &source->layout, NULL, error));
    return tuning_read(&request->tuning, points->tuning, error);
}

wmsm_status load_create(wmsm_context *context, const struct load_request *request,
                        wmsm_bases **bases, wmsm_job **job, wmsm_error *error) {
    wmsm_bases *made =
        bases_create(context, request->load.source.group, &request->points, &request->tuning);
    if (!made) return fail_memory(error);
    const wmsm_status status = load_job_create(made, &request->load, job, error);
    if (status == WMSM_OK)
        *bases = made;
    else
        wmsm_bases_destroy(made);
    return status;
}

wmsm_status load_complete(wmsm_job *job, wmsm_bases **bases, wmsm_error *error) {
    const wmsm_status status = job_complete(job, NULL, error);
    if (status != WMSM_OK) {
        wmsm_bases_destroy(*bases);
        *bases = NULL;
    }
    return status;
}

static wmsm_status create(wmsm_context *context, const wmsm_points *points, wmsm_bases **bases,
                          wmsm_job **job, wmsm_error *error) {
    REQUIRE(context, error);
    struct load_request request;
    TRY(load_request_read(&request, points, error));
    return load_create(context, &request, bases, job, error);
}

wmsm_status wmsm_bases_load(wmsm_context *context, const wmsm_points *points, wmsm_bases **bases,
                            wmsm_error *error) {
    REQUIRE(bases, error);
    *bases = NULL;
    wmsm_job *job;
    TRY(create(context, points, bases, &job, error));
    return load_complete(job, bases, error);
}

wmsm_status wmsm_bases_load_start(wmsm_context *context, const wmsm_points *points,
                                  wmsm_bases **bases, wmsm_job **job, wmsm_error *error) {
    if (bases) *bases = NULL;
    if (job) *job = NULL;
    REQUIRE(bases, error);
    REQUIRE(job, error);
    return job_launch(create(context, points, bases, job, error), job);
}

uint64_t wmsm_bases_count(const wmsm_bases *bases) { return bases ? bases->set.count : 0; }

void wmsm_bases_destroy(wmsm_bases *bases) {
    if (bases) resource_destroy(&bases->resource);
}
