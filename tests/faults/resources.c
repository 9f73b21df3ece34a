/* What the library really asks of a device: bytes, buffers, compiles and limits. */
#include "faults/double.h"

#include "msm/bases.h"
#include "runtime/context.h"

static struct problem problem;
static wmsm_error error;

static wmsm_context *gpu_context(struct double_plan fresh, wmsm_options options) {
    double_reset(fresh);
    options.device = WMSM_DEVICE_GPU;
    plan.software = true; /* its profile asks for few threads, which keeps this quick */
    return context_with(options);
}

static void end(wmsm_context *context, wmsm_bases *bases) {
    wmsm_bases_destroy(bases);
    wmsm_context_destroy(context);
    double_assert_clean();
}

static wmsm_report sum_first(wmsm_context *context, wmsm_bases *bases, size_t count) {
    struct call call;
    call_init(&call, &problem, bases, 0, count);
    assert_ok(call_run(&call, context), &call.error);
    return call.report;
}

static void nothing_is_opened_before_it_is_needed(void **state) {
    (void)state;
    wmsm_context *context = gpu_context((struct double_plan){0}, (wmsm_options){0});
    assert_int_equal(tally.platforms, 0);
    wmsm_tuning choice = WMSM_INIT(wmsm_tuning);
    assert_ok(wmsm_adapter_choice(context, 0, WMSM_BN254, &choice, NULL, &error), &error);
    assert_int_equal(tally.opens, 0);
    end(context, NULL);
}

static void a_warm_call_creates_nothing_and_a_new_n_compiles_nothing(void **state) {
    (void)state;
    wmsm_context *context = gpu_context((struct double_plan){0}, (wmsm_options){0});
    assert_ok(wmsm_prepare(context, WMSM_BN254, &error), &error);
    const unsigned kernels = tally.kernels;
    wmsm_bases *bases = load(&problem, context);
    const size_t counts[] = {1, 33, 1000, 2, 1500};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        sum_first(context, bases, counts[i]);
        const unsigned buffers = tally.buffers;
        problem_set_scalars(&problem, UNIFORM, i);
        sum_first(context, bases, counts[i]);
        assert_int_equal(tally.buffers, buffers);
    }
    assert_int_equal(tally.kernels, kernels);
    assert_int_equal(tally.opens, 1);
    end(context, bases);
}

/* Down to budgets that the points alone exceed. The scalars are sparse, to keep it quick. */
static void the_budget_holds_in_bytes_really_allocated(void **state) {
    (void)state;
    const uint64_t point_bytes = problem.count * problem.oracle->point_bytes;
    problem_set_scalars(&problem, SPARSE, 1);
    unsigned resident = 0, streamed = 0;
    for (uint64_t budget = 6 * point_bytes; budget > point_bytes / 2; budget = budget * 3 / 5) {
        wmsm_context *context =
            gpu_context((struct double_plan){0}, (wmsm_options){.max_memory = budget});
        wmsm_bases *first = load(&problem, context), *second = load(&problem, context);
        sum_first(context, first, 100);
        const wmsm_report report = solve(&problem, context, second, NULL);
        const uint64_t reported = sum_first(context, first, 1000).gpu_bytes;
        if (tally.peak_bytes > budget)
            fail_test("%llu bytes were allocated under a budget of %llu",
                      (unsigned long long)tally.peak_bytes, (unsigned long long)budget);
        assert_int_equal(reported, tally.peak_bytes);
        ++*(strstr(report.note, "streamed") ? &streamed : &resident);
        wmsm_bases_destroy(first);
        end(context, second);
    }
    assert_true(resident > 0 && streamed > 0);
}

static void a_budget_too_small_for_anything_is_refused(void **state) {
    (void)state;
    wmsm_context *context = gpu_context((struct double_plan){0}, (wmsm_options){.max_memory = 999});
    assert_int_equal(wmsm_prepare(context, WMSM_BN254, &error), WMSM_ERROR_LIMIT);
    assert_true(tally.peak_bytes <= 999);
    end(context, NULL);
}

static void bases_that_the_gpu_has_no_room_for_are_streamed_and_still_checked(void **state) {
    (void)state;
    const uint64_t point_bytes = problem.count * problem.oracle->point_bytes;
    wmsm_context *context =
        gpu_context((struct double_plan){.memory = point_bytes * 9 / 10}, (wmsm_options){0});
    wmsm_bases *bases = load(&problem, context), *damaged;
    assert_mentions(sum_first(context, bases, 20).note, "streamed");

    const wmsm_points points = problem_points(&problem);
    problem.points[point_bytes - 9] ^= 1;
    const wmsm_status status = wmsm_bases_load(context, &points, &damaged, &error);
    problem.points[point_bytes - 9] ^= 1;
    assert_int_equal(status, WMSM_ERROR_POINT);
    assert_int_equal(error.index, problem.count - 1);
    end(context, bases);
}

static void a_plan_that_the_gpu_has_no_room_for_gives_way_to_a_smaller_one(void **state) {
    (void)state;
    wmsm_context *context = gpu_context((struct double_plan){.memory = 7 << 20}, (wmsm_options){0});
    wmsm_bases *bases = load(&problem, context);
    const wmsm_tuning ten_mib_of_buckets = {.size = sizeof(wmsm_tuning), .window = 13};
    problem_set_scalars(&problem, BITS, 1);
    assert_int_equal(solve(&problem, context, bases, &ten_mib_of_buckets).window, 13);
    end(context, bases);
}

static void running_out_once_leaves_no_mark(void **state) {
    (void)state;
    wmsm_context *context = gpu_context((struct double_plan){0}, (wmsm_options){0});
    wmsm_bases *bases = load(&problem, context);
    const wmsm_tuning many_buckets = {.size = sizeof(wmsm_tuning), .window = 17};
    problem_set_scalars(&problem, BITS, 1);
    struct call call;
    call_init(&call, &problem, bases, 0, 100);
    call.request.tuning = &many_buckets;
    plan.memory = 2 << 20;
    assert_int_equal(call_run(&call, context), WMSM_ERROR_MEMORY);
    plan.memory = 40 << 20;
    assert_ok(call_run(&call, context), &call.error);

    /* The buckets that it keeps do not stand in the way of bases, nor of other buffers. */
    plan.memory = tally.bytes;
    wmsm_bases *more = load(&problem, context);
    assert_null(strstr(sum_first(context, more, 10).note, "streamed"));
    wmsm_bases_destroy(more);

    plan.memory = 40 << 20;
    call_init(&call, &problem, bases, 0, 100);
    call.request.tuning = &many_buckets;
    assert_ok(call_run(&call, context), &call.error);
    plan.memory = tally.bytes;
    problem_set_scalars(&problem, UNIFORM, 1);
    sum_first(context, bases, 1000);
    end(context, bases);
}

static void a_job_cancelled_while_a_buffer_fails_leaves_no_mark(void **state) {
    (void)state;
    wmsm_context *context = gpu_context((struct double_plan){0}, (wmsm_options){0});
    wmsm_bases *bases = load(&problem, context);
    /* Only below the public interface can a job be stopped between two given steps. */
    struct adapter *adapter = context->adapters;
    struct readiness readiness = {0};
    assert_ok(base_set_make_ready(&bases->set, adapter, &bases->tuning, NULL, &readiness, &error),
              &error);
    const struct msm_terms terms = {.count = 1000, .scalars = problem.scalars};
    const struct msm_batch batch = {.group = bases->set.group, .msms = &terms, .count = 1};
    const struct gpu_msm msm = base_set_msm(&bases->set, adapter, &readiness, &batch,
                                            (struct scalar_sample){.density = 1});
    group_point sum;
    struct gpu_sums sums = {.points = &sum};
    struct task *task;
    double_arm(FAULT_BUFFER_LATE, 0);
    assert_ok(gpu_msm_start(adapter->gpu, &msm, &sums, &task, &error), &error);
    while (!tally.strikes) assert_int_equal(task->step(task, &error), WMSM_PENDING);
    task->destroy(task);

    for (int job = 0; job < 2; job++) sum_first(context, bases, 1000);
    end(context, bases);
}

static void multiples_that_the_gpu_has_no_room_for_are_left_out(void **state) {
    (void)state;
    wmsm_context *context = gpu_context((struct double_plan){.memory = 6 << 20}, (wmsm_options){0});
    wmsm_points points = problem_points(&problem);
    points.precompute = 8;
    wmsm_bases *bases;
    assert_ok(wmsm_bases_load(context, &points, &bases, &error), &error);
    const wmsm_report report = sum_first(context, bases, 10);
    assert_null(strstr(report.note, "streamed"));
    assert_mentions(report.note, "multiples");
    end(context, bases);
}

static void multiples_that_would_slow_nvidia_down_are_left_out(void **state) {
    (void)state;
    double_reset((struct double_plan){.vendor_id = 0x10DE});
    wmsm_context *context = context_with((wmsm_options){.device = WMSM_DEVICE_GPU});
    wmsm_points points = problem_points(&problem);
    enum { POINT_BYTES = 64, MANY = (768 << 20) / WMSM_MAX_PRECOMPUTE / POINT_BYTES + 1 };
    uint8_t *padded = allocate(MANY, POINT_BYTES);
    memcpy(padded, points.bytes, points.count * POINT_BYTES);
    points.bytes = padded;
    points.count = MANY;
    points.precompute = WMSM_MAX_PRECOMPUTE;
    wmsm_bases *bases;
    assert_ok(wmsm_bases_load(context, &points, &bases, &error), &error);
    assert_mentions(sum_first(context, bases, 10).note, "over 768 MiB");
    assert_true(tally.peak_bytes < 1 << 28);
    free(padded);
    end(context, bases);
}

enum { MISLEADING_TERMS = 1000 };
static size_t scalars_read_in_bulk;

/* Every scalar that is asked for alone, as a sample is, has been zero all along. */
static void read_misleading(void *user, uint64_t first, size_t count, void *out) {
    uint8_t *scalars = (uint8_t *)user + first * 32;
    if (count == 1) memset(scalars, 0, 32);
    if (count > 1) scalars_read_in_bulk += count;
    memcpy(out, scalars, count * 32);
}

static void scalars_that_only_seem_sparse_are_summed_again(void **state) {
    (void)state;
    wmsm_context *context = gpu_context((struct double_plan){0}, (wmsm_options){.threads = 1});
    wmsm_bases *bases = load(&problem, context);
    problem_set_scalars(&problem, UNIFORM, 1);
    struct call call;
    call_init(&call, &problem, bases, 0, MISLEADING_TERMS);
    call.msm.scalars = NULL;
    call.msm.read = read_misleading;
    call.msm.user = problem.scalars;
    assert_ok(call_run(&call, context), &call.error);
    assert_int_equal(scalars_read_in_bulk, 2 * MISLEADING_TERMS);
    end(context, bases);
}

static void resident_bases_have_no_copy_on_the_host_and_die_with_the_device(void **state) {
    (void)state;
    wmsm_context *context = gpu_context((struct double_plan){0}, (wmsm_options){0});
    wmsm_bases *bases = load(&problem, context);
    double_arm(FAULT_LOSS, 0);
    struct call call;
    call_init(&call, &problem, bases, 0, 10);
    assert_int_equal(call_run(&call, context), WMSM_ERROR_DEVICE);
    assert_int_equal(call_run(&call, context), WMSM_ERROR_DEVICE);
    assert_mentions(call.error.message, "load them again");
    wmsm_bases_destroy(bases);
    bases = load(&problem, context);
    sum_first(context, bases, 10);
    assert_int_equal(tally.opens, 2);
    end(context, bases);
}

/* The fault keeps the test from compiling anything under each mode. */
static void a_device_is_opened_with_the_limits_of_its_mode(void **state) {
    (void)state;
    const wmsm_limits expected[] = {[WMSM_LIMITS_DEFAULT] = wmsm_limits_portable(),
                                    [WMSM_LIMITS_COMPAT] = wmsm_limits_compat()};
    for (wmsm_limits_mode mode = WMSM_LIMITS_DEFAULT; mode <= WMSM_LIMITS_COMPAT; mode++) {
        wmsm_context *context =
            gpu_context((struct double_plan){.fault = FAULT_LOSS}, (wmsm_options){.limits = mode});
        assert_int_equal(wmsm_prepare(context, WMSM_BN254, &error), WMSM_ERROR_DEVICE);
        assert_memory_equal(&tally.request.limits, &expected[mode], sizeof(wmsm_limits));
        end(context, NULL);
    }
}

int main(void) {
    problem = problem_create(WMSM_BN254, 1 << 14);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_is_opened_before_it_is_needed),
        cmocka_unit_test(a_warm_call_creates_nothing_and_a_new_n_compiles_nothing),
        cmocka_unit_test(the_budget_holds_in_bytes_really_allocated),
        cmocka_unit_test(a_budget_too_small_for_anything_is_refused),
        cmocka_unit_test(bases_that_the_gpu_has_no_room_for_are_streamed_and_still_checked),
        cmocka_unit_test(a_plan_that_the_gpu_has_no_room_for_gives_way_to_a_smaller_one),
        cmocka_unit_test(running_out_once_leaves_no_mark),
        cmocka_unit_test(a_job_cancelled_while_a_buffer_fails_leaves_no_mark),
        cmocka_unit_test(multiples_that_the_gpu_has_no_room_for_are_left_out),
        cmocka_unit_test(multiples_that_would_slow_nvidia_down_are_left_out),
        cmocka_unit_test(scalars_that_only_seem_sparse_are_summed_again),
        cmocka_unit_test(resident_bases_have_no_copy_on_the_host_and_die_with_the_device),
        cmocka_unit_test(a_device_is_opened_with_the_limits_of_its_mode),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, double_tear_down);
    problem_destroy(&problem);
    return failures;
}
