/* The non-adjacent form of a number, for chains of doublings where negation is free. */
#ifndef WMSM_CURVE_SIGNED_DIGITS_H
#define WMSM_CURVE_SIGNED_DIGITS_H

#include <stdint.h>

/* The number is the sum of at[i] 2^i. The top digit is positive, and those above it are zero. */
struct signed_digits {
    unsigned count;
    int16_t at[129];
};

/* Of two words. Each digit is zero, or odd and of a magnitude below 2^(width - 1), and one in
 * width + 1 is not zero, on average. */
void signed_digits_of(struct signed_digits *digits, const uint64_t *words, unsigned width);

#endif
