#include "msm/plan/variant.h"

#include "base/error.h"
#include "base/integer.h"
#include "gpu/family.h"
#include "gpu/limits.h"
#include "runtime/tuning.h"

static wmsm_accumulator choose_accumulator(const struct group *group, const struct family *family,
                                           const wmsm_tuning *tuning) {
    if (tuning->accumulator) return tuning->accumulator;
    if (tuning->coop_g) return WMSM_ACCUMULATOR_COOP;
    if (tuning->stream_s) return WMSM_ACCUMULATOR_STREAM;
    return group->shape == SHAPE_EDWARDS ? WMSM_ACCUMULATOR_XYZZ : family->accumulator;
}

wmsm_status variant_choose(const struct group *group, const wmsm_adapter *adapter,
                           const wmsm_tuning *tuning, struct variant *variant, wmsm_error *error) {
    TRY(tuning_check(tuning, error));
    const struct family *family = family_find(adapter);
    const wmsm_accumulator accumulator = choose_accumulator(group, family, tuning);
    if (group->shape == SHAPE_EDWARDS && accumulator != WMSM_ACCUMULATOR_XYZZ)
        return fail(error, WMSM_ERROR_ARGUMENT,
                    "the %s accumulator needs a Weierstrass curve, and %s is an Edwards curve",
                    wmsm_accumulator_name(accumulator), group->name);
    wmsm_field layout;
    TRY(layout_choose(adapter, tuning->field, &layout, error));

    const bool large =
        group->degree == 2 || (group->element_bytes > 32 && layout != WMSM_FIELD_WIDE);
    const uint32_t threads =
        large && family->large_threads ? family->large_threads : family->threads;
    *variant = (struct variant){
        .group = group,
        .field = layout,
        .accumulator = accumulator,
        .threads = tuning->threads ? tuning->threads : threads,
        .window = tuning->window,
        .chunk = tuning->chunk,
    };
    variant->unrolled = family->unrolled && variant->field == WMSM_FIELD_WIDE;
    if (accumulator == WMSM_ACCUMULATOR_COOP)
        variant->coop_g = tuning->coop_g ? tuning->coop_g : family->coop_g;
    if (accumulator == WMSM_ACCUMULATOR_STREAM)
        variant->stream_s = tuning->stream_s ? tuning->stream_s : family->stream_s;
    return WMSM_OK;
}

const char *variant_reason(const struct variant *variant, const wmsm_adapter *adapter,
                           const wmsm_tuning *tuning) {
    if (tuning->accumulator || tuning->coop_g || tuning->stream_s) return "the caller's choice";
    if (variant->group->shape == SHAPE_EDWARDS) return "an Edwards curve has one accumulator";
    return family_find(adapter)->reason;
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

bool variant_compiles_slowly(const struct variant *variant) {
    return variant->field == WMSM_FIELD_NARROW &&
           variant->group->element_bytes * variant->group->degree > 32;
}

wmsm_tuning variant_tuning(const struct variant *variant) {
    return (wmsm_tuning){
        .size = sizeof(wmsm_tuning),
        .accumulator = variant->accumulator,
        .field = variant->field,
        .window = variant->window,
        .coop_g = variant->coop_g,
        .stream_s = variant->stream_s,
        .chunk = variant->chunk,
        .threads = variant->threads,
    };
}

bool variants_share_kernels(const struct variant *a, const struct variant *b) {
    return a->group == b->group && a->field == b->field && a->accumulator == b->accumulator &&
           a->coop_g == b->coop_g && a->stream_s == b->stream_s && a->unrolled == b->unrolled;
}
