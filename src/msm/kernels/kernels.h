/* The kernels, and the assembly of each one's WGSL module. */
#ifndef WMSM_MSM_KERNELS_KERNELS_H
#define WMSM_MSM_KERNELS_KERNELS_H

#include "curve/library.h"
#include "gpu/shader.h"

enum kernel_id {
    KERNEL_DECODE,
    KERNEL_DECOMPRESS,
    KERNEL_SUBGROUP,
    KERNEL_MULTIPLES,
    KERNEL_CLEAR,
    KERNEL_DIGITS,
    KERNEL_COUNT,
    KERNEL_SCAN,
    KERNEL_SCATTER,
    KERNEL_XYZZ,
    KERNEL_STREAM,
    KERNEL_COOP,
    KERNEL_FOLD,
    KERNEL_MERGE,
    KERNEL_SEGMENT_SUMS,
    KERNEL_COMBINE,
    KERNEL_EXPORT,
    KERNEL_PARTITION,
    KERNEL_GATHER,
    KERNELS
};

enum { ENTRY_BYTES = 8 }; /* of the stream that the accumulators read */

/* Counts for each thread. A name starts with that of the WGSL file which it must agree with. */
enum {
    TILE_ENTRIES = 8,
    HISTOGRAM_SLOTS = 4,
    PARTITION_SCALARS = 4,
    PARTITION_BINS = 2,
    GATHER_RUNS = 2,
    GATHER_QUADS = 4,
};

enum { GATHER_BINS = 4 }; /* that one workgroup takes in turn */

/* The threads that share one addition in the merge and the reduction: see parts/team.wgsl. */
enum { TEAM_THREADS = 4 };

struct kernel_info {
    struct kernel kernel; /* its name is also its file's */
    const char *parts[4];
    bool arithmetic; /* it computes in a group's field; the others serve all groups */
    bool affine;     /* for Weierstrass curves only */
};

extern const struct kernel_info kernel_infos[KERNELS];

/* The indices of a shader's options. Its subject is the group, if the kernel is arithmetic. */
enum { OPTION_COOP_G, OPTION_FORMULAS, OPTION_FETCHES, OPTION_GROUPED };

enum kernel_id accumulator_kernel(wmsm_accumulator accumulator);

uint32_t kernel_workgroup_size(enum kernel_id kernel, const wmsm_limits *limits);

/* How many entries of a bin fit the gather kernel's workgroup memory. */
uint32_t gather_capacity(const wmsm_limits *limits);

/* The bytes of workgroup memory that the module declares. */
uint32_t kernel_workgroup_memory(enum kernel_id kernel, const struct shader *shader,
                                 uint32_t coordinate_bytes);

/* Zeroes the settings that this kernel ignores, so that equal modules compare equal. `formulas` is
 * the most that it may use. */
struct shader shader_of(enum kernel_id kernel, const wmsm_limits *limits, const struct group *group,
                        wmsm_field field, uint32_t coop_g, enum formulas formulas);

/* Whether a barrier keeps the workgroup in step, so that its threads share instruction fetches. */
bool shader_keeps_step(const struct shader *shader);

/* Appends the tally, the field and the curve: all that a kernel's own text can call. */
wmsm_status shader_print_library(struct text *out, const struct shader *shader, wmsm_error *error);

#endif
