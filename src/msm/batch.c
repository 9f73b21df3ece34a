#include "msm/batch.h"

/* A tenth of the terms may hold all the work, so large jobs take more samples. */
enum { LEAST_SAMPLES = 64, MOST_SAMPLES = 512, TERMS_A_SAMPLE = 32 };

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
 * bias the estimate. */
static double sample_density(const struct msm_batch *batch, uint64_t total, uint64_t samples) {
    uint64_t bits = 0, msm_start = 0;
    uint32_t msm = 0;
    for (uint64_t i = 0; i < samples; i++) {
        const uint64_t start = total * i / samples, end = total * (i + 1) / samples;
        const uint64_t term = start + (i * 0x9E3779B97F4A7C15 >> 16) % (end - start);
        for (; term - msm_start >= batch->msms[msm].count; msm++)
            msm_start += batch->msms[msm].count;
        uint64_t s[SCALAR_WORDS];
        if (scalars_read(batch, msm, term - msm_start, 1, s, NULL) != WMSM_OK) return 1;
        bits += significant_bits(batch, s);
    }
    const unsigned full = natural_bits(&batch->group->constants()->r);
    return MIN(1.0, (double)bits / (double)(samples * full));
}

double scalars_density(const struct msm_batch *batch) {
    uint64_t total = 0;
    for (uint32_t msm = 0; msm < batch->count; msm++) {
        if (batch->msms[msm].vector) return 1;
        total += batch->msms[msm].count;
    }
    if (total == 0) return 0;

    /* Each sample is a cache miss while the GPU waits, and a few are enough to recognise uniform
     * scalars. */
    const double rough = sample_density(batch, total, MIN(total, LEAST_SAMPLES));
    const uint64_t samples = MIN(total / TERMS_A_SAMPLE, MOST_SAMPLES);
    return rough > 0.95 || samples <= LEAST_SAMPLES ? rough : sample_density(batch, total, samples);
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
