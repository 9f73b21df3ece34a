/* How large each kernel's workgroups are, and how much memory they declare. */
#include "base/integer.h"
#include "msm/kernels/kernels.h"

enum {
    ARITHMETIC_WORKGROUP = WMSM_MAX_COOP_G, /* small, since each thread needs many registers */
    /* large, so that the sort writes long contiguous runs */
    TILE_WORKGROUP = 512,
    PARTITION_WORKGROUP = 1024,
    PLAIN_WORKGROUP = 256,
};

/* Workgroup memory: for each thread, and for variables of one word, which WebGPU rounds up. */
enum {
    SCATTER_BYTES = ENTRY_BYTES * TILE_ENTRIES + 4 * HISTOGRAM_SLOTS,
    PARTITION_BYTES = 4 * PARTITION_SCALARS + 8 * PARTITION_BINS,
    GATHER_BYTES = 4 * HISTOGRAM_SLOTS + 4 * GATHER_QUADS,
    LONE_WORD_BYTES = 16,
    GATHER_LONE_BYTES = 4 * LONE_WORD_BYTES,
};

/* The packed fields of parts/runs.wgsl, and the range in which gather.wgsl divides exactly. */
_Static_assert(HISTOGRAM_SLOTS *TILE_WORKGROUP <= 1 << 11, "a slot fits below the sign");
_Static_assert(PARTITION_SCALARS *PARTITION_WORKGROUP *WMSM_MAX_PRECOMPUTE <= 1 << 20,
               "a base's distance fits below the slot");
_Static_assert(GATHER_RUNS *TILE_WORKGROUP *WMSM_MAX_PRECOMPUTE <= 1 << 16,
               "copies_scale is exact");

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
    case KERNEL_COUNT: return workgroup_size * 4 * HISTOGRAM_SLOTS + LONE_WORD_BYTES;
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
