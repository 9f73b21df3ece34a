/* From a caller's wishes and an adapter's profile to a variant. */
#include "base/error.h"
#include "base/integer.h"
#include "gpu/family.h"

enum { MAX_THREADS = 1 << 20 };

const char *wmsm_accumulator_name(wmsm_accumulator accumulator) {
    static const char *const names[] = {"auto", "xyzz", "stream", "coop"};
    return (size_t)accumulator < COUNT_OF(names) ? names[accumulator] : NULL;
}

const char *wmsm_field_name(wmsm_field field) {
    static const char *const names[] = {"auto", "wide", "shadow", "narrow"};
    return (size_t)field < COUNT_OF(names) ? names[field] : NULL;
}

wmsm_status tuning_check(const wmsm_tuning *tuning, wmsm_error *error) {
    if (!wmsm_accumulator_name(tuning->accumulator))
        return fail(error, WMSM_ERROR_ARGUMENT, "unknown accumulator %d", (int)tuning->accumulator);
    if (!wmsm_field_name(tuning->field))
        return fail(error, WMSM_ERROR_ARGUMENT, "unknown field layout %d", (int)tuning->field);
    if (tuning->window && (tuning->window < WMSM_MIN_WINDOW || tuning->window > WMSM_MAX_WINDOW))
        return fail(error, WMSM_ERROR_ARGUMENT, "the window is %u; it must be from %d to %d",
                    tuning->window, WMSM_MIN_WINDOW, WMSM_MAX_WINDOW);
    if (tuning->coop_g > WMSM_MAX_COOP_G || (tuning->coop_g & (tuning->coop_g - 1)))
        return fail(error, WMSM_ERROR_ARGUMENT, "G is %u; it must be a power of two up to %d",
                    tuning->coop_g, WMSM_MAX_COOP_G);
    if (tuning->stream_s > WMSM_MAX_STREAM_S)
        return fail(error, WMSM_ERROR_ARGUMENT, "S is %u; it must be at most %d", tuning->stream_s,
                    WMSM_MAX_STREAM_S);
    if (tuning->threads > MAX_THREADS)
        return fail(error, WMSM_ERROR_ARGUMENT, "%u GPU threads are more than the limit of %d",
                    tuning->threads, MAX_THREADS);
    if (!tuning->accumulator && tuning->coop_g && tuning->stream_s)
        return fail(error, WMSM_ERROR_ARGUMENT,
                    "G implies coop and S implies stream: name the accumulator");
    return WMSM_OK;
}

static wmsm_accumulator choose_accumulator(const struct group *group, const struct profile *profile,
                                           const wmsm_tuning *tuning) {
    if (tuning->accumulator) return tuning->accumulator;
    if (tuning->coop_g) return WMSM_ACCUMULATOR_COOP;
    if (tuning->stream_s) return WMSM_ACCUMULATOR_STREAM;
    return group->shape == SHAPE_EDWARDS ? WMSM_ACCUMULATOR_XYZZ : profile->accumulator;
}

wmsm_status variant_choose(const struct group *group, const wmsm_adapter *adapter,
                           const wmsm_tuning *tuning, struct variant *variant, wmsm_error *error) {
    TRY(tuning_check(tuning, error));
    const struct profile *profile = profile_find(adapter);
    const wmsm_accumulator accumulator = choose_accumulator(group, profile, tuning);
    if (group->shape == SHAPE_EDWARDS && accumulator != WMSM_ACCUMULATOR_XYZZ)
        return fail(error, WMSM_ERROR_ARGUMENT, "%s serves Weierstrass curves, and %s is none",
                    wmsm_accumulator_name(accumulator), group->name);
    if (tuning->field == WMSM_FIELD_WIDE && !adapter->int64)
        return fail(error, WMSM_ERROR_LIMIT,
                    "the wide field layout needs 64-bit integers, which this adapter lacks");

    const wmsm_field fastest = adapter->int64 ? WMSM_FIELD_WIDE : WMSM_FIELD_SHADOW;
    const uint32_t threads =
        group->degree == 2 && profile->g2_threads ? profile->g2_threads : profile->threads;
    *variant = (struct variant){
        .group = group,
        .field = tuning->field ? tuning->field : fastest,
        .accumulator = accumulator,
        .threads = tuning->threads ? tuning->threads : threads,
        .window = tuning->window,
        .chunk = tuning->chunk,
    };
    variant->unrolled = profile->unrolled && variant->field == WMSM_FIELD_WIDE;
    if (accumulator == WMSM_ACCUMULATOR_COOP)
        variant->coop_g = tuning->coop_g ? tuning->coop_g : profile->coop_g;
    if (accumulator == WMSM_ACCUMULATOR_STREAM)
        variant->stream_s = tuning->stream_s ? tuning->stream_s : profile->stream_s;
    return WMSM_OK;
}

const char *variant_reason(const struct variant *variant, const wmsm_adapter *adapter,
                           const wmsm_tuning *tuning) {
    if (tuning->accumulator || tuning->coop_g || tuning->stream_s) return "the caller's choice";
    if (variant->group->shape == SHAPE_EDWARDS) return "an Edwards curve has one accumulator";
    return profile_find(adapter)->reason;
}

double variant_addition_cost(const struct variant *variant) {
    enum { INVERSION = 30, XYZZ = 10, AFFINE = 6 }; /* in field multiplications */
    const struct group *group = variant->group;
    const double size = group->element_bytes / 32.0;
    double multiplications = XYZZ;
    if (variant->stream_s) multiplications = AFFINE + (double)INVERSION / variant->stream_s;
    if (variant->coop_g) multiplications = AFFINE + INVERSION + 2 * log2_up(variant->coop_g);
    return multiplications / XYZZ * size * size * (group->degree == 2 ? 3.5 : 1) *
           (variant->field == WMSM_FIELD_NARROW ? 2 : 1);
}

wmsm_status limits_mode_check(wmsm_limits_mode mode, wmsm_error *error) {
    if ((unsigned)mode <= WMSM_LIMITS_COMPAT) return WMSM_OK;
    return fail(error, WMSM_ERROR_ARGUMENT, "unknown limits mode %d", (int)mode);
}

wmsm_adapter adapter_restrict(const wmsm_adapter *adapter, wmsm_limits_mode mode) {
    wmsm_adapter restricted = *adapter;
    if (mode == WMSM_LIMITS_DEFAULT) restricted.limits = wmsm_limits_portable();
    if (mode == WMSM_LIMITS_COMPAT) restricted.limits = wmsm_limits_compat();
    return restricted;
}
