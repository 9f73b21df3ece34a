/* Erasing secrets, in a way that the compiler cannot drop as a dead store. */
#ifndef WMSM_BASE_WIPE_H
#define WMSM_BASE_WIPE_H

#include <stdlib.h>
#include <string.h>

/* `memory` may be NULL. */
static inline void wipe(void *memory, size_t bytes) {
    if (!memory) return;
    memset(memory, 0, bytes);
    __asm__ volatile("" : : "r"(memory) : "memory");
}

static inline void wipe_and_free(void *memory, size_t bytes) {
    wipe(memory, bytes);
    free(memory);
}

#endif
