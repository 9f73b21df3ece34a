/* Which sums are sorted by bins: none that would crowd a bin. */
#include "support/testing.h"

#include "base/integer.h"
#include "msm/plan/bins.h"
#include "plan/native.h"
#include "support/oracle.h"
#include "support/random.h"

enum { DRAWN_SCALARS = 4000, MOST_BINS = 2048 };

static void only_long_sums_of_uniform_scalars_on_nvidia_are_sorted_by_bins(void **state) {
    (void)state;
    const struct msm_terms many = {.count = 1 << 20}, few = {.count = 1 << 16};
    const wmsm_adapter apple = {.vendor_id = 0x106B};
    struct plan_input input = native_input(H200, WMSM_BN254, &many);
    assert_true(plan_of(input).sorts_by_bins);
    input.sample.uniform_bits = 0;
    assert_false(plan_of(input).sorts_by_bins);
    assert_false(plan_of(native_input(H200, WMSM_BN254, &few)).sorts_by_bins);
    assert_false(plan_of(native_input(apple, WMSM_BN254, &many)).sorts_by_bins);
}

/* Cuts a scalar into signed digits, and counts each in its window's bin. */
static void count_digits(const struct plan *plan, uint32_t bins, mpz_t rest,
                         uint32_t counts[][MOST_BINS]) {
    const unsigned windows = plan->windows.count;
    for (unsigned place = 0; place < plan->copies * windows; place++) {
        const unsigned window = place % windows, bits = window_bits(&plan->windows, window);
        const uint32_t radix = 1U << bits, digit = (uint32_t)mpz_fdiv_ui(rest, radix);
        mpz_fdiv_q_2exp(rest, rest, bits);
        if (digit > radix / 2) mpz_add_ui(rest, rest, 1);
        if (!digit) continue;
        const uint32_t key = MIN(digit, radix - digit) - 1;
        counts[window][window == windows - 1 ? key % bins : key / MAX(radix / 2 / bins, 1)]++;
    }
}

/* The digits that a whole chunk would put there, judged from some of its scalars. */
static uint64_t fullest_bin(const struct plan *plan, struct random *random) {
    const uint32_t bins = binning_of(plan, plan->max_chunk).bins;
    uint32_t(*counts)[MOST_BINS] = allocate(plan->windows.count, sizeof *counts);
    const struct oracle *oracle = oracle_of(plan->input.variant.group->id);
    mpz_t scalar, opposite;
    mpz_inits(scalar, opposite, NULL);
    for (int i = 0; i < DRAWN_SCALARS; i++) {
        random_integer(random, scalar, oracle->r);
        mpz_fdiv_r_2exp(scalar, scalar, plan->input.sample.uniform_bits);
        mpz_sub(opposite, oracle->r, scalar);
        const bool negates = plan->input.in_subgroup && mpz_cmp(opposite, scalar) < 0;
        count_digits(plan, bins, negates ? opposite : scalar, counts);
    }
    uint64_t most = 0;
    for (unsigned window = 0; window < plan->windows.count; window++)
        for (uint32_t bin = 0; bin < bins; bin++) most = MAX(most, counts[window][bin]);
    mpz_clears(scalar, opposite, NULL);
    free(counts);
    return most * plan->max_chunk / DRAWN_SCALARS;
}

static void uniform_scalars_never_crowd_a_bin(void **state) {
    (void)state;
    static const wmsm_curve curves[] = {WMSM_BN254, WMSM_BLS12_381, WMSM_ED_BLS12_377};
    struct random random = random_seeded(1);
    unsigned binned = 0;
    for (size_t i = 0; i < 300; i++) {
        const struct msm_terms terms = {.count = 1U << (19 + random_below(&random, 4))};
        struct plan_input input = native_input(H200, curves[i % COUNT_OF(curves)], &terms);
        input.in_subgroup = random_below(&random, 2);
        input.copies = 1U << random_below(&random, 6);
        if (i % 4 == 0) input.sample.uniform_bits = 248;
        if (i % 5 == 0) input.variant.window = 4 + (uint32_t)random_below(&random, 12);
        const struct plan plan = plan_of(input);
        if (!plan.sorts_by_bins) continue;
        binned++;
        assert_true(fullest_bin(&plan, &random) < 10 * (uint64_t)gather_capacity(&input.limits));
    }
    assert_true(binned > 150);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_long_sums_of_uniform_scalars_on_nvidia_are_sorted_by_bins),
        cmocka_unit_test(uniform_scalars_never_crowd_a_bin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
