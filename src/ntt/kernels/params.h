/* What the host passes to each kernel. `struct NAME_params` is the Params of NAME.wgsl after their
 * Launch, where the members are explained. tests/wgsl/layouts.cmake compares the two. */
#ifndef WMSM_NTT_KERNELS_PARAMS_H
#define WMSM_NTT_KERNELS_PARAMS_H

#include <stdint.h>

struct powers_params {
    uint32_t parts, high, low, low_bits, low_mask, unused[3];
};

struct side_params {
    uint32_t inner_mask, reversed, unused[2];
};

struct pass_params {
    struct side_params input, output;
    struct powers_params before, after;
    uint32_t first_line, end_line, line_offset, line_mask, line_mirror;
    uint32_t levels, rows, row_mirror, group_lines, group_line_bits;
    uint32_t frequency_mask, twiddles, in_place;
};

struct reverse_params {
    uint32_t middles, middle_mirror, segments, source_low, target_low;
};

#endif
