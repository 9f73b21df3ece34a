/* What the host passes to each kernel. `struct NAME_params` is the Params of NAME.wgsl after their
 * Launch, where the members are explained. tests/wgsl/layouts.cmake compares the two. */
#ifndef WMSM_GROTH16_GPU_PARAMS_H
#define WMSM_GROTH16_GPU_PARAMS_H

#include <stdint.h>

/* A `Row` of rows.wgsl. */
struct gpu_row {
    uint32_t place;                /* of its value, in that value's segment */
    uint32_t first_term, end_term; /* in its block */
};

struct rows_params {
    uint32_t first_row, row_count, team, team_bits, first_signal, signal_count;
};

enum operand_place { OPERAND_APART, OPERAND_IN_OUT, OPERAND_ABSENT };

struct products_params {
    uint32_t scale_low[4], scale_high[4], firsts[4], places[3], count;
};

#endif
