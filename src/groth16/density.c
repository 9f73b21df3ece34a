#include "groth16/density.h"

#include "base/wipe.h"

enum { SAMPLES = 192 };

static bool is_finite(const struct proving_key *key, enum query query, uint64_t index) {
    if (!key->g1_points) return true;
    const uint8_t *point = query_points(key, query) + index * group_host_point_bytes(key->g1);
    return !group_is_infinity(key->g1, (const uint64_t *)(const void *)point);
}

/* One signal from each equal stretch, at a varying place, so that no period in a circuit hides. */
struct query_densities witness_densities(const struct proving_key *key,
                                         const struct scalar_source *witness) {
    const uint64_t total = key->signal_count, samples = MIN(total, SAMPLES);
    const double all_bits = (double)samples * natural_bits(witness->order);
    struct query_densities densities = {.of[QUERY_H] = 1};
    uint64_t value[SCALAR_WORDS] = {0};
    for (uint64_t i = 0; i < samples; i++) {
        const uint64_t start = total * i / samples, end = total * (i + 1) / samples;
        const uint64_t signal = start + (i * 0x9E3779B97F4A7C15 >> 16) % (end - start);
        (void)scalars_decode(witness, signal, 1, value); /* a bad one is reported by the proof */
        const double share = words_bits(value, SCALAR_WORDS) / all_bits;
        if (is_finite(key, QUERY_A, signal)) densities.of[QUERY_A] += share;
        if (is_finite(key, QUERY_B1, signal)) densities.of[QUERY_B1] += share;
        densities.of[QUERY_C] += share;
    }
    wipe(value, sizeof value);
    return densities;
}
