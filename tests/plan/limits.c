/* Random queries: whatever plan comes back keeps to the limits and to the budget. */
#include "support/testing.h"

#include <wmsm/wmsm.h>

#include "support/random.h"

static void check_dispatches(const wmsm_plan *plan, uint32_t count, const wmsm_limits *limits) {
    for (uint32_t i = 0; i < count; i++) {
        wmsm_plan_dispatch dispatch = WMSM_INIT(wmsm_plan_dispatch);
        assert_int_equal(wmsm_plan_get_dispatch(plan, i, &dispatch, NULL), WMSM_OK);
        const wmsm_extent grid = dispatch.workgroups;
        const uint32_t most = limits->max_workgroups_per_dimension;
        assert_true(dispatch.workgroup_size <= limits->max_invocations_per_workgroup);
        assert_true(grid.x >= 1 && grid.x <= most && grid.y >= 1 && grid.y <= most && grid.z == 1);
    }
}

static uint64_t checked_bytes(const wmsm_plan *plan, uint32_t count, const wmsm_limits *limits) {
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < count; i++) {
        wmsm_plan_buffer buffer = WMSM_INIT(wmsm_plan_buffer);
        assert_int_equal(wmsm_plan_get_buffer(plan, i, &buffer, NULL), WMSM_OK);
        assert_true(buffer.bytes <= limits->max_buffer_size);
        assert_true(buffer.binding_bytes <= limits->max_storage_binding_size);
        bytes += buffer.bytes;
    }
    return bytes;
}

/* Returns the bytes of all its buffers. */
static uint64_t check_plan(wmsm_plan_query query, const wmsm_limits *limits) {
    query.size = sizeof query;
    wmsm_plan *plan;
    wmsm_plan_summary summary = WMSM_INIT(wmsm_plan_summary);
    wmsm_error error;
    assert_ok(wmsm_plan_create(&query, &plan, &error), &error);
    assert_ok(wmsm_plan_summarize(plan, &summary, &error), &error);
    assert_int_equal(summary.dispatch_count > 0, query.count > 0);
    check_dispatches(plan, summary.dispatch_count, limits);
    const uint64_t bytes = checked_bytes(plan, summary.buffer_count, limits);
    assert_true(bytes == summary.total_bytes);
    assert_true(!query.max_memory || bytes <= query.max_memory);
    wmsm_plan_destroy(plan);
    return bytes;
}

static void random_plans_fit(void **state) {
    (void)state;
    const wmsm_limits modes[] = {[WMSM_LIMITS_ADAPTER] = wmsm_limits_desktop(),
                                 [WMSM_LIMITS_DEFAULT] = wmsm_limits_portable(),
                                 [WMSM_LIMITS_COMPAT] = wmsm_limits_compat()};
    const uint32_t vendors[] = {0x10DE, 0x5143, 0x13B5, 0x106B, 0x8086};
    struct random random = random_seeded(1);
    for (int i = 0; i < 400; i++) {
        const wmsm_adapter adapter = {.size = sizeof adapter,
                                      .vendor_id =
                                          vendors[random_below(&random, COUNT_OF(vendors))],
                                      .int64 = 1,
                                      .limits = modes[WMSM_LIMITS_ADAPTER]};
        wmsm_tuning tuning = WMSM_INIT(wmsm_tuning);
        wmsm_plan_query query = {.adapter = &adapter, .tuning = &tuning};
        query.curve = (wmsm_curve)(1 + random_below(&random, 10));
        query.limits = (wmsm_limits_mode)random_below(&random, COUNT_OF(modes));
        query.count = random_below(&random, 2ULL << random_below(&random, 22));
        query.in_subgroup = i % 2 == 0;
        if (i % 3 == 0) query.max_memory = (20 + random_below(&random, 500)) << 20;
        if (i % 5 == 0) query.precompute = (uint32_t)random_below(&random, 9);
        if (query.count < 1 << 14) query.batch = (uint32_t)random_below(&random, 300);
        tuning.field = (wmsm_field)random_below(&random, 4);
        if (query.curve != WMSM_ED_BLS12_377)
            tuning.accumulator = (wmsm_accumulator)random_below(&random, 4);
        check_plan(query, &modes[query.limits]);
    }
}

static void a_million_terms_fit_half_a_gibibyte_unasked(void **state) {
    (void)state;
    wmsm_adapter h200 = {
        .size = sizeof h200, .vendor_id = 0x10DE, .int64 = 1, .name = "NVIDIA H200"};
    h200.limits = wmsm_limits_desktop();
    const wmsm_curve curves[] = {WMSM_BN254, WMSM_BLS12_381, WMSM_BLS12_377};
    for (size_t i = 0; i < COUNT_OF(curves); i++) {
        const wmsm_plan_query query = {.curve = curves[i], .count = 1 << 20, .adapter = &h200};
        assert_true(check_plan(query, &h200.limits) < 512 << 20);
    }
}

static void what_cannot_fit_is_refused(void **state) {
    (void)state;
    wmsm_adapter adapter = {.size = sizeof adapter, .limits = wmsm_limits_portable()};
    const wmsm_tuning widest = {.size = sizeof widest, .window = WMSM_MAX_WINDOW};
    const wmsm_plan_query fits = {sizeof fits, WMSM_BN254, 1000, .adapter = &adapter};
    check_plan(fits, &adapter.limits);

    wmsm_plan *plan;
    wmsm_plan_query queries[] = {fits, fits, fits, fits};
    queries[0].tuning = &widest;
    queries[1].max_memory = 1000;
    queries[2].count = WMSM_MAX_COUNT + 1ULL;
    queries[3].count = WMSM_MAX_COUNT; /* too many dispatches to list */
    for (size_t i = 0; i < COUNT_OF(queries); i++)
        assert_int_equal(wmsm_plan_create(&queries[i], &plan, NULL), WMSM_ERROR_LIMIT);

    uint32_t *const lacking[] = {&adapter.limits.max_storage_buffers_per_stage,
                                 &adapter.limits.max_workgroup_storage_size,
                                 &adapter.limits.max_invocations_per_workgroup};
    for (size_t i = 0; i < COUNT_OF(lacking); i++) {
        adapter.limits = wmsm_limits_portable();
        *lacking[i] = 1;
        assert_int_equal(wmsm_plan_create(&fits, &plan, NULL), WMSM_ERROR_LIMIT);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_plans_fit),
        cmocka_unit_test(a_million_terms_fit_half_a_gibibyte_unasked),
        cmocka_unit_test(what_cannot_fit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
