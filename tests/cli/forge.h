/* Builds small .zkey, .ptau and .wtns files, whole or damaged. The fuzzers' seeds use it too. */
#ifndef WMSM_TESTS_CLI_FORGE_H
#define WMSM_TESTS_CLI_FORGE_H

#include <stddef.h>
#include <stdint.h>

struct forge {
    uint8_t bytes[1 << 16];
    size_t size;
    size_t section; /* where the data of the last section starts */
};

void forge_start(struct forge *, const char *magic, uint32_t version);
/* What is added from here on goes into section `id`. */
void forge_section(struct forge *, uint32_t id);
void forge_bytes(struct forge *, const void *bytes, size_t size);
void forge_u32(struct forge *, uint32_t value);
/* A u32 size, then the prime. */
void forge_prime(struct forge *, const uint8_t *prime, uint32_t size);

/* Overwrites `size` bytes, little-endian. */
void store_integer(uint8_t *at, uint64_t value, size_t size);

#endif
