/* What the host passes to each kernel. `struct NAME_params` is the Params of NAME.wgsl after their
 * Launch, where the members are explained. tests/wgsl/layouts.cmake compares the two. */
#ifndef WMSM_MSM_KERNELS_PARAMS_H
#define WMSM_MSM_KERNELS_PARAMS_H

#include <stdint.h>

struct clear_params {
    uint32_t words, threads;
};

struct cutting_params {
    uint32_t order[8];
    uint32_t reduces, copies, copy_step, base_quads, marker_quad;
    uint32_t windows, first_long, short_bits, short_radix, first_window, window_count, unused;
};

struct digits_params {
    struct cutting_params cutting;
    uint32_t scalar_count, piece_count, digits_each, short_keys, long_keys, sparse, room;
};

struct binning_params {
    uint32_t bins, bin_bits, window_tiles, tile_quads;
    uint32_t top_window, first_long, short_slot_bits, long_slot_bits;
};

struct partition_params {
    struct cutting_params cutting;
    struct binning_params binning;
    uint32_t first_scalar, count, first_base, starts_stream, rows, copies_used;
};

struct gather_params {
    struct binning_params binning;
    uint32_t tile_scale, copies_scale, first_base, tile_bases, first_key, short_keys, long_keys;
};

struct tile_params {
    uint32_t level, shift, slot_keys, slot_scale, room, anchor_mask, anchor_back;
};

struct scan_params {
    uint32_t level, quads;
};

struct slices_params {
    uint32_t stream, slices, shortest_slice, long_slices, stretch;
    uint32_t threads, first_head, fetch_words, room;
};

struct fold_params {
    uint32_t keys;
};

struct merge_params {
    uint32_t first_head, first, count;
};

struct segment_sums_params {
    uint32_t rows, segments, segment_bits, length;
};

struct combine_params {
    uint32_t total, half;
};

struct export_params {
    uint32_t rows, total, results, span, seal;
};

struct raw_points_params {
    uint32_t offsets[4];
    uint32_t count, first_point, first_base, copies;
    uint32_t point_bytes, padding, big_endian, unreduced;
    uint32_t flag_offset, flag_mask, flag_shift, tags, fill, checks_curve, sign_is_parity, unused;
    uint32_t to_montgomery[12];
};

struct subgroup_params {
    uint32_t count, first_point, first_base, copies;
};

struct multiples_params {
    uint32_t count, first_base, copies, bits;
};

struct to_edwards_params {
    uint32_t count, first_from, first_to, unused;
};

union msm_params {
    struct raw_points_params raw_points;
    struct subgroup_params subgroup;
    struct multiples_params multiples;
    struct clear_params clear;
    struct digits_params digits;
    struct partition_params partition;
    struct gather_params gather;
    struct tile_params tile;
    struct scan_params scan;
    struct slices_params slices;
    struct fold_params fold;
    struct merge_params merge;
    struct segment_sums_params segment_sums;
    struct combine_params combine;
    struct export_params export;
};

#endif
