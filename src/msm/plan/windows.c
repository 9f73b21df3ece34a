#include "msm/plan/windows.h"

#include "base/integer.h"
#include "msm/batch.h"

/* The kernel reduces by repeated subtraction, up to 2^256 / r times, so r must be large. */
bool scalars_are_reduced(const struct group *group, bool in_subgroup) {
    return in_subgroup && natural_bits(&group->constants()->r) > SCALAR_BITS - 8;
}

unsigned bits_per_copy(const struct group *group, bool in_subgroup, uint32_t copies) {
    const bool reduced = scalars_are_reduced(group, in_subgroup);
    const unsigned bits = reduced ? natural_bits(&group->constants()->r) - 1 : SCALAR_BITS;
    return (unsigned)divide_up(bits + 1, copies);
}

struct windows windows_cut(unsigned bits, unsigned count, bool compact) {
    struct windows windows = {count, bits / count, count - bits % count, 0, 1};
    const unsigned widest = windows_widest(&windows);
    /* The reduction needs two buckets in a row. */
    if (compact && widest > windows.short_bits && windows.short_bits > 1) windows.long_rows = 2;
    windows.row_bits = MAX(widest - windows.long_rows, 1);
    return windows;
}

static unsigned long_before(const struct windows *windows, unsigned window) {
    return window - MIN(window, windows->first_long);
}

unsigned window_first_bit(const struct windows *windows, unsigned window) {
    return window * windows->short_bits + long_before(windows, window);
}

unsigned window_first_row(const struct windows *windows, unsigned window) {
    return window + long_before(windows, window) * (windows->long_rows - 1);
}

unsigned window_bits(const struct windows *windows, unsigned window) {
    return windows->short_bits + (window >= windows->first_long);
}

unsigned windows_widest(const struct windows *windows) {
    return window_bits(windows, windows->count - 1);
}

unsigned windows_key_bits(const struct windows *windows) {
    return windows->row_bits + windows->long_rows - 1;
}
