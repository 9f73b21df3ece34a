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

/* Under `shadow` only the shortest coordinates leave an addition that fits an instruction cache,
 * and only `xyzz` keeps its threads close enough together to share that. We have timed it on
 * Weierstrass curves only. */
static bool unrolling_pays(const struct variant *variant) {
    const struct group *group = variant->group;
    return variant->field == WMSM_FIELD_WIDE ||
           (variant->field == WMSM_FIELD_SHADOW && group->shape == SHAPE_WEIERSTRASS &&
            group->degree * group->element_bytes <= 32 &&
            variant->accumulator == WMSM_ACCUMULATOR_XYZZ);
}

/* On NVIDIA a light accumulator takes 128 registers, a heavy one 255, and the others 168. */
static void fit_to_registers(struct variant *variant, const struct family *family) {
    const bool is_short = variant->group->degree * variant->group->element_bytes <= 32;
    const bool is_wide = variant->field == WMSM_FIELD_WIDE;
    const bool is_light =
        is_short && is_wide && variant->unrolled && variant->accumulator == WMSM_ACCUMULATOR_XYZZ;
    const bool is_long_and_anchored = !is_short && variant_has_anchors(variant);
    const bool is_heavy = variant->group->degree == 2 || is_long_and_anchored ||
                          (!is_wide && (!is_short || variant->unrolled));
    variant->threads = family->threads;
    if (is_light && family->light_threads) variant->threads = family->light_threads;
    if (is_heavy && family->heavy_threads) variant->threads = family->heavy_threads;
    variant->wave = is_heavy ? family->heavy_wave : 0;
    variant->workgroup = variant->reducing_workgroup = family->workgroup;
    /* A heavy workgroup fills a multiprocessor. A long anchored kernel is faster as two, of which
     * one can add while the other loads. */
    if (is_heavy && !is_long_and_anchored) variant->workgroup *= 2;
    /* Heavy workgroups end together, and leave no room for a short wave. */
    if (variant->accumulator == WMSM_ACCUMULATOR_XYZZ && !is_heavy)
        variant->short_wave = family->short_wave;
    variant->stretch = is_light ? 3 : 8; /* the best that we timed */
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

    *variant = (struct variant){
        .group = group,
        .field = layout,
        .accumulator = accumulator,
        .window = tuning->window,
        .chunk = tuning->chunk,
        .sorts_by_bins = family->sorts_by_bins,
    };
    variant->unrolled = family->unrolled && unrolling_pays(variant);
    fit_to_registers(variant, family);
    if (tuning->threads) variant->threads = tuning->threads;
    if (accumulator == WMSM_ACCUMULATOR_COOP)
        variant->coop_g = tuning->coop_g ? tuning->coop_g : family->coop_g;
    if (accumulator == WMSM_ACCUMULATOR_STREAM)
        variant->stream_s = tuning->stream_s ? tuning->stream_s : family->stream_s;
    return WMSM_OK;
}

bool variant_has_anchors(const struct variant *variant) {
    return variant->unrolled && variant->group->small_b &&
           variant->accumulator == WMSM_ACCUMULATOR_XYZZ;
}

static enum formulas formulas_of(const struct variant *variant) {
    if (variant_has_anchors(variant)) return FORMULAS_PROJECTIVE;
    return variant->unrolled ? FORMULAS_UNROLLED : FORMULAS_LOOPED;
}

struct shader variant_shader(const struct variant *variant, enum kernel_id kernel,
                             const wmsm_limits *limits) {
    struct shader shader = shader_of(kernel, limits, variant->group, variant->field,
                                     variant->coop_g, formulas_of(variant));
    const uint32_t in_step =
        kernel == KERNEL_XYZZ ? variant->workgroup : variant->reducing_workgroup;
    if (shader_keeps_step(&shader) && in_step)
        shader.workgroup_size = wmsm_workgroup_1d(limits, in_step);
    return shader;
}

const char *variant_reason(const struct variant *variant, const wmsm_adapter *adapter,
                           const wmsm_tuning *tuning) {
    if (tuning->accumulator || tuning->coop_g || tuning->stream_s) return "the caller's choice";
    if (variant->group->shape == SHAPE_EDWARDS) return "an Edwards curve has one accumulator";
    return family_find(adapter)->reason;
}

double variant_addition_cost(const struct variant *variant) {
    enum { INVERSION = 30, XYZZ = 10, EDWARDS = 7, AFFINE = 6 }; /* in field multiplications */
    const struct group *group = variant->group;
    const double size = group->element_bytes / 32.0;
    double multiplications = group->shape == SHAPE_EDWARDS ? EDWARDS : XYZZ;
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
