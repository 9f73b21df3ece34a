/* The forecast plans the batch as cpu_msm would, on terms made up to have the given density, and
 * prices the plan in field multiplications. The prices are those of a cloud server's core. */
#include <math.h>

#include "msm/cpu/cpu.h"
#include "msm/cpu/sharing.h"
#include "msm/cpu/windows.h"

static const double TERM_NS = 5, ENTRY_NS = 35, WAKING_NS = 30e3;

/* Threads share cores, caches and a power budget, so doubling them gains a little under 2x. */
static const double SCALING = 0.94;

/* MSMs whose lengths have the same number of bits are planned once, at their mean. */
struct size_class {
    uint64_t msms, terms;
};

static double multiplication_ns(const struct group *group) {
    const double words = group->element_bytes / 8.0;
    return ((HAS_MULTIPLY_128 ? 1.2 : 3.6) * words * words + 9) * (group->degree == 2 ? 2.5 : 1);
}

/* The census of terms of which a fraction `density` has full length and the rest are short, as in a
 * typical witness. */
static struct census census_like(const struct msm_batch *batch, uint64_t count, double density) {
    const bool halves = recoder_of(batch, true).halves;
    const unsigned bits = natural_bits(&batch->group->constants()->r);
    const uint32_t full = (uint32_t)round((double)count * density);
    struct census census = {.split = halves ? full : 0, .bits = full ? bits >> halves : 1};
    for (unsigned byte = 1; 8 * byte < census.bits; byte++) census.longer[byte] = full;
    census.longer[0] = (uint32_t)ceil((double)count * fmin(density * bits, 1));
    return census;
}

static double pass_ns(const struct msm_batch *batch, uint64_t count, double density,
                      unsigned threads) {
    const struct census census = census_like(batch, count, density);
    struct cpu_windows windows;
    windows_choose(&windows, &census, 0, threads);

    const bool edwards = batch->group->shape == SHAPE_EDWARDS;
    const double multiplication = multiplication_ns(batch->group);
    const double addition = ENTRY_NS + (edwards ? 13 : 6.5) * multiplication;
    /* Horner's rule: the top slice doubles for every bit, while the additions are shared out. */
    const double bit = (edwards ? 5 : 8) * multiplication * census.bits;
    const double shared = addition * (double)windows.cost + bit + TERM_NS * (double)count;
    const uint64_t tasks =
        MAX(windows.rounds.slices, divide_up(count, BLOCKS_A_TASK * BLOCK_TERMS));
    const double working = (double)MIN(threads, tasks);
    return bit + shared / pow(working, SCALING) + (working > 1 ? WAKING_NS : 0);
}

double cpu_forecast_ms(unsigned threads, const struct msm_batch *batch, double density) {
    struct size_class classes[65] = {0};
    uint64_t total_terms = 0;
    for (uint32_t msm = 0; msm < batch->count; msm++) {
        const uint64_t count = batch->msms[msm].count;
        classes[bit_length(count)].msms++;
        classes[bit_length(count)].terms += count;
        total_terms += count;
    }
    double ns = 0;
    for (size_t i = 1; i < COUNT_OF(classes); i++) {
        if (classes[i].msms == 0) continue;
        const uint64_t count = classes[i].terms / classes[i].msms;
        const uint64_t passes = divide_up(count, PASS_TERMS);
        const bool alone = count <= most_terms_alone(total_terms, threads);
        ns += pass_ns(batch, count / passes, density, alone ? 1 : threads) *
              (double)(passes * classes[i].msms) / (alone ? pow(threads, SCALING) : 1);
    }
    return ns * 1e-6;
}
