#include "msm/batch.h"

#include "base/wipe.h"

/* A tenth of the terms may hold all the work, so large jobs take more samples. */
enum { LEAST_SAMPLES = 64, MOST_SAMPLES = 512, TERMS_A_SAMPLE = 32 };

static const double SURELY_DENSE = 0.95; /* past this density, more samples would change nothing */
static const double FULL_LENGTH = 0.96;  /* and past this, nearly all scalars are long */

struct samples {
    uint64_t count;
    uint64_t scalars[MOST_SAMPLES][SCALAR_WORDS];
};

wmsm_status scalars_read(const struct msm_batch *batch, uint32_t msm, uint64_t first, size_t count,
                         void *out, wmsm_error *error) {
    const struct msm_terms *terms = &batch->msms[msm];
    const struct scalar_layout plain = {.bytes = SCALAR_BYTES, .stride = SCALAR_BYTES};
    const struct scalar_source source = {&batch->group->constants()->r,
                                         terms->owner ? plain : batch->layout, terms->scalars,
                                         terms->read, terms->user};
    first += terms->first_scalar;
    const size_t good = scalars_decode(&source, first, count, out);
    if (good == count) return WMSM_OK;
    return scalars_fail_range(&batch->layout, batch->count > 1 ? "MSM" : NULL, msm, first + good,
                              error);
}

/* In the subgroup r - s serves as well as s, so a small negative scalar is a short one. */
static unsigned significant_bits(const struct msm_batch *batch, const uint64_t *s) {
    uint64_t opposite[SCALAR_WORDS];
    natural_to_words(opposite, SCALAR_WORDS, &batch->group->constants()->r);
    const unsigned bits = words_bits(s, SCALAR_WORDS);
    if (!batch->in_subgroup || words_less(opposite, s, SCALAR_WORDS)) return bits;
    words_sub(opposite, opposite, s, SCALAR_WORDS);
    return MIN(bits, words_bits(opposite, SCALAR_WORDS));
}

/* Samples one term from each of equal intervals, at a varying offset, so that periodic data cannot
 * bias the estimate. False if one is invalid, which the job itself reports. */
static bool take_samples(const struct msm_batch *batch, uint64_t total, struct samples *samples) {
    uint64_t msm_start = 0;
    uint32_t msm = 0;
    for (uint64_t i = 0; i < samples->count; i++) {
        const uint64_t start = total * i / samples->count, end = total * (i + 1) / samples->count;
        const uint64_t term = start + (i * 0x9E3779B97F4A7C15 >> 16) % (end - start);
        for (; term - msm_start >= batch->msms[msm].count; msm++)
            msm_start += batch->msms[msm].count;
        if (scalars_read(batch, msm, term - msm_start, 1, samples->scalars[i], NULL) != WMSM_OK)
            return false;
    }
    return true;
}

static double density_of(const struct msm_batch *batch, const struct samples *samples) {
    uint64_t bits = 0;
    for (uint64_t i = 0; i < samples->count; i++)
        bits += significant_bits(batch, samples->scalars[i]);
    const unsigned full = natural_bits(&batch->group->constants()->r);
    return MIN(1.0, (double)bits / (double)(samples->count * full));
}

/* A value that 5% of the scalars share is in two of the 64 samples, five times in six. */
static bool has_repeated_word(const struct samples *samples) {
    for (uint64_t i = 0; i < samples->count; i++)
        for (uint64_t earlier = 0; earlier < i; earlier++)
            for (size_t word = 0; word < SCALAR_WORDS; word++)
                if (samples->scalars[i][word] == samples->scalars[earlier][word]) return true;
    return false;
}

static unsigned uniform_bits_of(const struct msm_batch *batch, const struct samples *samples) {
    if (has_repeated_word(samples)) return 0;
    unsigned longest = 0;
    for (uint64_t i = 0; i < samples->count; i++)
        longest = MAX(longest, significant_bits(batch, samples->scalars[i]));
    return longest;
}

static struct scalar_sample judge(const struct msm_batch *batch, uint64_t total,
                                  struct samples *samples) {
    const struct scalar_sample unknown = {.density = 1};
    /* Each sample is a cache miss while the GPU waits, and a few are enough to recognise uniform
     * scalars. */
    samples->count = MIN(total, LEAST_SAMPLES);
    if (!take_samples(batch, total, samples)) return unknown;
    const double rough = density_of(batch, samples);
    if (rough > FULL_LENGTH) return (struct scalar_sample){rough, uniform_bits_of(batch, samples)};
    if (rough > SURELY_DENSE || total / TERMS_A_SAMPLE <= LEAST_SAMPLES)
        return (struct scalar_sample){.density = rough};

    samples->count = MIN(total / TERMS_A_SAMPLE, MOST_SAMPLES);
    if (!take_samples(batch, total, samples)) return unknown;
    return (struct scalar_sample){.density = density_of(batch, samples)};
}

struct scalar_sample scalars_sample(const struct msm_batch *batch) {
    uint64_t total = 0;
    for (uint32_t msm = 0; msm < batch->count; msm++) {
        if (batch->msms[msm].vector) return (struct scalar_sample){.density = 1};
        total += batch->msms[msm].count;
    }
    if (total == 0) return (struct scalar_sample){0};
    struct samples samples;
    const struct scalar_sample sample = judge(batch, total, &samples);
    wipe(samples.scalars, samples.count * sizeof *samples.scalars);
    return sample;
}

void batch_cut(const struct msm_batch *batch, uint64_t from, uint64_t to, struct msm_terms *part) {
    uint64_t start = 0; /* index of this MSM's first term within the batch */
    for (uint32_t i = 0; i < batch->count; i++) {
        const struct msm_terms *whole = &batch->msms[i];
        const uint64_t end = start + whole->count;
        const uint64_t first = MIN(MAX(from, start), end), last = MIN(MAX(to, start), end);
        part[i] = *whole;
        part[i].first_base += first - start;
        part[i].first_scalar += first - start;
        part[i].count = last - first;
        start = end;
    }
}
