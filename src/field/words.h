/* Integers as arrays of 64-bit words, least significant first. */
#ifndef WMSM_FIELD_WORDS_H
#define WMSM_FIELD_WORDS_H

#include <stdbool.h>
#include <stdint.h>

#include "base/integer.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "wmsm reads little-endian bytes as words"
#endif

/* WebAssembly has a 128-bit type but multiplies it in software. WMSM_NO_MULTIPLY_128 gives any
 * target the code of those without a 64 x 64 -> 128 multiply. */
#if defined(__SIZEOF_INT128__) && !defined(__wasm__) && !defined(WMSM_NO_MULTIPLY_128)
#define HAS_MULTIPLY_128 1
#else
#define HAS_MULTIPLY_128 0
#endif

#define UNROLLED _Pragma("GCC unroll 32")
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline, unused))

enum { MAX_ELEMENT_WORDS = 6 };

/* The low word of a * b + c + *carry; the high word becomes the carry. */
static inline uint64_t multiply_add(uint64_t a, uint64_t b, uint64_t c, uint64_t *carry) {
#if HAS_MULTIPLY_128
    __extension__ const unsigned __int128 product = (unsigned __int128)a * b;
    uint64_t low = (uint64_t)product, high = (uint64_t)(product >> 64);
    high += __builtin_add_overflow(low, c, &low);
    high += __builtin_add_overflow(low, *carry, &low);
    *carry = high;
    return low;
#else
    const uint64_t a0 = (uint32_t)a, a1 = a >> 32, b0 = (uint32_t)b, b1 = b >> 32;
    const uint64_t low = a0 * b0 + (uint32_t)c + (uint32_t)*carry;
    const uint64_t left = a1 * b0 + (c >> 32) + (low >> 32);
    const uint64_t right = a0 * b1 + (*carry >> 32) + (uint32_t)left;
    *carry = a1 * b1 + (left >> 32) + (right >> 32);
    return right << 32 | (uint32_t)low;
#endif
}

/* Returns the carry. `sum` may be `a` or `b`. */
static inline uint64_t words_add(uint64_t *sum, const uint64_t *a, const uint64_t *b, unsigned n) {
    uint64_t carry = 0;
    UNROLLED for (unsigned i = 0; i < n; i++) {
        const uint64_t partial = a[i] + b[i], whole = partial + carry;
        carry = (uint64_t)(partial < b[i]) | (uint64_t)(whole < partial);
        sum[i] = whole;
    }
    return carry;
}

/* Returns the borrow. `difference` may be `a` or `b`. */
static inline uint64_t words_sub(uint64_t *difference, const uint64_t *a, const uint64_t *b,
                                 unsigned n) {
    uint64_t borrow = 0;
    UNROLLED for (unsigned i = 0; i < n; i++) {
        const uint64_t partial = a[i] - b[i], whole = partial - borrow;
        borrow = (uint64_t)(a[i] < b[i]) | (uint64_t)(partial < borrow);
        difference[i] = whole;
    }
    return borrow;
}

/* sum[0 .. n - 1] += a * factor; returns the word that carries out. */
static inline uint64_t words_add_multiple(uint64_t *sum, const uint64_t *a, uint64_t factor,
                                          unsigned n) {
    uint64_t carry = 0;
    UNROLLED for (unsigned i = 0; i < n; i++) sum[i] = multiply_add(a[i], factor, sum[i], &carry);
    return carry;
}

static inline bool words_less(const uint64_t *a, const uint64_t *b, unsigned n) {
    while (n-- > 0)
        if (a[n] != b[n]) return a[n] < b[n];
    return false;
}

static inline bool words_are_zero(const uint64_t *a, unsigned n) {
    for (unsigned i = 0; i < n; i++)
        if (a[i]) return false;
    return true;
}

static inline unsigned words_bits(const uint64_t *a, unsigned n) {
    while (n-- > 0)
        if (a[n]) return 64 * n + bit_length(a[n]);
    return 0;
}

/* 64 bits from bit `from` on, with zeros past the end. */
static inline uint64_t words_field(const uint64_t *a, unsigned n, unsigned from) {
    const unsigned i = from / 64, shift = from % 64;
    const uint64_t low = i < n ? a[i] >> shift : 0;
    return shift && i + 1 < n ? low | a[i + 1] << (64 - shift) : low;
}

/* -1 / odd mod 2^64. Each step of Newton's iteration doubles the 5 bits of the first guess. */
static inline uint64_t montgomery_factor(uint64_t odd) {
    uint64_t inverse = 3 * odd ^ 2;
    UNROLLED for (unsigned step = 0; step < 4; step++) inverse *= 2 - odd * inverse;
    return 0 - inverse;
}

/* From `n` words' worth of bytes with the most significant first. */
static inline void words_from_big_endian(uint64_t *a, const uint8_t *bytes, unsigned n) {
    for (; n-- > 0; bytes += 8) {
        __builtin_memcpy(&a[n], bytes, 8);
        a[n] = __builtin_bswap64(a[n]);
    }
}

static inline void words_to_big_endian(uint8_t *bytes, const uint64_t *a, unsigned n) {
    for (; n-- > 0; bytes += 8) {
        const uint64_t swapped = __builtin_bswap64(a[n]);
        __builtin_memcpy(bytes, &swapped, 8);
    }
}

#endif
