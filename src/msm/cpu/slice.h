/* One task of Pippenger's method. The digits of all windows, lowest window first, form one sequence
 * of entries; a slice is a range of that sequence. */
#ifndef WMSM_MSM_CPU_SLICE_H
#define WMSM_MSM_CPU_SLICE_H

#include "base/control.h"
#include "msm/cpu/windows.h"

/* A part of one MSM, of at most a few million terms. */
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

/* Sums entries start .. end - 1. Slices that cover all entries add up to the pass's sum. */
wmsm_status slice_sum(const struct cpu_pass *pass, uint64_t start, uint64_t end,
                      struct adder *adder, group_point *sum, wmsm_error *error);

#endif
