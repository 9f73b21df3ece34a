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
    [KERNEL_XYZZ] = {{"accumulate_xyzz", "rrwwrw", print},
                     {"slices", "fetch", "exchange"},
                     true,
                     false},
    [KERNEL_STREAM] = {{"accumulate_stream", "rrwwww", print}, {"slices", "walker"}, true, true},
    [KERNEL_COOP] = {{"accumulate_coop", "rrwww", print}, {"slices", "walker"}, true, true},
    [KERNEL_FOLD] = {{"fold", "ww", print}, {0}, true, true},
    [KERNEL_MERGE] = {{"merge", "ww", print}, {"exchange", "team"}, true, false},
    [KERNEL_SEGMENT_SUMS] = {{"segment_sums", "ww", print}, {0}, true, false},
    [KERNEL_COMBINE] = {{"combine", "w", print}, {"exchange", "team"}, true, false},
    [KERNEL_EXPORT] = {{"export", "rw", print}, {"exchange", "team"}, true, false},
    [KERNEL_PARTITION] = {{"partition", "rrww", print}, {"cutter", "runs"}, false, false},
    [KERNEL_GATHER] = {{"gather", "rrw", print}, {"histogram", "runs"}, false, false},
};

enum {
    ARITHMETIC_WORKGROUP = WMSM_MAX_COOP_G, /* small, since each thread needs many registers */
    /* large, so that the sort writes long contiguous runs */
    TILE_WORKGROUP = 512,
    PARTITION_WORKGROUP = 1024,
    PLAIN_WORKGROUP = 256,
};

/* Workgroup memory: for each thread, and for variables of one word, which WebGPU rounds up. */
enum {
    SCATTER_BYTES = ENTRY_BYTES * TILE_ENTRIES + 4 * TILE_BINS,
    PARTITION_BYTES = 4 * PARTITION_SCALARS + 8 * PARTITION_BINS,
    GATHER_BYTES = 4 * TILE_BINS + 8 * GATHER_RUNS,
    LONE_WORD_BYTES = 16,
    GATHER_LONE_BYTES = 4 * LONE_WORD_BYTES,
};

enum kernel_id accumulator_kernel(wmsm_accumulator accumulator) {
    if (accumulator == WMSM_ACCUMULATOR_STREAM) return KERNEL_STREAM;
    return accumulator == WMSM_ACCUMULATOR_COOP ? KERNEL_COOP : KERNEL_XYZZ;
}

uint32_t kernel_workgroup_size(enum kernel_id kernel, const wmsm_limits *limits) {
    const uint32_t memory = limits->max_workgroup_storage_size;
    uint32_t most = kernel_infos[kernel].arithmetic ? ARITHMETIC_WORKGROUP : PLAIN_WORKGROUP;
    if (kernel == KERNEL_COUNT || kernel == KERNEL_SCATTER)
        most = MIN((memory - 2 * LONE_WORD_BYTES) / SCATTER_BYTES, TILE_WORKGROUP);
    if (kernel == KERNEL_PARTITION)
        most = MIN((memory - LONE_WORD_BYTES) / PARTITION_BYTES, PARTITION_WORKGROUP);
    /* Half its memory or more is left for the entries. */
    if (kernel == KERNEL_GATHER) most = MIN(memory / (2 * GATHER_BYTES), TILE_WORKGROUP);
    return wmsm_workgroup_1d(limits, most);
}

uint32_t gather_capacity(const wmsm_limits *limits) {
    enum { MOST_MEMORY = 48 << 10 };
    const uint32_t memory = MIN(limits->max_workgroup_storage_size, MOST_MEMORY) & ~15U;
    const uint32_t others =
        kernel_workgroup_size(KERNEL_GATHER, limits) * GATHER_BYTES + GATHER_LONE_BYTES;
    return (memory - MIN(memory, others)) / ENTRY_BYTES;
}

uint32_t kernel_workgroup_memory(enum kernel_id kernel, const struct shader *shader,
                                 uint32_t coordinate_bytes) {
    const uint32_t workgroup_size = shader->workgroup_size;
    const uint32_t maximum = workgroup_size * 4 + LONE_WORD_BYTES; /* for workgroup_max */
    const uint32_t exchange = workgroup_size * coordinate_bytes + maximum;
    switch (kernel) {
    case KERNEL_DIGITS: return 2 * LONE_WORD_BYTES;
    case KERNEL_COUNT: return workgroup_size * 4 * TILE_BINS + LONE_WORD_BYTES;
    case KERNEL_SCAN: return workgroup_size * 4 + LONE_WORD_BYTES;
    case KERNEL_SCATTER: return workgroup_size * SCATTER_BYTES + 2 * LONE_WORD_BYTES;
    case KERNEL_PARTITION: return workgroup_size * PARTITION_BYTES + LONE_WORD_BYTES;
    case KERNEL_GATHER:
        return workgroup_size * GATHER_BYTES + GATHER_LONE_BYTES +
               ENTRY_BYTES * shader->options[OPTION_GROUPED];
    case KERNEL_XYZZ: return maximum;
    case KERNEL_COOP: return shader->options[OPTION_COOP_G] > 1 ? exchange : 0;
    case KERNEL_MERGE:
    case KERNEL_COMBINE:
    case KERNEL_EXPORT: return exchange;
    default: return 0;
    }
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

struct shader shader_of(enum kernel_id kernel, const wmsm_limits *limits, const struct group *group,
                        wmsm_field field, uint32_t coop_g, bool unrolled) {
    struct shader shader = {.kernel = &kernel_infos[kernel].kernel,
                            .workgroup_size = kernel_workgroup_size(kernel, limits)};
    if (kernel == KERNEL_GATHER) shader.options[OPTION_GROUPED] = gather_capacity(limits);
    if (!kernel_infos[kernel].arithmetic) return shader;
    shader.subject = group;
    shader.subject_name = group->name;
    shader.layout = field;
    shader.options[OPTION_COOP_G] = kernel == KERNEL_COOP ? coop_g : 0;
    shader.options[OPTION_UNROLLED] = unrolled && gains_by_unrolling(kernel, group, field);
    return shader;
}

static void print_part(struct text *out, const char *name) {
    embedded_print(out, "msm/kernels/parts", name);
}

wmsm_status shader_print_library(struct text *out, const struct shader *shader, wmsm_error *error) {
    const struct group *group = shader->subject;
    print_part(out, "tally");
    if (!group) return WMSM_OK;
    struct limbs limbs;
    TRY(group_limbs(group, shader->layout, &limbs, error));
    text_print(out, "const COOP_G = %uu;\n", shader->options[OPTION_COOP_G]);
    text_print(out, "const FETCHES = %s;\n", shader->options[OPTION_FETCHES] ? "true" : "false");
    text_print(out, "const UNROLLED = %s;\n", shader->options[OPTION_UNROLLED] ? "true" : "false");
    const bool is_long = shader->options[OPTION_UNROLLED] && shader->layout != WMSM_FIELD_WIDE;
    text_print(out, "const FILLS_INSTRUCTION_CACHE = %s;\n", is_long ? "true" : "false");
    group_print_library(out, group, &limbs, shader->options[OPTION_UNROLLED]);
    return WMSM_OK;
}

/* A variant of a part is another file that declares the same names. */
static wmsm_status print(struct text *out, const struct shader *shader, wmsm_error *error) {
    const struct kernel_info *info = (const struct kernel_info *)shader->kernel;
    const struct group *group = shader->subject;
    if (info->affine && group->shape != SHAPE_WEIERSTRASS)
        return fail(error, WMSM_ERROR_ARGUMENT, "%s has no kernel %s: its curve is not Weierstrass",
                    group->name, info->kernel.name);
    TRY(shader_print_library(out, shader, error));
    for (size_t i = 0; i < COUNT_OF(info->parts) && info->parts[i]; i++) {
        print_part(out, info->parts[i]);
        if (strcmp(info->parts[i], "team") == 0)
            print_part(out, group->shape == SHAPE_EDWARDS ? "team_edwards" : "team_xyzz");
    }
    if (info == &kernel_infos[KERNEL_GATHER])
        text_print(out, "const GROUPED = %uu;\n", shader->options[OPTION_GROUPED]);
    const uint32_t coop_g = group ? shader->options[OPTION_COOP_G] : 0;
    if (coop_g > 1) print_part(out, "exchange");
    if (coop_g) print_part(out, coop_g > 1 ? "share_group" : "share_none");
    embedded_print(out, "msm/kernels", info->kernel.name);
    return WMSM_OK;
}
