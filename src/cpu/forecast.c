#include "cpu/cpu.h"
#include "cpu/windows.h"

/* Nanoseconds for one addition of the adder, its bookkeeping included. */
static double addition_ns(const struct group *group) {
    const double words = group->element_bytes / 8.0;
    const double multiplication_ns = (HAS_WIDE_MULTIPLY ? 1.0 : 3.6) * words * words + 6;
    const double multiplications = group->shape == SHAPE_EDWARDS ? 11 : 6.5;
    return 35 + multiplication_ns * multiplications * (group->degree == 2 ? 3 : 1);
}

double cpu_forecast_ms(const struct pool *pool, const struct msm_batch *batch, double density) {
    const struct group *group = batch->group;
    const bool halves = recoder_of(batch).halves;
    const double bits = density * natural_bits(&group->constants()->r);
    const double horner_additions = 1.2 * (double)(SCALAR_BITS >> halves);
    double additions = 0, terms = 0;
    for (uint32_t msm = 0; msm < batch->count; msm++) {
        const uint64_t count = batch->msms[msm].count;
        if (count == 0) continue;
        /* With its buckets, a window costs as if it were about this wide and they were free. */
        const double width = MIN(MAX(0.85 * bit_length(count << halves) - 2.2, 2.0), 15.0);
        additions += (double)count * MAX(bits / width, MIN(bits, 1.0)) + horner_additions;
        terms += (double)count;
    }
    const double serial_ns = horner_additions * addition_ns(group);
    return (serial_ns + (additions * addition_ns(group) + 10 * terms) / pool_size(pool)) * 1e-6;
}
