#include "support/random.h"

#include <stdlib.h>
#include <string.h>

struct random random_seeded(uint64_t stream) {
    const char *seed = getenv("WMSM_TEST_SEED");
    struct random mixer = {seed ? strtoull(seed, NULL, 0) : 0};
    mixer.state = random_u64(&mixer) ^ stream;
    return (struct random){random_u64(&mixer)};
}

/* SplitMix64. */
uint64_t random_u64(struct random *random) {
    uint64_t z = random->state += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
}

uint64_t random_below(struct random *random, uint64_t bound) { return random_u64(random) % bound; }

void random_bytes(struct random *random, void *bytes, size_t count) {
    uint8_t *out = bytes;
    for (size_t i = 0; i < count; i++) out[i] = (uint8_t)random_u64(random);
}

void random_runs(struct random *random, void *bytes, size_t count) {
    uint8_t *out = bytes;
    memset(out, 0, count);
    uint64_t value = random_below(random, 2);
    for (size_t bit = 0; bit < 8 * count; bit++) {
        if (random_below(random, 40) == 0) value ^= 1;
        out[bit / 8] |= (uint8_t)(value << (bit % 8));
    }
}

void random_integer(struct random *random, mpz_t value, const mpz_t bound) {
    uint8_t bytes[72];
    random_bytes(random, bytes, sizeof bytes);
    mpz_import(value, sizeof bytes, -1, 1, 0, 0, bytes);
    mpz_mod(value, value, bound);
}
