#include "msm/forecast.h"

#include <math.h>

#include "msm/gpu/selftest.h"
#include "runtime/profile.h"

struct msm_sizes msm_sizes_of(const struct msm_batch *batch, double density) {
    struct msm_sizes sizes = {.msms = batch->count};
    for (const struct msm_terms *msm = batch->msms; msm < batch->msms + batch->count; msm++) {
        sizes.terms += (double)msm->count;
        if (!msm->vector) sizes.uploaded_terms += (double)msm->count;
    }
    sizes.live_terms = sizes.terms * density;
    return sizes;
}

double group_addition_cost(const struct group *group) {
    return variant_addition_cost(&(struct variant){.group = group});
}

double msm_gpu_ms(const struct family *family, const struct group *group,
                  const struct msm_sizes *sizes) {
    /* At about the best window, reducing the buckets adds a quarter. */
    const double window = fmax(log2(sizes->live_terms / sizes->msms + 1) - 4, 4);
    const double additions = 1.25 * sizes->live_terms * SCALAR_BITS / window;
    return group_addition_cost(group) * (family->call_ms + additions / family->additions_per_ms) +
           router_upload_ms(sizes->uploaded_terms * SCALAR_BYTES);
}

/* The time that a tuning measured replaces the family's guess. */
static double warm_ms(const struct base_set *bases, const struct adapter *adapter,
                      const struct msm_sizes *sizes) {
    const double ms = msm_gpu_ms(adapter->family, bases->group, sizes);
    struct record record;
    if (!profile_find(bases->context, &adapter->info, bases->group->name, &record)) return ms;
    const double count = ldexp(1, (int)record.log_count);
    const struct msm_sizes tuned = {1, count, count, count};
    return ms * record.microseconds / 1e3 / msm_gpu_ms(adapter->family, bases->group, &tuned);
}

static wmsm_status likely_variant(const struct base_set *bases, const struct adapter *adapter,
                                  const wmsm_tuning *tuning, struct variant *variant,
                                  wmsm_error *error) {
    const struct wish wish = base_set_wish(bases, adapter, tuning);
    struct selection selection;
    TRY(selection_prefer(bases->context, &adapter->info, adapter->gpu, &wish, &selection, error));
    *variant = selection.variant;
    return WMSM_OK;
}

wmsm_status base_set_forecast(const struct base_set *bases, struct adapter *adapter,
                              const wmsm_tuning *tuning, const struct msm_sizes *sizes,
                              struct prospect *prospect, wmsm_error *error) {
    struct variant variant;
    TRY(likely_variant(bases, adapter, tuning, &variant, error));
    const enum compile_state state =
        adapter->open ? variant_compile_state(adapter->gpu, &variant) : COMPILES_MISSING;
    if (state != COMPILES_ENDED)
        prospect->compiling_ms += router_compiling_ms(
            adapter->family, variant_addition_cost(
                                 &(struct variant){.group = bases->group, .field = variant.field}));
    prospect->compiling |= state == COMPILES_RUNNING;

    const struct placement *placement = &bases->placements[adapter->position];
    const double point_ms = router_upload_ms((double)group_host_point_bytes(bases->group));
    prospect->warm_ms += warm_ms(bases, adapter, sizes);
    if (placement->streamed)
        prospect->warm_ms += point_ms * sizes->terms;
    else if (!placement->bases.points)
        prospect->upload_ms += point_ms * (double)bases->count;
    return WMSM_OK;
}

void base_set_precompile(const struct base_set *bases, struct adapter *adapter,
                         const wmsm_tuning *tuning) {
    struct variant variant;
    if (likely_variant(bases, adapter, tuning, &variant, NULL) == WMSM_OK)
        variant_precompile(adapter->gpu, &variant);
    const struct wish wish = base_set_wish(bases, adapter, tuning);
    autotune_precompile(bases->context, adapter, &wish, bases->count);
}
