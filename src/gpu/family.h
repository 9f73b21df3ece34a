/* What we know of each family of GPUs: the only place where vendors differ. */
#ifndef WMSM_GPU_FAMILY_H
#define WMSM_GPU_FAMILY_H

#include "curve/group.h"

#include <wmsm/tuning.h>

struct profile {
    const char *reason; /* the family, the choice and whose measurement it rests on */
    wmsm_accumulator accumulator;
    uint32_t coop_g, stream_s; /* for whenever that accumulator runs */
    uint32_t threads;          /* that keep the device busy with arithmetic */
    uint32_t g2_threads;       /* the same over Fp2, if fewer fit */
    bool unrolled;             /* `wide` formulas over Fp inline each product */
    bool kernels_read_uploads; /* where the implementation lets them: see parts/fetch.wgsl */
    bool serial_compiles;
    /* Where jobs are so short that waking a thread counts, threads stay awake for this long. */
    double polling_ms;
    /* Rough figures, on the slow side, for BN254 with the family's usual field layout. */
    double additions_per_ms, call_ms, start_ms;
};

const struct profile *profile_find(const wmsm_adapter *adapter);

/* Every choice made: what the planner and the shader assembler take. */
struct variant {
    const struct group *group;
    wmsm_field field;
    wmsm_accumulator accumulator;
    uint32_t coop_g, stream_s; /* 0 under other accumulators */
    uint32_t threads;
    uint32_t window, chunk; /* 0: the planner chooses */
    bool unrolled;
};

/* Refuses values that no group or adapter could honour. */
wmsm_status tuning_check(const wmsm_tuning *tuning, wmsm_error *error);

/* Fills what `tuning` leaves open from the adapter's profile, and refuses what the group or the
 * adapter cannot do. `tuning` is whole: no NULL, no older size. */
wmsm_status variant_choose(const struct group *group, const wmsm_adapter *adapter,
                           const wmsm_tuning *tuning, struct variant *variant, wmsm_error *error);

/* Why the variant has its accumulator; static text. */
const char *variant_reason(const struct variant *variant, const wmsm_adapter *adapter,
                           const wmsm_tuning *tuning);

/* Roughly the time of one addition, with BN254's under `xyzz` as 1. */
double variant_addition_cost(const struct variant *variant);

wmsm_status limits_mode_check(wmsm_limits_mode mode, wmsm_error *error);

/* `adapter` as a device opened under `mode` presents itself. */
wmsm_adapter adapter_restrict(const wmsm_adapter *adapter, wmsm_limits_mode mode);

#endif
