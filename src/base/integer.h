/* Small integer helpers. */
#ifndef WMSM_BASE_INTEGER_H
#define WMSM_BASE_INTEGER_H

#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

static inline uint64_t divide_up(uint64_t a, uint64_t b) { return a / b + (a % b != 0); }

static inline uint64_t round_up(uint64_t a, uint64_t unit) { return divide_up(a, unit) * unit; }

/* The number of significant bits; 0 has none. */
static inline unsigned bit_length(uint64_t a) { return a ? 64 - (unsigned)__builtin_clzll(a) : 0; }

/* The least k with 2^k >= a. */
static inline unsigned log2_up(uint64_t a) { return a ? bit_length(a - 1) : 0; }

#endif
