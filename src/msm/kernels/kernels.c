#include "msm/kernels/kernels.h"

#include <string.h>

#include "base/embedded.h"
#include "base/integer.h"

static wmsm_status print(struct text *out, const struct shader *shader, wmsm_error *error);

const struct kernel_info kernel_infos[KERNELS] = {
    [KERNEL_DECODE] = {{"decode", "rw", print}, {"raw_points"}, true, false},
    [KERNEL_DECOMPRESS] = {{"decompress", "rw", print}, {"raw_points"}, true, false},
    [KERNEL_SUBGROUP] = {{"subgroup", "r", print}, {0}, true, false},
    [KERNEL_MULTIPLES] = {{"multiples", "w", print}, {0}, true, false},
    [KERNEL_CLEAR] = {{"clear", "w", print}, {0}, false, false},
    [KERNEL_DIGITS] = {{"digits", "rrrw", print}, {"cutter"}, false, false},
    [KERNEL_COUNT] = {{"count", "rw", print}, {"histogram", "tile"}, false, false},
    [KERNEL_SCAN] = {{"scan", "ww", print}, {0}, false, false},
    [KERNEL_SCATTER] = {{"scatter", "rww", print}, {"histogram", "tile"}, false, false},
    [KERNEL_XYZZ] = {{"accumulate_xyzz", "rrwwrww", print},
                     {"slices", "fetch", "exchange", "buckets"},
                     true,
                     false},
    [KERNEL_STREAM] = {{"accumulate_stream", "rrwwww", print}, {"slices", "walker"}, true, true},
    [KERNEL_COOP] = {{"accumulate_coop", "rrwww", print}, {"slices", "walker"}, true, true},
    [KERNEL_FOLD] = {{"fold", "ww", print}, {0}, true, true},
    [KERNEL_MERGE] = {{"merge", "www", print}, {"exchange", "team", "buckets"}, true, false},
    [KERNEL_SEGMENT_SUMS] = {{"segment_sums", "www", print}, {"buckets"}, true, false},
    [KERNEL_COMBINE] = {{"combine", "w", print}, {"exchange", "team"}, true, false},
    [KERNEL_EXPORT] = {{"export", "rw", print}, {"exchange", "team"}, true, false},
    [KERNEL_PARTITION] = {{"partition", "rrww", print}, {"cutter", "runs"}, false, false},
    [KERNEL_GATHER] = {{"gather", "rrw", print}, {"histogram", "runs"}, false, false},
};

enum kernel_id accumulator_kernel(wmsm_accumulator accumulator) {
    if (accumulator == WMSM_ACCUMULATOR_STREAM) return KERNEL_STREAM;
    return accumulator == WMSM_ACCUMULATOR_COOP ? KERNEL_COOP : KERNEL_XYZZ;
}

/* Under `shadow` a full addition that is written out outgrows the instruction cache. */
static bool gains_by_unrolling(enum kernel_id kernel, const struct group *group, wmsm_field field) {
    switch (kernel) {
    case KERNEL_XYZZ: return true;
    case KERNEL_STREAM:
    case KERNEL_COOP: return group->degree == 1;
    case KERNEL_SEGMENT_SUMS: return group->degree == 1 && field == WMSM_FIELD_WIDE;
    default: return false;
    }
}

/* The kernels that pass the points of `xyzz` from one to the next. */
static bool handles_sums(enum kernel_id kernel) {
    return kernel == KERNEL_XYZZ || (kernel >= KERNEL_MERGE && kernel <= KERNEL_EXPORT);
}

/* What becomes of the formulas that are asked for, in this kernel. */
static enum formulas formulas_in(enum kernel_id kernel, const struct group *group, wmsm_field field,
                                 enum formulas asked) {
    if (asked == FORMULAS_PROJECTIVE && group->small_b && handles_sums(kernel)) return asked;
    const bool unrolls = asked != FORMULAS_LOOPED && gains_by_unrolling(kernel, group, field);
    return unrolls ? FORMULAS_UNROLLED : FORMULAS_LOOPED;
}

bool shader_keeps_step(const struct shader *shader) {
    if (shader->kernel == &kernel_infos[KERNEL_XYZZ].kernel) return true;
    return shader->kernel == &kernel_infos[KERNEL_SEGMENT_SUMS].kernel &&
           shader->options[OPTION_FORMULAS] != FORMULAS_LOOPED;
}

struct shader shader_of(enum kernel_id kernel, const wmsm_limits *limits, const struct group *group,
                        wmsm_field field, uint32_t coop_g, enum formulas formulas) {
    struct shader shader = {.kernel = &kernel_infos[kernel].kernel,
                            .workgroup_size = kernel_workgroup_size(kernel, limits)};
    if (kernel == KERNEL_GATHER) shader.options[OPTION_GROUPED] = gather_capacity(limits);
    if (!kernel_infos[kernel].arithmetic) return shader;
    shader.subject = group;
    shader.subject_name = group->name;
    shader.layout = field;
    shader.options[OPTION_COOP_G] = kernel == KERNEL_COOP ? coop_g : 0;
    shader.options[OPTION_FORMULAS] = formulas_in(kernel, group, field, formulas);
    return shader;
}

static void print_part(struct text *out, const char *name) {
    embedded_print(out, "msm/kernels/parts", name);
}

static void print_flag(struct text *out, const char *name, bool value) {
    text_print(out, "const %s = %s;\n", name, value ? "true" : "false");
}

wmsm_status shader_print_library(struct text *out, const struct shader *shader, wmsm_error *error) {
    const struct group *group = shader->subject;
    print_part(out, "tally");
    if (!group) return WMSM_OK;
    struct limbs limbs;
    TRY(group_limbs(group, shader->layout, &limbs, error));
    text_print(out, "const COOP_G = %uu;\n", shader->options[OPTION_COOP_G]);
    const enum formulas formulas = shader->options[OPTION_FORMULAS];
    print_flag(out, "FETCHES", shader->options[OPTION_FETCHES]);
    /* An anchored sum of long elements takes all 255 registers, so few threads run at once. */
    print_flag(out, "PREFETCHES", formulas == FORMULAS_PROJECTIVE && group->element_bytes > 32);
    print_flag(out, "KEEPS_STEP", shader_keeps_step(shader));
    print_flag(out, "FILLS_INSTRUCTION_CACHE",
               formulas != FORMULAS_LOOPED && shader->layout != WMSM_FIELD_WIDE);
    return group_print_library(out, group, &limbs, formulas, error);
}

/* A variant of a part is another file that declares the same names. */
static void print_part_or_variant(struct text *out, const struct shader *shader, const char *name) {
    const struct group *group = shader->subject;
    const bool projective = shader->options[OPTION_FORMULAS] == FORMULAS_PROJECTIVE;
    if (strcmp(name, "buckets") == 0) name = projective ? "buckets_anchored" : "buckets_plain";
    print_part(out, name);
    if (strcmp(name, "team") != 0) return;
    const char *weierstrass = projective ? "team_projective" : "team_xyzz";
    print_part(out, group->shape == SHAPE_EDWARDS ? "team_edwards" : weierstrass);
}

static wmsm_status print(struct text *out, const struct shader *shader, wmsm_error *error) {
    const struct kernel_info *info = (const struct kernel_info *)shader->kernel;
    const struct group *group = shader->subject;
    if (info->affine && group->shape != SHAPE_WEIERSTRASS)
        return fail(error, WMSM_ERROR_ARGUMENT, "%s has no kernel %s: its curve is not Weierstrass",
                    group->name, info->kernel.name);
    TRY(shader_print_library(out, shader, error));
    for (size_t i = 0; i < COUNT_OF(info->parts) && info->parts[i]; i++)
        print_part_or_variant(out, shader, info->parts[i]);
    if (info == &kernel_infos[KERNEL_GATHER])
        text_print(out, "const GROUPED = %uu;\n", shader->options[OPTION_GROUPED]);
    const uint32_t coop_g = shader->options[OPTION_COOP_G];
    if (coop_g > 1) print_part(out, "exchange");
    if (coop_g) print_part(out, coop_g > 1 ? "share_group" : "share_none");
    embedded_print(out, "msm/kernels", info->kernel.name);
    return WMSM_OK;
}
