#include "field/natural.h"

#include <string.h>

#include "base/integer.h"

natural natural_of(uint64_t value) { return (natural){{(uint32_t)value, (uint32_t)(value >> 32)}}; }

natural natural_from_hex(const char *hex) {
    natural a = {{0}};
    const size_t digits = hex ? strlen(hex) : 0;
    for (size_t i = 0; i < digits; i++) {
        const char c = hex[digits - 1 - i];
        const int digit = c <= '9' ? c - '0' : (c | 0x20) - 'a' + 10;
        a.words[i / 8] |= (uint32_t)digit << (i % 8 * 4);
    }
    return a;
}

natural natural_from_words(const uint64_t *words, unsigned count) {
    natural a = {{0}};
    memcpy(a.words, words, count * sizeof *words);
    return a;
}

void natural_to_words(uint64_t *words, unsigned count, const natural *a) {
    memcpy(words, a->words, count * sizeof *words);
}

unsigned natural_bits(const natural *a) {
    for (unsigned i = NATURAL_WORDS; i-- > 0;)
        if (a->words[i]) return 32 * i + bit_length(a->words[i]);
    return 0;
}

uint32_t natural_field(const natural *a, unsigned from, unsigned count) {
    const unsigned i = from / 32;
    const uint64_t low = i < NATURAL_WORDS ? a->words[i] : 0;
    const uint64_t high = i + 1 < NATURAL_WORDS ? a->words[i + 1] : 0;
    return (uint32_t)(((low | high << 32) >> from % 32) & (((uint64_t)1 << count) - 1));
}

int natural_compare(const natural *a, const natural *b) {
    for (unsigned i = NATURAL_WORDS; i-- > 0;)
        if (a->words[i] != b->words[i]) return a->words[i] < b->words[i] ? -1 : 1;
    return 0;
}

natural natural_add(const natural *a, const natural *b) {
    natural sum;
    uint64_t carry = 0;
    for (unsigned i = 0; i < NATURAL_WORDS; i++, carry >>= 32) {
        carry += (uint64_t)a->words[i] + b->words[i];
        sum.words[i] = (uint32_t)carry;
    }
    return sum;
}

natural natural_sub(const natural *a, const natural *b) {
    natural difference;
    uint64_t borrow = 0;
    for (unsigned i = 0; i < NATURAL_WORDS; i++, borrow >>= 63) {
        borrow = (uint64_t)a->words[i] - b->words[i] - borrow;
        difference.words[i] = (uint32_t)borrow;
    }
    return difference;
}

natural natural_mul(const natural *a, const natural *b) {
    natural product = {{0}};
    for (unsigned i = 0; i < NATURAL_WORDS; i++) {
        uint64_t carry = 0;
        for (unsigned j = 0; i + j < NATURAL_WORDS; j++, carry >>= 32) {
            carry += (uint64_t)a->words[i] * b->words[j] + product.words[i + j];
            product.words[i + j] = (uint32_t)carry;
        }
    }
    return product;
}

natural natural_shift_right(const natural *a, unsigned bits) {
    natural shifted;
    for (unsigned i = 0; i < NATURAL_WORDS; i++)
        shifted.words[i] = natural_field(a, bits + 32 * i, 32);
    return shifted;
}

natural natural_ratio(const natural *a, unsigned bits, const natural *m) {
    natural quotient = {{0}}, rest = *a;
    while (bits-- > 0) {
        rest = natural_add(&rest, &rest);
        if (natural_compare(&rest, m) < 0) continue;
        rest = natural_sub(&rest, m);
        quotient.words[bits / 32] |= (uint32_t)1 << bits % 32;
    }
    return quotient;
}

natural natural_scale(const natural *a, int exponent, const natural *m) {
    natural x = *a;
    for (; exponent > 0; exponent--) {
        x = natural_add(&x, &x);
        if (natural_compare(&x, m) >= 0) x = natural_sub(&x, m);
    }
    for (; exponent < 0; exponent++) {
        if (x.words[0] & 1) x = natural_add(&x, m);
        x = natural_shift_right(&x, 1);
    }
    return x;
}
