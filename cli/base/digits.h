/* Long whole numbers, from their digits. librapidsnark uses this too, and links no file for it. */
#ifndef WMSM_CLI_DIGITS_H
#define WMSM_CLI_DIGITS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define MAX_VALUE_BYTES 64

/* 16 for a character that is no hex digit. */
static inline unsigned digit_value(char digit) {
    if (digit >= '0' && digit <= '9') return (unsigned)(digit - '0');
    int lower = digit | 0x20;
    return lower >= 'a' && lower <= 'f' ? (unsigned)(lower - 'a' + 10) : 16;
}

/* How many of the first characters are digits in `radix`. */
static inline size_t count_digits(const char *text, size_t length, unsigned radix) {
    size_t count = 0;
    while (count < length && digit_value(text[count]) < radix) count++;
    return count;
}

/* Little-endian; false if the value needs more than `size` bytes, a multiple of 4 up to
 * MAX_VALUE_BYTES. Every character must be a digit. */
static inline bool digits_to_bytes(const char *digits, size_t length, unsigned radix, uint8_t *out,
                                   size_t size) {
    uint32_t limbs[MAX_VALUE_BYTES / 4] = {0};
    for (size_t at = 0; at < length;) {
        uint64_t scale = 1, carry = 0;
        for (; at < length && scale * radix <= UINT32_MAX; at++, scale *= radix)
            carry = carry * radix + digit_value(digits[at]);
        for (size_t i = 0; i < size / 4; i++, carry >>= 32) {
            carry += limbs[i] * scale;
            limbs[i] = (uint32_t)carry;
        }
        if (carry) return false;
    }
    for (size_t i = 0; i < size; i++) out[i] = (uint8_t)(limbs[i / 4] >> (8 * (i % 4)));
    return true;
}

enum number_outcome { NUMBER_READ, NUMBER_MALFORMED, NUMBER_TOO_LARGE };

/* The same for any string, in decimal or in hex after 0x. */
static inline enum number_outcome number_to_bytes(const char *text, uint8_t *out, size_t size) {
    const bool hex = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
    const char *digits = hex ? text + 2 : text;
    const unsigned radix = hex ? 16 : 10;
    const size_t length = strlen(digits);
    if (length == 0 || count_digits(digits, length, radix) < length) return NUMBER_MALFORMED;
    return digits_to_bytes(digits, length, radix, out, size) ? NUMBER_READ : NUMBER_TOO_LARGE;
}

#endif
