#include <wmsm/dispatch.h>

#include <inttypes.h>

#include "base/error.h"
#include "base/integer.h"

enum { KIB = 1 << 10, MIB = 1 << 20, ROW_ALIGNMENT = 256 };

wmsm_limits wmsm_limits_portable(void) {
    return (wmsm_limits){
        .max_workgroup_size_x = 256,
        .max_workgroup_size_y = 256,
        .max_workgroup_size_z = 64,
        .max_invocations_per_workgroup = 256,
        .max_workgroups_per_dimension = 65535,
        .max_workgroup_storage_size = 16 * KIB,
        .max_storage_buffers_per_stage = 8,
        .max_uniform_binding_size = 64 * KIB,
        .max_storage_binding_size = (uint64_t)128 * MIB,
        .max_buffer_size = (uint64_t)256 * MIB,
    };
}

static wmsm_limits with_invocations(uint32_t invocations) {
    wmsm_limits limits = wmsm_limits_portable();
    limits.max_workgroup_size_x = invocations;
    limits.max_workgroup_size_y = invocations;
    limits.max_invocations_per_workgroup = invocations;
    return limits;
}

wmsm_limits wmsm_limits_compat(void) {
    wmsm_limits limits = with_invocations(128);
    limits.max_uniform_binding_size = 16 * KIB;
    return limits;
}

wmsm_limits wmsm_limits_desktop(void) {
    wmsm_limits limits = with_invocations(1024);
    limits.max_workgroup_storage_size = 32 * KIB;
    limits.max_storage_binding_size = (uint64_t)1024 * MIB;
    limits.max_buffer_size = (uint64_t)1024 * MIB;
    return limits;
}

/* The largest power of two within `bound`, or 1. */
static uint32_t power_of_two_within(uint32_t bound) { return 1U << bit_length(bound >> 1); }

uint32_t wmsm_workgroup_1d(const wmsm_limits *limits, uint32_t preferred) {
    const uint32_t most = MIN(limits->max_workgroup_size_x, limits->max_invocations_per_workgroup);
    return power_of_two_within(MIN(preferred, most));
}

wmsm_extent wmsm_workgroup_square(const wmsm_limits *limits, uint32_t preferred_side) {
    const uint32_t widest = MIN(limits->max_workgroup_size_x, limits->max_workgroup_size_y);
    uint32_t side = power_of_two_within(MIN(preferred_side, widest));
    while (side > 1 && (uint64_t)side * side > limits->max_invocations_per_workgroup) side /= 2;
    return (wmsm_extent){side, side, 1};
}

wmsm_status wmsm_dispatch_1d(const wmsm_limits *limits, uint64_t threads, uint32_t workgroup_size,
                             wmsm_extent *grid, wmsm_error *error) {
    if (!limits || !grid) return fail(error, WMSM_ERROR_ARGUMENT, "limits or grid is NULL");
    const uint64_t groups = divide_up(threads, MAX(workgroup_size, 1));
    const uint32_t most = MAX(limits->max_workgroups_per_dimension, 1);
    const uint64_t rows = divide_up(groups, most);
    if (rows > most)
        return fail(error, WMSM_ERROR_LIMIT,
                    "a dispatch of %" PRIu64 " workgroups exceeds the 2-D capacity of %u x %u",
                    groups, most, most);
    *grid = (wmsm_extent){(uint32_t)MIN(groups, most), (uint32_t)MAX(rows, 1), 1};
    return WMSM_OK;
}

wmsm_status wmsm_dispatch_2d(const wmsm_limits *limits, uint32_t rows, uint32_t columns,
                             wmsm_extent tile, uint32_t batch, wmsm_extent *grid,
                             wmsm_error *error) {
    if (!limits || !grid) return fail(error, WMSM_ERROR_ARGUMENT, "limits or grid is NULL");
    const wmsm_extent needed = {(uint32_t)divide_up(columns, MAX(tile.x, 1)),
                                (uint32_t)divide_up(rows, MAX(tile.y, 1)), MAX(batch, 1)};
    const uint32_t most = MAX(limits->max_workgroups_per_dimension, 1);
    if (needed.x > most || needed.y > most || needed.z > most)
        return fail(error, WMSM_ERROR_LIMIT,
                    "a dispatch of %u x %u x %u workgroups exceeds the limit of %u on an axis",
                    needed.x, needed.y, needed.z, most);
    *grid = needed;
    return WMSM_OK;
}

wmsm_status wmsm_row_pitch(uint32_t width, uint32_t height, uint32_t bytes_per_texel,
                           wmsm_row_layout *layout, wmsm_error *error) {
    if (!layout) return fail(error, WMSM_ERROR_ARGUMENT, "layout is NULL");
    const uint64_t unpadded = (uint64_t)width * bytes_per_texel;
    const uint64_t padded = round_up(unpadded, ROW_ALIGNMENT);
    if (padded > UINT32_MAX)
        return fail(error, WMSM_ERROR_LIMIT, "a row of %" PRIu64 " bytes exceeds a 32-bit pitch",
                    unpadded);
    *layout = (wmsm_row_layout){(uint32_t)unpadded, (uint32_t)padded, padded * height};
    return WMSM_OK;
}
