/* How scalars are cut into signed digits, and where each window's buckets lie.
 *
 * Widths differ by at most one bit, so no window is short. A window of b bits has 2^(b - 1)
 * buckets. The reduction sees buckets as rows of equal length: a narrow window is one row, and a
 * wide one is two, or one if narrow windows leave half of theirs empty. */
#ifndef WMSM_MSM_PLAN_WINDOWS_H
#define WMSM_MSM_PLAN_WINDOWS_H

#include "curve/group.h"

struct windows {
    unsigned count;
    unsigned narrow_bits;
    unsigned first_wide; /* `count` if none is wide */
    unsigned row_bits;   /* a row has 2^row_bits buckets */
    unsigned wide_rows;
};

/* Whether the digits kernel reduces scalars to the residue nearest zero. */
bool scalars_are_reduced(const struct group *group, bool in_subgroup);

/* The bits that the windows of one copy of the bases cover, the last carry included. */
unsigned bits_per_copy(const struct group *group, bool in_subgroup, uint32_t copies);

/* `compact` wastes no buckets; the other way leaves the host fewer rows to finish. */
struct windows windows_cut(unsigned bits, unsigned count, bool compact);

/* These two also take `count`, for the end of the last window. */
unsigned window_first_bit(const struct windows *windows, unsigned window);
unsigned window_first_row(const struct windows *windows, unsigned window);

unsigned windows_widest(const struct windows *windows);

#endif
