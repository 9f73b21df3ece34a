/* Numbers: one scalar, or the coordinates of one point, on each line or in each element of a list.
 */
#include "files/readers.h"

#include "base/curves.h"
#include "base/digits.h"
#include "base/system.h"
#include "files/heading.h"
#include "files/lines.h"
#include "files/lists.h"

#include <string.h>

#define MAX_VALUES 6 /* x, y and z in Fp2 */

/* The base of numbers without 0x. A number under ten reads the same either way. */
enum base {
    DECIMAL,
    HEX,
    PADDED_IS_DOUBTFUL, /* decimal; a zero-padded number might be hex, and is refused */
    SHORT_IS_DOUBTFUL /* hex; an unpadded number with no letter might be decimal, and is refused */
};

/* What a word without 0x suggests about the base. */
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
static enum base find_base(struct lines lines, const struct heading *heading, size_t value_bytes) {
    uint64_t seen[LOOKS] = {0};
    bool prefixes = false;
    while (lines_next(&lines)) {
        struct word word;
        for (size_t column = 0; lines_word(&lines, &word); column++) {
            if (heading_place(heading, column) == UNUSED_COLUMN) continue;
            if (strip_hex_prefix(&word)) {
                prefixes = true;
            } else {
                seen[look_of(word, value_bytes)]++;
            }
        }
    }
    if (seen[LETTERS] == 0) {
        /* If others are unpadded, a number as wide as a hex value is so by chance. */
        return seen[DIGITS] > 0 && !prefixes ? DECIMAL : PADDED_IS_DOUBTFUL;
    }
    return !prefixes && seen[LETTERS] >= seen[DIGITS] + seen[EXPONENT] ? HEX : SHORT_IS_DOUBTFUL;
}

static bool in_doubt(enum base base, enum look look) {
    if (base == PADDED_IS_DOUBTFUL) return look == PADDED_DIGITS;
    return base == SHORT_IS_DOUBTFUL && (look == DIGITS || look == EXPONENT);
}

struct parser {
    struct lines lines;
    enum base base;
    struct heading heading;
    const struct items *items;
    size_t value_bytes;
    struct failure *failure;
};

/* JavaScript writes a BigInt as 5n or 0x5n. Without 0x, that is always decimal. */
static bool strip_bigint_suffix(struct word *word) {
    bool found = word->length > 1 && word->text[word->length - 1] == 'n';
    word->length -= found;
    return found;
}

static bool parse_value(const struct parser *parser, struct word word, uint8_t *out) {
    const struct lines *lines = &parser->lines;
    struct word digits = word;
    bool prefixed = strip_hex_prefix(&digits), is_bigint = strip_bigint_suffix(&digits);
    if (!prefixed && in_doubt(parser->base, look_of(word, parser->value_bytes)))
        return fail_word(lines, word, parser->failure,
                         "could be hex or decimal; write 0x, or give --%s hex or decimal",
                         parser->items->option);

    bool base_is_hex = parser->base == HEX || parser->base == SHORT_IS_DOUBTFUL;
    unsigned radix = prefixed || (base_is_hex && !is_bigint) ? 16 : 10;
    if (digits.length == 0) return fail_word(lines, word, parser->failure, "has no digits");
    const char *stop = digits.text + count_digits(digits.text, digits.length, radix);
    if (stop < digits.text + digits.length)
        return fail_word(lines, word, parser->failure,
                         "is not a whole %s number of 0 or more: character %td is no digit",
                         radix == 16 ? "hex" : "decimal", stop - word.text + 1);
    if (!digits_to_bytes(digits.text, digits.length, radix, out, parser->value_bytes))
        return fail_word(lines, word, parser->failure, "as %s does not fit %zu bits",
                         radix == 16 ? "hex" : "decimal", 8 * parser->value_bytes);
    return true;
}

static bool is_infinity(struct word word) {
    return word_is(word, "inf") || word_is(word, "infinity");
}

static void set_identity(const struct parser *parser, uint8_t *out) {
    memset(out, 0, parser->items->stride);
    out[parser->value_bytes] = (uint8_t)curve_info(parser->items->curve)->edwards; /* y = 1 */
}

/* snarkjs and others write affine points with a third coordinate: 1, or 0 at infinity. */
static bool apply_z(const struct parser *parser, const struct word *words, size_t degree,
                    uint8_t *out) {
    static const uint8_t zeros[2 * MAX_VALUE_BYTES];
    uint8_t z[2 * MAX_VALUE_BYTES] = {0};
    for (size_t i = 0; i < degree; i++)
        if (!parse_value(parser, words[i], z + i * parser->value_bytes)) return false;
    uint8_t least = curve_info(parser->items->curve)->edwards ? 1 : 0;
    if (z[0] < least || z[0] > 1 || memcmp(z + 1, zeros, sizeof z - 1) != 0)
        return fail_word(&parser->lines, words[0], parser->failure,
                         "is a third coordinate other than 1; points must be affine");
    if (z[0] == 1) return true;
    /* A column of zeros beside real points is a flag or an index, not z. */
    size_t coordinate_bytes = degree * parser->value_bytes;
    for (const uint8_t *at = out; at < out + 2 * coordinate_bytes; at += coordinate_bytes)
        if (at[0] > 1 || memcmp(at + 1, zeros, coordinate_bytes - 1) != 0)
            return fail_word(&parser->lines, words[0], parser->failure,
                             "is a third coordinate of 0, but x and y are not those of infinity");
    set_identity(parser, out);
    return true;
}

/* The current line starts the item. In a list, a point may go on over the next elements. */
static bool parse_item(struct parser *parser, uint8_t *out) {
    const struct items *items = parser->items;
    struct lines *lines = &parser->lines;
    struct word words[MAX_VALUES] = {{"", 0}}, line = lines->rest, first_word = line;
    size_t count = 0, wanted = items->stride / parser->value_bytes, degree = wanted / 2;
    struct lines first = *lines;
    do {
        for (struct word word; lines_word(lines, &word); count++) {
            size_t place = heading_place(&parser->heading, count);
            if (place < COUNT_OF(words)) words[place] = word;
            if (count == 0) first_word = word;
        }
        if (items->kind == POINTS && count == 1 && is_infinity(first_word)) {
            set_identity(parser, out);
            return true;
        }
    } while (count < wanted && lines->file->is_list && lines_next(lines));

    if (parser->heading.columns) {
        if (count != parser->heading.columns)
            return fail_word(lines, line, parser->failure,
                             "has %zu value%s, but the heading has %zu", count,
                             count == 1 ? "" : "s", parser->heading.columns);
        count = parser->heading.values;
    }
    bool has_z = items->kind == POINTS && count == 3 * degree && lines->number == first.number;
    if (count != wanted && !has_z) {
        while (line.length > 0 && line.text[line.length - 1] == ' ') line.length--;
        return fail_word(&first, line, parser->failure, "has %zu value%s, but a %s on %s has %zu",
                         count, count == 1 ? "" : "s", kind_name(items->kind),
                         curve_name(items->curve), wanted);
    }
    for (size_t i = 0; i < wanted; i++)
        if (!parse_value(parser, words[i], out + i * parser->value_bytes)) return false;
    return !has_z || apply_z(parser, words + wanted, degree, out);
}

/* `base` is NULL if it is to be found from the file. */
static bool parse(struct items *items, const enum base *base, struct failure *failure) {
    const struct file *text = &items->text.file;
    if (!items_use_preset(items, "le", failure) || !text_open(items->file, &items->text, failure) ||
        !lines_check(text, failure))
        return false;
    struct parser parser = {{.file = text}, .items = items, .failure = failure};
    parser.value_bytes =
        items->kind == POINTS ? curve_info(items->curve)->element_bytes : SCALAR_BYTES;
    items->lined = true;
    items->has_heading =
        heading_read(&parser.lines, items->kind, curve_info(items->curve)->degree, &parser.heading);
    items->has_columns = parser.heading.columns > 0;
    items->first_line = items->has_heading;
    parser.base = base ? *base : find_base(parser.lines, &parser.heading, parser.value_bytes);

    items->bytes = items->decoded = allocate(lines_left(parser.lines), items->stride);
    for (; lines_next(&parser.lines); items->count++)
        if (!parse_item(&parser, items->decoded + items->count * items->stride)) return false;
    return true;
}

bool read_text(struct items *items, struct failure *failure) { return parse(items, NULL, failure); }

bool read_hex_text(struct items *items, struct failure *failure) {
    return parse(items, &(enum base){HEX}, failure);
}

bool read_decimal_text(struct items *items, struct failure *failure) {
    return parse(items, &(enum base){DECIMAL}, failure);
}
