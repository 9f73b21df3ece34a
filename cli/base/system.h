/* Memory, time and cores. */
#ifndef WMSM_CLI_SYSTEM_H
#define WMSM_CLI_SYSTEM_H

#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Zeroed memory for `free`. Running out ends the process with STATUS_SYSTEM. */
__attribute__((returns_nonnull)) void *allocate(uint64_t count, size_t size);

/* The most memory that the process has had resident. */
uint64_t peak_host_bytes(void);

double now_ms(void);

uint32_t core_count(void);

#define MAX_SHARES 256

/* One thread's part of a range. */
struct thread_share {
    uint32_t index; /* below MAX_SHARES */
    uint64_t first;
    size_t count;
};

/* Cuts 0 .. count - 1 into shares, runs them on all cores, and returns how many there were. */
uint32_t share_out(uint64_t count, void (*work)(void *user, struct thread_share share), void *user);

#endif
