/* How a batch is divided among threads. Running it and forecasting it both use this. */
#ifndef WMSM_MSM_CPU_SHARING_H
#define WMSM_MSM_CPU_SHARING_H

#include <stddef.h>

#include "base/integer.h"

enum {
    PASS_TERMS = sizeof(size_t) < 8 ? 1 << 20 : 1 << 21,
    BLOCKS_A_TASK = 2,
};

/* An MSM of at most this many terms runs on one thread, beside others. That balances the load as
 * long as each thread gets several. */
static inline uint64_t most_terms_alone(uint64_t total_terms, unsigned threads) {
    return MIN(total_terms / (3 * threads), PASS_TERMS / threads);
}

#endif
