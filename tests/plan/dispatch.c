/* The grid arithmetic of <wmsm/dispatch.h>. */
#include "support/testing.h"

#include <wmsm/dispatch.h>

#include "support/random.h"

enum { AXIS = 65535 };

static void assert_extent(wmsm_extent extent, uint32_t x, uint32_t y, uint32_t z) {
    assert_memory_equal(&extent, (&(wmsm_extent){x, y, z}), sizeof extent);
}

static void workgroups_are_the_largest_power_of_two_that_fits(void **state) {
    (void)state;
    const wmsm_limits portable = wmsm_limits_portable(), compat = wmsm_limits_compat(),
                      desktop = wmsm_limits_desktop();
    assert_int_equal(wmsm_workgroup_1d(&portable, 0), 1);
    assert_int_equal(wmsm_workgroup_1d(&portable, 191), 128);
    assert_int_equal(wmsm_workgroup_1d(&portable, UINT32_MAX), 256);
    assert_int_equal(wmsm_workgroup_1d(&compat, 256), 128);
    assert_int_equal(wmsm_workgroup_1d(&desktop, 5000), 1024);

    assert_extent(wmsm_workgroup_square(&portable, 0), 1, 1, 1);
    assert_extent(wmsm_workgroup_square(&portable, UINT32_MAX), 16, 16, 1);
    assert_extent(wmsm_workgroup_square(&compat, 16), 8, 8, 1);
    assert_extent(wmsm_workgroup_square(&desktop, 63), 32, 32, 1);
    assert_extent(wmsm_workgroup_square(&desktop, 7), 4, 4, 1);

    wmsm_limits lopsided = desktop;
    lopsided.max_workgroup_size_x = 96;
    lopsided.max_workgroup_size_y = 5;
    assert_int_equal(wmsm_workgroup_1d(&lopsided, 1024), 64);
    assert_extent(wmsm_workgroup_square(&lopsided, 32), 4, 4, 1);
}

static wmsm_extent grid_for(uint64_t threads, uint32_t workgroup_size) {
    const wmsm_limits limits = wmsm_limits_portable();
    wmsm_extent grid;
    wmsm_error error;
    assert_ok(wmsm_dispatch_1d(&limits, threads, workgroup_size, &grid, &error), &error);
    return grid;
}

static void a_line_folds_only_past_the_limit_of_an_axis(void **state) {
    (void)state;
    assert_extent(grid_for(0, 64), 0, 1, 1);
    assert_extent(grid_for(64, 64), 1, 1, 1);
    assert_extent(grid_for(65, 64), 2, 1, 1);
    assert_extent(grid_for((uint64_t)64 * AXIS, 64), AXIS, 1, 1);
    assert_extent(grid_for((uint64_t)64 * AXIS + 1, 64), AXIS, 2, 1);
    assert_extent(grid_for((uint64_t)64 * AXIS * AXIS, 64), AXIS, AXIS, 1);

    const wmsm_limits limits = wmsm_limits_portable();
    wmsm_extent grid;
    assert_int_equal(wmsm_dispatch_1d(&limits, (uint64_t)64 * AXIS * AXIS + 1, 64, &grid, NULL),
                     WMSM_ERROR_LIMIT);
    assert_int_equal(wmsm_dispatch_1d(&limits, UINT64_MAX, 64, &grid, NULL), WMSM_ERROR_LIMIT);
}

static void a_folded_line_covers_its_threads_with_no_row_to_spare(void **state) {
    (void)state;
    struct random random = random_seeded(1);
    for (int i = 0; i < 10000; i++) {
        const uint32_t size = 1U << random_below(&random, 9);
        const uint64_t threads = 1 + random_below(&random, 1ULL << random_below(&random, 32));
        const wmsm_extent grid = grid_for(threads, size);
        assert_true(grid.x <= AXIS && grid.y <= AXIS && grid.z == 1);
        assert_true((uint64_t)grid.x * grid.y * size >= threads);
        assert_true((uint64_t)grid.x * (grid.y - 1) * size < threads);
    }
}

static void matrices_are_tiled_and_batched(void **state) {
    (void)state;
    const wmsm_limits limits = wmsm_limits_portable();
    const wmsm_extent tile = {16, 4, 1};
    wmsm_extent grid;
    assert_int_equal(wmsm_dispatch_2d(&limits, 9, 33, tile, 0, &grid, NULL), WMSM_OK);
    assert_extent(grid, 3, 3, 1);
    assert_int_equal(wmsm_dispatch_2d(&limits, 4 * AXIS, 16, tile, AXIS, &grid, NULL), WMSM_OK);
    assert_extent(grid, 1, AXIS, AXIS);

    const uint32_t too_large[][3] = {{4 * AXIS + 1, 1, 1}, {1, UINT32_MAX, 1}, {1, 1, AXIS + 1}};
    for (size_t i = 0; i < COUNT_OF(too_large); i++)
        assert_int_equal(wmsm_dispatch_2d(&limits, too_large[i][0], too_large[i][1], tile,
                                          too_large[i][2], &grid, NULL),
                         WMSM_ERROR_LIMIT);
}

static void rows_are_padded_to_256_bytes(void **state) {
    (void)state;
    const uint32_t widths[] = {0, 1, 32, 33}, pitches[] = {0, 256, 256, 512};
    wmsm_row_layout layout;
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        assert_int_equal(wmsm_row_pitch(widths[i], UINT32_MAX, 8, &layout, NULL), WMSM_OK);
        assert_int_equal(layout.unpadded_bytes_per_row, 8 * widths[i]);
        assert_int_equal(layout.padded_bytes_per_row, pitches[i]);
        assert_true(layout.total_bytes == (uint64_t)pitches[i] * UINT32_MAX);
    }
    assert_int_equal(wmsm_row_pitch(UINT32_MAX, 1, 1, &layout, NULL), WMSM_ERROR_LIMIT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(workgroups_are_the_largest_power_of_two_that_fits),
        cmocka_unit_test(a_line_folds_only_past_the_limit_of_an_axis),
        cmocka_unit_test(a_folded_line_covers_its_threads_with_no_row_to_spare),
        cmocka_unit_test(matrices_are_tiled_and_batched),
        cmocka_unit_test(rows_are_padded_to_256_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
