/* Plain text: one scalar, or the coordinates of one point, on each line; or a list of scalars. */
#include "files/readers.h"

#include "base/curves.h"
#include "base/system.h"
#include "files/lines.h"

#include <string.h>
#include <strings.h>

#define MAX_VALUE_BYTES 64

/* The base of numbers without 0x. A number under ten reads the same either way. */
enum base {
    DECIMAL,
    HEX,
    PADDED_IS_DOUBTFUL, /* decimal, but for what looks like hex that happens to have no letter */
    SHORT_IS_DOUBTFUL   /* hex, but for short numbers with no letter */
};

/* What a word without 0x says about the base. */
enum look { NO_HINT, LETTERS, PADDED_DIGITS, DIGITS, EXPONENT, LOOKS };

static enum look look_of(struct word word, size_t value_bytes) {
    size_t letters = 0, zeros = 0, last_letter = 0;
    for (size_t i = 0; i < word.length; i++) {
        unsigned digit = digit_value(word.text[i]);
        if (digit > 15) return NO_HINT;
        if (digit > 9) letters++, last_letter = i;
        if (digit == 0 && zeros == i) zeros++;
    }
    if (letters == 1 && digit_value(word.text[last_letter]) == 14 && zeros == 0 &&
        last_letter > 0 && last_letter + 1 < word.length && word.length < 8)
        return EXPONENT; /* 1e5 */
    if (letters > 0) return LETTERS;
    if (word.length - zeros < 2) return NO_HINT;
    return zeros > 0 || word.length == 2 * value_bytes ? PADDED_DIGITS : DIGITS;
}

/* One stray letter must not turn a decimal file into hex, so letters need a majority. */
static enum base find_base(struct lines lines, size_t value_bytes) {
    uint64_t seen[LOOKS] = {0};
    bool prefixes = false;
    for (struct word word; lines_any_word(&lines, &word);) {
        if (strip_hex_prefix(&word)) {
            prefixes = true;
        } else {
            seen[look_of(word, value_bytes)]++;
        }
    }
    if (seen[LETTERS] == 0) {
        /* Among unpadded numbers, one of a hex value's width is a coincidence. */
        return seen[DIGITS] > 0 && !prefixes ? DECIMAL : PADDED_IS_DOUBTFUL;
    }
    return !prefixes && seen[LETTERS] >= seen[DIGITS] + seen[EXPONENT] ? HEX : SHORT_IS_DOUBTFUL;
}

static bool in_doubt(enum base base, enum look look) {
    if (base == PADDED_IS_DOUBTFUL) return look == PADDED_DIGITS;
    return base == SHORT_IS_DOUBTFUL && (look == DIGITS || look == EXPONENT);
}

/* Little-endian; false if the value needs more than `size` bytes, a multiple of 4. */
static bool convert(struct word digits, unsigned radix, uint8_t *out, size_t size) {
    uint32_t limbs[MAX_VALUE_BYTES / 4] = {0};
    for (size_t at = 0; at < digits.length;) {
        uint64_t scale = 1, carry = 0;
        for (; at < digits.length && scale * radix <= UINT32_MAX; at++, scale *= radix)
            carry = carry * radix + digit_value(digits.text[at]);
        for (size_t i = 0; i < size / 4; i++, carry >>= 32) {
            carry += limbs[i] * scale;
            limbs[i] = (uint32_t)carry;
        }
        if (carry) return false;
    }
    for (size_t i = 0; i < size; i++) out[i] = (uint8_t)(limbs[i / 4] >> (8 * (i % 4)));
    return true;
}

struct parser {
    struct lines lines;
    enum base base;
    const struct items *items;
    size_t value_bytes;
    struct failure *failure;
};

static bool parse_value(const struct parser *parser, struct word word, uint8_t *out) {
    const struct lines *lines = &parser->lines;
    struct word digits = word;
    bool prefixed = strip_hex_prefix(&digits);
    if (!prefixed && in_doubt(parser->base, look_of(word, parser->value_bytes)))
        return fail_word(lines, word, parser->failure,
                         "could be hex or decimal; write 0x, or give --%ss-format hex or decimal",
                         kind_name(parser->items->kind));

    unsigned radix = prefixed || parser->base == HEX || parser->base == SHORT_IS_DOUBTFUL ? 16 : 10;
    if (digits.length == 0) return fail_word(lines, word, parser->failure, "has no digits");
    for (const char *at = digits.text; at < digits.text + digits.length; at++)
        if (digit_value(*at) >= radix)
            return fail_word(lines, word, parser->failure,
                             "is not a whole %s number of 0 or more: character %td is no digit",
                             radix == 16 ? "hex" : "decimal", at - word.text + 1);
    if (!convert(digits, radix, out, parser->value_bytes))
        return fail_word(lines, word, parser->failure, "as %s does not fit %zu bits",
                         radix == 16 ? "hex" : "decimal", 8 * parser->value_bytes);
    return true;
}

static bool is_infinity(struct word word) {
    return (word.length == 3 || word.length == 8) &&
           strncasecmp(word.text, "infinity", word.length) == 0;
}

static bool parse_line(struct parser *parser, uint8_t *out) {
    const struct items *items = parser->items;
    struct word words[4], line = parser->lines.rest;
    size_t count = 0, wanted = items->stride / parser->value_bytes;
    for (struct word word; lines_word(&parser->lines, &word); count++)
        if (count < COUNT_OF(words)) words[count] = word;

    if (items->kind == POINTS && count == 1 && is_infinity(words[0])) {
        out[parser->value_bytes] = (uint8_t)curve_info(items->curve)->edwards; /* y = 1 */
        return true;
    }
    if (count != wanted)
        return fail_word(&parser->lines, line, parser->failure,
                         "has %zu value%s, but a %s on %s has %zu", count, count == 1 ? "" : "s",
                         kind_name(items->kind), curve_name(items->curve), wanted);
    for (size_t i = 0; i < count; i++)
        if (!parse_value(parser, words[i], out + i * parser->value_bytes)) return false;
    return true;
}

static bool parse_item(struct parser *parser, uint8_t *out) {
    struct word word;
    if (parser->items->lined) return lines_next(&parser->lines) && parse_line(parser, out);
    return lines_any_word(&parser->lines, &word) && parse_value(parser, word, out);
}

/* `base` is NULL if the file must tell. */
static bool parse(struct items *items, const enum base *base, struct failure *failure) {
    struct parser parser = {.items = items, .value_bytes = SCALAR_BYTES, .failure = failure};
    if (!items_use_preset(items, "le", failure) || !lines_open(items->file, &parser.lines, failure))
        return false;
    if (items->kind == POINTS) parser.value_bytes = curve_info(items->curve)->element_bytes;
    parser.base = base ? *base : find_base(parser.lines, parser.value_bytes);

    items->numerals = true;
    /* Without the brackets, 1,234 could be one number or two. */
    items->lined = items->kind == POINTS || !is_flat_list(items->file);
    items->count = (items->lined ? lines_left : words_left)(parser.lines);
    items->bytes = items->decoded = allocate(items->count, items->stride);
    for (uint64_t i = 0; i < items->count; i++)
        if (!parse_item(&parser, items->decoded + i * items->stride)) return false;
    return true;
}

bool read_text(struct items *items, struct failure *failure) { return parse(items, NULL, failure); }

bool read_hex_text(struct items *items, struct failure *failure) {
    return parse(items, &(enum base){HEX}, failure);
}

bool read_decimal_text(struct items *items, struct failure *failure) {
    return parse(items, &(enum base){DECIMAL}, failure);
}
