/* Natural numbers below 2^832, for deriving constants. Simple and slow: never in a hot loop. */
#ifndef WMSM_FIELD_NATURAL_H
#define WMSM_FIELD_NATURAL_H

#include <stdbool.h>
#include <stdint.h>

enum { NATURAL_WORDS = 26 };

typedef struct natural {
    uint32_t words[NATURAL_WORDS]; /* least significant first */
} natural;

natural natural_of(uint64_t value);
/* Hex digits with no prefix; NULL is 0. */
natural natural_from_hex(const char *hex);
natural natural_from_words(const uint64_t *words, unsigned count);
/* The low `count` 64-bit words. */
void natural_to_words(uint64_t *words, unsigned count, const natural *a);

unsigned natural_bits(const natural *a);
/* Bits from .. from + count - 1, for count <= 32. */
uint32_t natural_field(const natural *a, unsigned from, unsigned count);
int natural_compare(const natural *a, const natural *b);

natural natural_add(const natural *a, const natural *b);
/* a - b, for a >= b. */
natural natural_sub(const natural *a, const natural *b);
natural natural_mul(const natural *a, const natural *b);
natural natural_shift_right(const natural *a, unsigned bits);
/* a * 2^bits / m, rounded down, for a < m. */
natural natural_ratio(const natural *a, unsigned bits, const natural *m);

/* a * 2^exponent mod m, for a < m and odd m. The exponent may be negative. */
natural natural_scale(const natural *a, int exponent, const natural *m);

#endif
