/* The CPU's transforms against GMP. */
#include <string.h>

#include "ntt/cpu.h"
#include "ntt/internal.h"
#include "support/testing.h"

static uint8_t *copy_of(const uint8_t *values, size_t count) {
    return memcpy(allocate(count, VALUE_BYTES), values, count * VALUE_BYTES);
}

static void check(struct pool *pool, wmsm_curve curve, unsigned log_count, unsigned form,
                  size_t batch) {
    struct random random = random_seeded((curve * 32 + log_count) * FORMS + form);
    const struct ntt_case c = case_draw(&random, curve, log_count, form, batch);
    const struct ntt ntt = ntt_of(&c);
    uint8_t *input = values_draw(&random, curve, case_values(&c));
    uint8_t *values = copy_of(input, case_values(&c));
    wmsm_error error;
    const struct transform transform = transform_of(&ntt);
    assert_ok(transform_cpu(&transform, values, batch, pool, NULL, &error), &error);
    if (log_count <= 16) case_check(&c, input, values);
    for (int spot = 0; spot < 2; spot++) case_spot_check(&c, &random, input, values);
    free(input);
    free(values);
}

static void every_form_of_every_short_size(void **state) {
    for (unsigned log_count = 0; log_count <= 11; log_count++)
        for (unsigned form = 0; form < FORMS; form++)
            check(form % 3 ? *state : NULL, ntt_curves[(log_count + form) % NTT_CURVES], log_count,
                  form, 1 + form % 2);
}

/* 2^18 is the first size with two strided passes. */
static void longer_sizes_in_both_directions(void **state) {
    for (unsigned log_count = 12; log_count <= 18; log_count++) {
        const unsigned form = log_count * 5 % FORMS;
        check(*state, ntt_curves[log_count % NTT_CURVES], log_count, form, 1);
        check(*state, WMSM_BN254, log_count, form ^ (INPUT_REVERSED | COSET), 1);
    }
}

static void batches_that_span_tasks(void **state) {
    check(*state, WMSM_BN254, 1, COSET, 5001);
    check(*state, WMSM_BLS12_381, 10, INVERSE, 13);
}

static void extension_is_inverse_then_coset(void **state) {
    struct random random = random_seeded(1);
    for (unsigned log_count = 0; log_count <= 12; log_count += 3) {
        const struct ntt_case forward = case_draw(&random, WMSM_BN254, log_count, COSET, 3);
        struct ntt_case inverse = {WMSM_BN254, log_count, INVERSE, 3, .shift = {1}};
        memcpy(inverse.root, forward.root, VALUE_BYTES);
        const struct ntt ntt = ntt_of(&forward);
        uint8_t *values = values_draw(&random, WMSM_BN254, case_values(&forward));
        uint8_t *coefficients = case_answer(&inverse, values);
        wmsm_error error;
        assert_ok(ntt_cpu_extend(ntt.field, log_count, ntt.root, ntt.shift, values, 3, *state, NULL,
                                 &error),
                  &error);
        case_check(&forward, coefficients, values);
        free(coefficients);
        free(values);
    }
}

static int start_pool(void **state) {
    return pool_create(3, (struct pool **)state, NULL) != WMSM_OK;
}

static int stop_pool(void **state) {
    pool_destroy(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_of_every_short_size),
        cmocka_unit_test(longer_sizes_in_both_directions),
        cmocka_unit_test(batches_that_span_tasks),
        cmocka_unit_test(extension_is_inverse_then_coset),
    };
    return cmocka_run_group_tests(tests, start_pool, stop_pool);
}
