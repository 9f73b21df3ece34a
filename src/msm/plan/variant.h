/* A variant is every choice behind an MSM's kernels, made from the caller's tuning and the
 * adapter's family. It is what the planner and the shader assembler take. */
#ifndef WMSM_MSM_PLAN_VARIANT_H
#define WMSM_MSM_PLAN_VARIANT_H

#include <wmsm/tuning.h>

#include "curve/group.h"
#include "msm/kernels/kernels.h"

struct variant {
    const struct group *group;
    wmsm_field field;
    wmsm_accumulator accumulator;
    uint32_t coop_g, stream_s; /* 0 under other accumulators */
    uint32_t threads;
    uint32_t wave; /* the most threads for a short stream; 0: the same */
    /* Under `xyzz`, so many threads may follow the others, whose slices are then `stretch` times as
     * long as theirs. */
    uint32_t short_wave, stretch;
    /* Of `xyzz`, and of segment_sums if it keeps in step; 0: as for other arithmetic. */
    uint32_t workgroup, reducing_workgroup;
    uint32_t window, chunk; /* 0: the planner chooses */
    bool unrolled;
    bool sorts_by_bins; /* where that pays */
};

/* Fills what `tuning` leaves open from the adapter's family, and refuses what the group or the
 * adapter cannot do. `tuning` is whole: no NULL, no older size. */
wmsm_status variant_choose(const struct group *group, const wmsm_adapter *adapter,
                           const wmsm_tuning *tuning, struct variant *variant, wmsm_error *error);

/* Whether its buckets hold the sums of curve/wgsl/anchored.wgsl. */
bool variant_has_anchors(const struct variant *variant);

/* A kernel as this variant runs it. */
struct shader variant_shader(const struct variant *variant, enum kernel_id kernel,
                             const wmsm_limits *limits);

/* Why the variant has its accumulator; static text. */
const char *variant_reason(const struct variant *variant, const wmsm_adapter *adapter,
                           const wmsm_tuning *tuning);

/* Roughly the time of one addition, with BN254's under `xyzz` as 1. */
double variant_addition_cost(const struct variant *variant);

/* Whether its kernels take many seconds to compile: up to 22 for BLS12-381's G2 on an H100. */
bool variant_compiles_slowly(const struct variant *variant);

/* The tuning that asks for exactly this variant. */
wmsm_tuning variant_tuning(const struct variant *variant);

/* Whether two variants differ only in sizes, and so share one self-test. */
bool variants_share_kernels(const struct variant *a, const struct variant *b);

#endif
