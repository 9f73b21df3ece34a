/* One task of Pippenger's method. Lay the digits of all windows in one line, the lowest window
 * first; a slice is a stretch of that line. */
#ifndef WMSM_MSM_CPU_SLICE_H
#define WMSM_MSM_CPU_SLICE_H

#include "base/control.h"
#include "msm/cpu/windows.h"

/* Some millions of terms of one MSM, at most. */
struct cpu_pass {
    const struct group *group;
    const void *bases;
    const struct block *blocks;
    size_t block_count;
    bool halves;
    struct cpu_windows windows;
    struct control *control;
    unsigned progress; /* this pass's share of PROGRESS_FULL */
};

/* Of entries start .. end - 1. The sums of slices that tile the line add up to the pass's. */
wmsm_status slice_sum(const struct cpu_pass *pass, uint64_t start, uint64_t end,
                      struct adder *adder, group_point *sum, wmsm_error *error);

#endif
