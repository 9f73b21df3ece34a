/* Where loaded bases lie, and how they get to a lane. */
#include "api/bases.h"

#include <stdlib.h>

#include "api/context.h"
#include "api/job.h"

struct placement *bases_placement(wmsm_bases *bases, const struct lane *lane) {
    return &bases->placements[lane - bases->context->lanes];
}

struct point_source bases_on_host(const wmsm_bases *bases) {
    return (struct point_source){bases->group, point_layout_of_host(bases->group),
                                 bases->host_points, bases->count};
}

/* With no copy on the host, the bases can be used only as they lie. */
static wmsm_status require_resident(const struct placement *placement,
                                    const struct selection *selection, wmsm_error *error) {
    if (!placement->resident)
        return fail(error, WMSM_ERROR_DEVICE, "the bases were lost with the GPU: load them again");
    if (placement->field == selection->variant.field) return WMSM_OK;
    if (selection->refusal)
        return fail(error, WMSM_ERROR_DEVICE, "%s; load the bases again in the narrow layout",
                    selection->refusal);
    return fail(error, WMSM_ERROR_ARGUMENT,
                "the bases were loaded in the %s layout, so a request cannot ask for %s",
                wmsm_field_name(placement->field), wmsm_field_name(selection->variant.field));
}

wmsm_status bases_provide(wmsm_bases *bases, struct lane *lane, wmsm_error *error) {
    if (lane->stage != LANE_PLACING) return WMSM_OK;
    struct placement *placement = bases_placement(bases, lane);
    if (bases->host_points) {
        const struct gpu_load load = {.variant = lane->selection.variant,
                                      .source = bases_on_host(bases),
                                      .check = WMSM_CHECK_NONE,
                                      .in_subgroup = bases->in_subgroup,
                                      .copies = bases->copies};
        TRY(placement_fill(placement, lane, &load, error));
    } else {
        TRY(require_resident(placement, &lane->selection, error));
    }
    lane->stage = LANE_SUMMING;
    return WMSM_OK;
}

void bases_report(wmsm_job *job) {
    bool streamed = false, fewer_copies = false;
    for (uint32_t i = 0; i < job->context->lane_count; i++) {
        const struct placement *placement = &job->bases->placements[i];
        streamed |= !placement->resident;
        fewer_copies |= placement->copies < job->bases->copies;
    }
    if (streamed)
        job_note(job, "the bases do not fit the GPU and are streamed");
    else if (fewer_copies)
        job_note(job, "the precomputed multiples do not fit the GPU");
}

void bases_free(wmsm_bases *bases) {
    for (uint32_t i = 0; i < bases->context->lane_count; i++)
        placement_release(&bases->placements[i]);
    free(bases->host_points);
    free(bases);
}

uint64_t wmsm_bases_count(const wmsm_bases *bases) { return bases ? bases->count : 0; }

void wmsm_bases_destroy(wmsm_bases *bases) {
    if (bases) queue_discard(bases);
}
