#include "msm/cpu/windows.h"
#include "support/random.h"
#include "support/testing.h"

static uint64_t slice_length(const struct cpu_windows *windows, unsigned index) {
    return rounds_slice_start(&windows->rounds, index + 1) -
           rounds_slice_start(&windows->rounds, index);
}

static struct cpu_windows uniform_windows(uint32_t terms, unsigned width, unsigned threads) {
    struct census census = {.bits = SCALAR_BITS};
    for (unsigned byte = 0; byte < SCALAR_BYTES; byte++) census.longer[byte] = terms;
    struct cpu_windows windows;
    windows_choose(&windows, &census, width, threads);
    return windows;
}

static void slices_cover_the_entries(void **state) {
    (void)state;
    struct random random = random_seeded(1);
    for (unsigned round = 0; round < 500; round++) {
        const uint32_t terms = 1 + (uint32_t)random_below(&random, 1U << round % 22);
        const unsigned width = round % 3 ? 0 : WMSM_MIN_WINDOW + round % 23;
        const unsigned threads = 1 + (unsigned)random_below(&random, 1U << round % 8);
        const struct cpu_windows windows = uniform_windows(terms, width, threads);
        assert_int_equal(rounds_slice_start(&windows.rounds, 0), 0);
        assert_int_equal(rounds_slice_start(&windows.rounds, windows.rounds.slices),
                         windows.entries);
        for (unsigned i = 0; i < windows.rounds.slices; i++)
            assert_true(rounds_slice_start(&windows.rounds, i) <
                        rounds_slice_start(&windows.rounds, i + 1));
        assert_true(threads > 1 || windows.rounds.slices == 1);
    }
}

/* So the faster of two threads waits little for the other, and the cuts cost little. */
static void a_large_sum_ends_in_short_slices(void **state) {
    (void)state;
    const struct cpu_windows alone = uniform_windows(1 << 16, 0, 1);
    const struct cpu_windows shared = uniform_windows(1 << 16, 0, 2);
    assert_true(slice_length(&shared, shared.rounds.slices - 1) < shared.entries / 16);
    assert_true(shared.cost < alone.cost + alone.cost / 30);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slices_cover_the_entries),
        cmocka_unit_test(a_large_sum_ends_in_short_slices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
