/* A seeded generator for tests: `struct random random = random_seeded(1);` */
#ifndef WMSM_TESTS_SUPPORT_RANDOM_H
#define WMSM_TESTS_SUPPORT_RANDOM_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h> /* before gmp.h, which then declares gmp_fprintf */

#include <gmp.h>

struct random {
    uint64_t state;
};

/* The same `stream` gives the same values in every run, unless WMSM_TEST_SEED asks for others. */
struct random random_seeded(uint64_t stream);

uint64_t random_u64(struct random *);
uint64_t random_below(struct random *, uint64_t bound);
void random_bytes(struct random *, void *bytes, size_t count);
/* Long runs of zeros and of ones, which find the carries that uniform bits miss. */
void random_runs(struct random *, void *bytes, size_t count);
/* Below a bound of at most 512 bits. */
void random_integer(struct random *, mpz_t value, const mpz_t bound);

#endif
