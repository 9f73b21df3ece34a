/* The kernels on an adapter, against GMP. WMSM_TEST_FULL adds every curve in every layout, and
 * every size up to 2^26. */
#include "ntt/calls.h"
#include "ntt/gpu/task.h"
#include "ntt/internal.h"
#include "runtime/context.h"

static wmsm_error error;

static wmsm_context *gpu_context(wmsm_field layout, wmsm_limits_mode limits) {
    const wmsm_tuning tuning = {.size = sizeof tuning, .field = layout};
    return context_with(
        (wmsm_options){.device = WMSM_DEVICE_GPU, .limits = limits, .tuning = &tuning});
}

static void every_form_of_every_short_size(void **state) {
    for (unsigned log_count = 0; log_count <= 11; log_count++) {
        for (unsigned form = 0; form < FORMS; form++) {
            const wmsm_report report = run_case(*state, WMSM_BN254, log_count, form, 1 + form % 3);
            assert_true(report.device == WMSM_DEVICE_GPU && !report.fell_back);
        }
    }
}

static void batches_that_end_inside_a_workgroup(void **state) {
    run_case(*state, WMSM_BN254, 0, COSET, 1000);
    run_case(*state, WMSM_BN254, 1, INVERSE | COSET, 777);
    run_case(*state, WMSM_BN254, 5, OUTPUT_REVERSED, 131);
}

/* 2^17 is the first size with three passes. */
static void longer_sizes_under_compatibility_limits(void **state) {
    (void)state;
    wmsm_context *context = gpu_context(WMSM_FIELD_AUTO, WMSM_LIMITS_COMPAT);
    for (unsigned log_count = 12; log_count <= 17; log_count++)
        run_case(context, WMSM_BN254, log_count, log_count * 7 % FORMS, 1);
    wmsm_context_destroy(context);
}

static void curves_and_layouts(void **state) {
    (void)state;
    for (wmsm_field layout = WMSM_FIELD_WIDE; layout <= WMSM_FIELD_NARROW; layout++) {
        wmsm_context *context = gpu_context(layout, WMSM_LIMITS_DEFAULT);
        for (unsigned i = 0; i < NTT_CURVES; i++) {
            /* BLS12-381 has the largest r, and the only one that takes 21 narrow limbs. */
            if (!test_full() && ntt_curves[i] != WMSM_BLS12_381 && i % 3 != layout % 3U) continue;
            assert_int_equal(run_case(context, ntt_curves[i], 9, COSET, 2).field, layout);
            run_case(context, ntt_curves[i], 11, INVERSE | COSET | INPUT_REVERSED, 1);
        }
        wmsm_context_destroy(context);
    }
}

static void run_in_segments(struct gpu *gpu, const struct ntt_case *c, unsigned log_segment,
                            struct random *random) {
    const struct ntt ntt = ntt_of(c);
    uint8_t *input = values_draw(random, c->curve, case_values(c));
    uint8_t *output = allocate(case_values(c), VALUE_BYTES);
    const struct ntt_work work = {
        .transform = transform_of(&ntt),
        .layout = gpu->device->adapter.int64 ? WMSM_FIELD_WIDE : WMSM_FIELD_SHADOW,
        .segment_items = (uint64_t)1 << log_segment,
        .batch = c->batch,
        .source = scalars_source(input),
        .sink = scalars_sink(output),
    };
    struct task *task = NULL;
    assert_ok(ntt_task_start(gpu, &work, &task, &error), &error);
    wmsm_status status;
    while ((status = task_advance(&task, &error)) == WMSM_PENDING)
        gpu->device->ops->wait(gpu->device);
    assert_ok(status, &error);
    case_check(c, input, output);
    free(input);
    free(output);
}

/* Short segments stand in for bindings of 128 MiB, and a slow GPU cuts each pass into dispatches.
 */
static void past_one_binding_and_one_submission(void **state) {
    struct random random = random_seeded(1);
    wmsm_context *context = *state;
    assert_ok(wmsm_ntt_prepare(context, WMSM_BN254, &error), &error);
    struct gpu *gpu = context->adapters->gpu;
    const double speed = gpu->additions_per_ms;
    static const struct {
        unsigned log_count, log_segment, batch;
    } shapes[] = {{4, 2, 2}, {9, 6, 2}, {3, 5, 11}, {12, 11, 1}};
    for (unsigned form = 0; form < FORMS; form++) {
        gpu->additions_per_ms = form % 3 ? speed : 3;
        for (size_t i = 0; i < COUNT_OF(shapes); i++) {
            const struct ntt_case c =
                case_draw(&random, WMSM_BN254, shapes[i].log_count, form, shapes[i].batch);
            run_in_segments(gpu, &c, shapes[i].log_segment, &random);
        }
    }
    gpu->additions_per_ms = speed;
}

/* GMP is too slow for these. The CPU's transform, another algorithm, gives every value. */
static void compare_with_the_cpu(wmsm_context *const contexts[3], const uint8_t *input,
                                 uint8_t *outputs[2], unsigned log_count, unsigned form,
                                 size_t batch) {
    struct random random = random_seeded(log_count * FORMS + form);
    const struct ntt_case c = case_draw(&random, WMSM_BN254, log_count, form, batch);
    wmsm_ntt_request request = request_of(&c);
    request.input = input;
    for (int i = 0; i < 3; i++) {
        request.output = outputs[i > 0];
        /* A vector keeps a batch whole, where the host's memory would be sent in rounds. */
        if (batch > 1 && i > 0) {
            request.output = NULL;
            request.output_vector = vector_of(contexts[i], WMSM_BN254, NULL, case_values(&c));
        }
        assert_ok(wmsm_ntt(contexts[i], &request, NULL, &error), &error);
        if (request.output_vector)
            assert_ok(wmsm_vector_read(request.output_vector, 0, case_values(&c), NULL, outputs[1],
                                       &error),
                      &error);
        wmsm_vector_destroy(request.output_vector);
        if (i > 0) case_compare(&c, outputs[1], outputs[0]);
    }
    if (log_count <= 22) case_spot_check(&c, &random, input, outputs[0]);
}

static void every_size(void **state) {
    enum { LOG_LONGEST = 26, LOG_LARGEST_BATCH = 27 };
    const size_t most = ((size_t)1 << LOG_LARGEST_BATCH) + (1 << 12);
    wmsm_context *const contexts[3] = {context_with((wmsm_options){.device = WMSM_DEVICE_CPU}),
                                       *state, gpu_context(WMSM_FIELD_SHADOW, WMSM_LIMITS_COMPAT)};
    uint8_t *input = allocate(most, VALUE_BYTES);
    uint8_t *outputs[2] = {allocate(most, VALUE_BYTES), allocate(most, VALUE_BYTES)};
    struct random random = random_seeded(2);
    for (size_t i = 0; i < most * VALUE_BYTES / 8; i++)
        ((uint64_t *)input)[i] = random_u64(&random) >> (i % 4 == 3 ? 3 : 0);
    for (unsigned log_count = 0; log_count <= LOG_LONGEST; log_count++)
        for (unsigned turn = 0; turn < (log_count <= 23 ? 4U : 2U); turn++)
            compare_with_the_cpu(contexts, input, outputs, log_count,
                                 (log_count * 3 + turn * 11) % FORMS, 1);
    /* More than 2^32 bytes. */
    compare_with_the_cpu(contexts, input, outputs, 12, COSET, most >> 12);
    free(input);
    free(outputs[0]);
    free(outputs[1]);
    wmsm_context_destroy(contexts[0]);
    wmsm_context_destroy(contexts[2]);
}

static int open_gpu(void **state) {
    *state = gpu_context(WMSM_FIELD_AUTO, WMSM_LIMITS_ADAPTER);
    return 0;
}

static int close_gpu(void **state) {
    wmsm_context_destroy(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_of_every_short_size),
        cmocka_unit_test(batches_that_end_inside_a_workgroup),
        cmocka_unit_test(past_one_binding_and_one_submission),
        cmocka_unit_test(longer_sizes_under_compatibility_limits),
        cmocka_unit_test(curves_and_layouts),
    };
    const struct CMUnitTest full[] = {cmocka_unit_test(every_size)};
    const int failures = cmocka_run_group_tests(tests, open_gpu, close_gpu);
    return failures + (test_full() ? cmocka_run_group_tests(full, open_gpu, close_gpu) : 0);
}
