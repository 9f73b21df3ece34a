/* Plans for callers to read. */
#include <inttypes.h>
#include <stdlib.h>

#include "api/arguments.h"
#include "base/integer.h"
#include "gpu/limits.h"
#include "msm/plan/listing.h"

wmsm_status wmsm_plan_create(const wmsm_plan_query *query, wmsm_plan **plan, wmsm_error *error) {
    REQUIRE(plan, error);
    *plan = NULL;
    REQUIRE(query, error);
    wmsm_plan_query whole;
    TRY(SIZED_READ(wmsm_plan_query, &whole, query, error));
    whole.batch = MAX(whole.batch, 1);
    if (whole.batch > WMSM_MAX_BATCH || whole.count > WMSM_MAX_COUNT / whole.batch)
        return fail(error, WMSM_ERROR_LIMIT,
                    "%u MSMs of %" PRIu64 " terms exceed the limits of %u MSMs and %" PRIu64
                    " terms",
                    whole.batch, whole.count, WMSM_MAX_BATCH, WMSM_MAX_COUNT);
    if (whole.precompute > WMSM_MAX_PRECOMPUTE)
        return fail(error, WMSM_ERROR_LIMIT, "precompute is %u; it must be at most %d",
                    whole.precompute, WMSM_MAX_PRECOMPUTE);
    const struct group *group;
    wmsm_adapter adapter;
    wmsm_tuning tuning;
    TRY(curve_resolve(whole.curve, &group, error));
    TRY(limits_mode_check(whole.limits, error));
    TRY(SIZED_READ(wmsm_adapter, &adapter, whole.adapter, error));
    TRY(SIZED_READ(wmsm_tuning, &tuning, whole.tuning, error));
    whole.adapter = &adapter;
    whole.tuning = &tuning;

    wmsm_plan *made = calloc(1, sizeof *made);
    if (!made) return fail_memory(error);
    const wmsm_status status = plan_list(made, group, &whole, error);
    if (status == WMSM_OK)
        *plan = made;
    else
        wmsm_plan_destroy(made);
    return status;
}

wmsm_status wmsm_plan_summarize(const wmsm_plan *plan, wmsm_plan_summary *summary,
                                wmsm_error *error) {
    REQUIRE(plan, error);
    return SIZED_WRITE(wmsm_plan_summary, summary, &plan->summary, error);
}

wmsm_status wmsm_plan_get_dispatch(const wmsm_plan *plan, uint32_t index,
                                   wmsm_plan_dispatch *dispatch, wmsm_error *error) {
    REQUIRE(plan, error);
    if (index >= plan->summary.dispatch_count)
        return fail(error, WMSM_ERROR_ARGUMENT, "the plan has no dispatch %u", index);
    return SIZED_WRITE(wmsm_plan_dispatch, dispatch, &plan->dispatches[index], error);
}

wmsm_status wmsm_plan_get_buffer(const wmsm_plan *plan, uint32_t index, wmsm_plan_buffer *buffer,
                                 wmsm_error *error) {
    REQUIRE(plan, error);
    if (index >= plan->summary.buffer_count)
        return fail(error, WMSM_ERROR_ARGUMENT, "the plan has no buffer %u", index);
    const wmsm_plan_buffer whole = plan_listed_buffer(plan, index);
    return SIZED_WRITE(wmsm_plan_buffer, buffer, &whole, error);
}

void wmsm_plan_destroy(wmsm_plan *plan) {
    if (plan) free(plan->dispatches);
    free(plan);
}
