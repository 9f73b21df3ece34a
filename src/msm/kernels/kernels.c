/* WGSL declarations may come in any order, so a module is files one after another, and a variant is
 * another file with the same names. */
#include "msm/kernels/kernels.h"

#include "base/embedded.h"
#include "base/integer.h"

const struct kernel_info kernel_infos[KERNELS] = {
    [KERNEL_DECODE] = {"decode", {"raw_points"}, "rw", true, false},
    [KERNEL_DECOMPRESS] = {"decompress", {"raw_points"}, "rw", true, false},
    [KERNEL_SUBGROUP] = {"subgroup", {0}, "r", true, false},
    [KERNEL_MULTIPLES] = {"multiples", {0}, "w", true, false},
    [KERNEL_CLEAR] = {"clear", {0}, "w", false, false},
    [KERNEL_DIGITS] = {"digits", {0}, "rrrw", false, false},
    [KERNEL_COUNT] = {"count", {"tile"}, "rw", false, false},
    [KERNEL_SCAN] = {"scan", {0}, "ww", false, false},
    [KERNEL_SCATTER] = {"scatter", {"tile"}, "rww", false, false},
    [KERNEL_XYZZ] = {"accumulate_xyzz", {"slices", "fetch"}, "rrwwrw", true, false},
    [KERNEL_STREAM] = {"accumulate_stream", {"slices", "walker"}, "rrwwww", true, true},
    [KERNEL_COOP] = {"accumulate_coop", {"slices", "walker"}, "rrwww", true, true},
    [KERNEL_FOLD] = {"fold", {0}, "ww", true, true},
    [KERNEL_MERGE] = {"merge", {0}, "ww", true, false},
    [KERNEL_SEGMENT_SUMS] = {"segment_sums", {0}, "rw", true, false},
    [KERNEL_COMBINE] = {"combine", {0}, "w", true, false},
    [KERNEL_EXPORT] = {"export", {0}, "rw", true, false},
};

enum {
    ARITHMETIC_WORKGROUP = WMSM_MAX_COOP_G, /* small, since each thread needs many registers */
    TILE_WORKGROUP = 512,                   /* large, since a long tile writes long runs */
    PLAIN_WORKGROUP = 256,
    SCATTER_BYTES = 8 * TILE_ENTRIES + 4 * TILE_BINS, /* for each thread */
    LONE_WORD_BYTES = 16,                             /* WebGPU rounds each variable up to this */
};

uint32_t kernel_workgroup_size(enum kernel kernel, const wmsm_limits *limits) {
    if (kernel_infos[kernel].arithmetic) return wmsm_workgroup_1d(limits, ARITHMETIC_WORKGROUP);
    if (kernel != KERNEL_COUNT && kernel != KERNEL_SCATTER)
        return wmsm_workgroup_1d(limits, PLAIN_WORKGROUP);
    const uint32_t fitting =
        (limits->max_workgroup_storage_size - 2 * LONE_WORD_BYTES) / SCATTER_BYTES;
    return wmsm_workgroup_1d(limits, MIN(fitting, TILE_WORKGROUP));
}

uint32_t kernel_workgroup_memory(enum kernel kernel, uint32_t workgroup_size,
                                 uint32_t coordinate_bytes, uint32_t coop_g) {
    switch (kernel) {
    case KERNEL_DIGITS: return 2 * LONE_WORD_BYTES;
    case KERNEL_COUNT: return workgroup_size * 4 * TILE_BINS + LONE_WORD_BYTES;
    case KERNEL_SCAN: return workgroup_size * 4 + LONE_WORD_BYTES;
    case KERNEL_SCATTER: return workgroup_size * SCATTER_BYTES + 2 * LONE_WORD_BYTES;
    case KERNEL_COOP: return coop_g > 1 ? workgroup_size * coordinate_bytes + LONE_WORD_BYTES : 0;
    default: return 0;
    }
}

struct shader shader_of(enum kernel kernel, const wmsm_limits *limits, const struct group *group,
                        wmsm_field field, uint32_t coop_g, bool unrolled) {
    struct shader shader = {.kernel = kernel,
                            .workgroup_size = kernel_workgroup_size(kernel, limits)};
    if (!kernel_infos[kernel].arithmetic) return shader;
    shader.group = group;
    shader.field = field;
    shader.coop_g = kernel == KERNEL_COOP ? coop_g : 0;
    shader.unrolled = unrolled && group->shape == SHAPE_WEIERSTRASS && group->degree == 1 &&
                      (kernel == KERNEL_XYZZ || kernel == KERNEL_STREAM || kernel == KERNEL_COOP);
    return shader;
}

bool shader_equals(const struct shader *a, const struct shader *b) {
    return a->kernel == b->kernel && a->workgroup_size == b->workgroup_size &&
           a->group == b->group && a->field == b->field && a->coop_g == b->coop_g &&
           a->unrolled == b->unrolled;
}

wmsm_status shader_print_library(struct text *out, const struct shader *shader, wmsm_error *error) {
    const struct group *group = shader->group;
    struct limbs limbs;
    if (group) TRY(group_limbs(group, shader->field, &limbs, error));
    text_print(out, "const WORKGROUP = %uu;\nconst COOP_G = %uu;\n", shader->workgroup_size,
               shader->coop_g);
    embedded_print(out, "gpu", "launch");
    if (group) group_print_library(out, group, &limbs, shader->unrolled);
    return WMSM_OK;
}

wmsm_status shader_assemble(const struct shader *shader, char **wgsl, wmsm_error *error) {
    const struct kernel_info *info = &kernel_infos[shader->kernel];
    if (info->affine && shader->group->shape != SHAPE_WEIERSTRASS)
        return fail(error, WMSM_ERROR_ARGUMENT, "%s has no kernel %s: its curve is not Weierstrass",
                    shader->group->name, info->name);
    struct text out = {0};
    TRY(shader_print_library(&out, shader, error));
    for (size_t i = 0; i < COUNT_OF(info->parts) && info->parts[i]; i++)
        embedded_print(&out, "msm/kernels/parts", info->parts[i]);
    if (shader->coop_g)
        embedded_print(&out, "msm/kernels/parts",
                       shader->coop_g > 1 ? "share_group" : "share_none");
    embedded_print(&out, "msm/kernels", info->name);
    return text_finish(&out, wgsl, error);
}
