#include "msm/bases.h"

#include <stdlib.h>

#include "base/integer.h"
#include "msm/gpu/selftest.h"
#include "runtime/tuning.h"

void base_set_evict(struct base_set *bases) {
    for (uint32_t i = 0; i < context_most_adapters(bases->context); i++)
        placement_release(&bases->placements[i]);
}

static struct point_source host_source(const struct base_set *bases) {
    return (struct point_source){bases->group, point_layout_of_host(bases->group),
                                 bases->host_points, bases->count};
}

/* Without a host copy, the bases can be used only on this adapter and in this layout. */
static wmsm_status require_resident(const struct gpu_bases *resident,
                                    const struct selection *selection, wmsm_error *error) {
    if (!resident->points)
        return fail(error, WMSM_ERROR_DEVICE, "the bases were lost with the GPU: load them again");
    if (resident->layout == selection->variant.field) return WMSM_OK;
    if (selection->refusal)
        return fail(error, WMSM_ERROR_DEVICE, "%s; load the bases again in the narrow layout",
                    selection->refusal);
    return fail(error, WMSM_ERROR_ARGUMENT,
                "the bases were loaded in the %s layout, so a request cannot ask for %s",
                wmsm_field_name(resident->layout), wmsm_field_name(selection->variant.field));
}

static wmsm_status place(struct base_set *bases, struct adapter *adapter,
                         const struct first_load *first, struct readiness *readiness,
                         wmsm_error *error) {
    struct placement *placement = &bases->placements[adapter->position];
    if (!first && !bases->host_points)
        return require_resident(&placement->bases, &readiness->selection, error);
    const struct gpu_load load = {.variant = readiness->selection.variant,
                                  .source = first ? first->source : host_source(bases),
                                  .check = first ? first->check : WMSM_CHECK_NONE,
                                  .in_subgroup = bases->in_subgroup,
                                  .copies = bases->copies};
    return placement_fill(placement, adapter->gpu, &load, &readiness->placing, error);
}

bool readiness_retry(struct readiness *readiness, wmsm_status status) {
    if (!autotune_should_retry(&readiness->measurement, status)) return false;
    task_drop(&readiness->placing.task);
    *readiness = (struct readiness){.stage = SELECTING};
    return true;
}

/* Bases that the host has too can be loaded again in any layout. */
struct wish base_set_wish(const struct base_set *bases, const struct adapter *adapter,
                          const wmsm_tuning *tuning) {
    const wmsm_field loaded = bases->placements[adapter->position].bases.layout;
    return (struct wish){bases->group, tuning, bases->host_points ? WMSM_FIELD_AUTO : loaded};
}

wmsm_status base_set_make_ready(struct base_set *bases, struct adapter *adapter,
                                const wmsm_tuning *tuning, const struct first_load *first,
                                struct readiness *readiness, wmsm_error *error) {
    struct measurement *measurement = &readiness->measurement;
    struct wish wish = base_set_wish(bases, adapter, tuning);
    struct placement *placement = &bases->placements[adapter->position];
    if (readiness->stage == STEERING) {
        if (!placement->bases.points && !placement->streamed)
            autotune_precompile(bases->context, adapter, &wish, bases->count);
        /* In another layout, multiples would make the job wait for a compile and a long load. */
        const bool may_reload = bases->host_points && bases->copies == 1;
        TRY(autotune_steer(bases->context, adapter, &wish, may_reload, measurement,
                           &readiness->placing.task, error));
        readiness->stage = SELECTING;
    }
    if (measurement->is_trial) wish.tuning = &measurement->tuning;
    while (readiness->stage < COPYING) {
        if (readiness->stage == SELECTING) {
            TRY(selection_settle(bases->context, adapter, &wish, &readiness->selection,
                                 &readiness->placing.task, error));
            readiness->stage = PLACING;
        }
        const wmsm_status status = place(bases, adapter, first, readiness, error);
        /* The kernels of a load are tested only when it begins. If they fail, we choose again. */
        const bool refused = status == WMSM_ERROR_DEVICE &&
                             variant_refusal(adapter->gpu, &readiness->selection.variant);
        if (!refused) TRY(status);
        readiness->stage = refused ? SELECTING : COPYING;
    }
    if (readiness->stage == COPYING && !first)
        TRY(edwards_copy_update(&placement->edwards, adapter->gpu, &readiness->selection.variant,
                                &placement->bases, &readiness->placing.task, error));
    readiness->stage = READY;
    return WMSM_OK;
}

struct gpu_msm base_set_msm(const struct base_set *bases, const struct adapter *adapter,
                            const struct readiness *readiness, const struct msm_batch *batch,
                            struct scalar_sample sample) {
    const struct placement *placement = &bases->placements[adapter->position];
    struct gpu_msm msm = {.variant = readiness->selection.variant,
                          .batch = *batch,
                          .sample = sample,
                          .resident = placement->bases,
                          .streamed = host_source(bases)};
    if (edwards_copy_serves(&placement->edwards, &msm.variant))
        gpu_msm_use_edwards(&msm, &placement->edwards.bases);
    return msm;
}

void base_set_report(const struct base_set *bases, wmsm_job *job) {
    bool streamed = false, fewer_copies = false, would_lose = false;
    for (uint32_t i = 0; i < job->adapter_count; i++) {
        streamed |= !bases->placements[i].bases.points;
        fewer_copies |= bases->placements[i].bases.copies < bases->copies;
        would_lose |= bases->placements[i].multiples_would_lose;
    }
    if (streamed)
        job_note(job, "the bases do not fit the GPU and are streamed");
    else if (fewer_copies && would_lose)
        job_note(job,
                 "the multiples were left out: over 768 MiB of them would slow this GPU's sums");
    else if (fewer_copies)
        job_note(job, "the precomputed multiples do not fit the GPU");
}

void bases_unload(wmsm_bases *bases) {
    base_set_evict(&bases->set);
    free((void *)bases->set.host_points);
    bases->set.host_points = NULL;
}

static void bases_free(struct resource *resource) {
    bases_unload((wmsm_bases *)resource);
    free(resource);
}

wmsm_bases *bases_create(wmsm_context *context, const struct group *group,
                         const wmsm_points *points, const wmsm_tuning *tuning) {
    wmsm_bases *bases =
        calloc(1, sizeof *bases + context_most_adapters(context) * sizeof(struct placement));
    if (!bases) return NULL;
    resource_init(&bases->resource, context, bases_free);
    bases->set = (struct base_set){
        .context = context,
        .group = group,
        .count = points->count,
        .in_subgroup =
            group->prime_order || points->in_subgroup || points->check == WMSM_CHECK_SUBGROUP,
        .copies = MAX(points->precompute, 1),
        .placements = bases->placements,
    };
    bases->tuning = tuning_over(tuning, &context->tuning);
    /* This stands if the job that loads them never gets a turn. */
    error_describe(&bases->failure, WMSM_ERROR_CANCELLED, "the job was cancelled");
    return bases;
}
