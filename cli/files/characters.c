#include "files/characters.h"

#include "base/system.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define SNIFFED_UNITS 4096
#define NO_BREAK_SPACE 0xA0
#define BYTE_ORDER_MARK 0xFEFF

static const struct charset {
    const char *name;
    size_t unit_bytes;
    bool big_endian;
} charsets[] = {{"UTF-8", 1, false},
                {"UTF-32LE", 4, false},
                {"UTF-32BE", 4, true},
                {"UTF-16LE", 2, false},
                {"UTF-16BE", 2, true}};

static uint32_t unit_at(const uint8_t *bytes, const struct charset *charset) {
    uint32_t unit = 0;
    for (size_t i = 0, width = charset->unit_bytes; i < width; i++)
        unit = unit << 8 | bytes[charset->big_endian ? i : width - 1 - i];
    return unit;
}

/* What the first code units of a file would be in some charset. */
struct charset_census {
    size_t units, controls, beyond_ascii, hex_digits;
    bool marked;
};

static struct charset_census take_census(const struct file *file, const struct charset *charset) {
    struct charset_census census = {0};
    size_t width = charset->unit_bytes;
    for (size_t at = 0; at + width <= file->size && census.units < SNIFFED_UNITS; at += width) {
        uint32_t unit = unit_at(file->bytes + at, charset);
        census.units++;
        census.marked |= at == 0 && unit == BYTE_ORDER_MARK;
        census.beyond_ascii += unit > 0x7F;
        census.controls += unit <= 0x7F && iscntrl((int)unit) && !isspace((int)unit);
        census.hex_digits += unit <= 0x7F && isxdigit((int)unit);
    }
    return census;
}

static bool is_plainly_text(struct charset_census census) {
    return census.controls == 0 && census.hex_digits > 0 && census.beyond_ascii <= census.units / 8;
}

bool looks_like_text(const struct file *file) {
    for (size_t i = 0; i < COUNT_OF(charsets); i++)
        if (is_plainly_text(take_census(file, &charsets[i]))) return true;
    return false;
}

/* Only ASCII can spell a number, so the other characters need not be kept apart. */
static bool narrow(const struct file *file, const struct charset *charset,
                   struct decoded_text *text, struct failure *failure) {
    if (file->size % charset->unit_bytes)
        return fail_input(failure, "%s: is %s text that is cut short", file->name, charset->name);
    size_t length = file->size / charset->unit_bytes;
    uint8_t *ascii = allocate(length, 1);
    for (size_t i = 0; i < length; i++) {
        uint32_t unit = unit_at(file->bytes + i * charset->unit_bytes, charset);
        if (unit == BYTE_ORDER_MARK || unit == NO_BREAK_SPACE) unit = ' ';
        ascii[i] = unit <= 0x7F ? (uint8_t)unit : '?';
    }
    text_adopt(text, ascii, length);
    return true;
}

bool text_decode(const struct file *file, struct decoded_text *text, struct failure *failure) {
    *text = (struct decoded_text){*file, NULL};
    for (size_t i = 1; i < COUNT_OF(charsets); i++) {
        struct charset_census census = take_census(file, &charsets[i]);
        if ((census.marked && census.controls == 0) || is_plainly_text(census))
            return narrow(file, &charsets[i], text, failure);
    }
    /* Comments may be in any 8-bit charset, since only ASCII has a meaning. */
    return take_census(file, &charsets[0]).controls == 0 ||
           fail_input(failure, "%s: is not text", file->name);
}

void text_adopt(struct decoded_text *text, void *bytes, size_t size) {
    free(text->owned);
    text->file.bytes = bytes;
    text->file.size = size;
    text->owned = bytes;
}

void text_release(struct decoded_text *text) { text_adopt(text, NULL, 0); }

bool word_is(struct word word, const char *text) {
    return word.length == strlen(text) && strncasecmp(word.text, text, word.length) == 0;
}

size_t blank_length(struct word rest) {
    static const char *const blanks[] = {" ", "\t", "\xc2\xa0", "\xef\xbb\xbf"};
    for (size_t i = 0; i < COUNT_OF(blanks); i++) {
        size_t length = strlen(blanks[i]);
        if (rest.length >= length && memcmp(rest.text, blanks[i], length) == 0) return length;
    }
    return 0;
}

/* Passing over an error value would shift all later items. They are in capitals, and in nearly
 * every language have a slash or end in ! or ?. */
bool starts_comment(struct word rest) {
    if (rest.length >= 2 && memcmp(rest.text, "//", 2) == 0) return true;
    if (rest.length == 0 || *rest.text != '#') return false;
    size_t length = 1;
    bool marked = false;
    for (; length < rest.length && !strchr(" \t\r\n,;\"'])", rest.text[length]); length++) {
        if (islower((unsigned char)rest.text[length])) return true;
        marked |= length > 1 && strchr("/!?", rest.text[length]);
    }
    return !marked && !(length == 3 && memcmp(rest.text, "#NV", length) == 0);
}

void make_printable(char *text, size_t length) {
    for (size_t i = 0; i < length; i++)
        if (!isprint((unsigned char)text[i])) text[i] = '?';
}
