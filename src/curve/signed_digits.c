#include "curve/signed_digits.h"

#include "field/words.h"

void signed_digits_of(struct signed_digits *digits, const uint64_t *words, unsigned width) {
    const unsigned modulus = 1U << width;
    *digits = (struct signed_digits){0};
    for (unsigned i = 0, carry = 0; i < COUNT_OF(digits->at);) {
        const unsigned window = (unsigned)(words_field(words, 2, i) % modulus) + carry;
        if (window % 2 == 0) { /* the bit equals the carry, which moves up unchanged */
            i++;
            continue;
        }
        carry = window > modulus / 2;
        digits->at[i] = (int16_t)((int)window - (int)(carry * modulus));
        digits->count = i + 1;
        i += width;
    }
}
