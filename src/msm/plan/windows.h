/* How scalars are cut into signed digits, and where each window's buckets lie.
 *
 * Widths differ by at most one bit, so a window is "short" or, with one bit more, "long". A window
 * of b bits has 2^(b - 1) buckets. The reduction sees buckets as rows of equal length: a short
 * window is one row, and a long one is two, or one if short windows leave half of theirs empty. */
#ifndef WMSM_MSM_PLAN_WINDOWS_H
#define WMSM_MSM_PLAN_WINDOWS_H

#include "curve/group.h"

struct windows {
    unsigned count;
    unsigned short_bits;
    unsigned first_long; /* `count` if none is long */
    unsigned row_bits;   /* a row has 2^row_bits buckets */
    unsigned long_rows;
};

/* Whether scalars are reduced to the residue nearest zero before they are cut. */
bool scalars_are_reduced(const struct group *group, bool in_subgroup);

/* The bits that the windows of one copy of the bases cover, the last carry included. */
unsigned bits_per_copy(const struct group *group, bool in_subgroup, uint32_t copies);

/* Cuts `bits` into `count` windows. With `compact` no bucket is left unused; without it the host
 * has fewer rows to finish. */
struct windows windows_cut(unsigned bits, unsigned count, bool compact);

/* `window` may equal `count`, which gives the end of the last window. */
unsigned window_first_bit(const struct windows *windows, unsigned window);
unsigned window_first_row(const struct windows *windows, unsigned window);

unsigned window_bits(const struct windows *windows, unsigned window);
unsigned windows_widest(const struct windows *windows);

/* The widest window has 2^this keys. */
unsigned windows_key_bits(const struct windows *windows);

#endif
