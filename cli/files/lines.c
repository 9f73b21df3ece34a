#include "files/lines.h"

#include "base/system.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define SNIFFED_BYTES 4096

static bool starts_with(struct word word, const char *prefix) {
    return word.length >= strlen(prefix) && memcmp(word.text, prefix, strlen(prefix)) == 0;
}

static void skip(struct word *word, size_t count) {
    word->text += count;
    word->length -= count;
}

/* The length of the separator at the start of `rest`, which is not empty; 0 if there is none. */
static size_t separator_length(struct word rest) {
    static const char byte_order_mark[] = "\xef\xbb\xbf", no_break_space[] = "\xc2\xa0";
    if (digit_value(*rest.text) < 16) return 0;
    if (*rest.text && strchr(" \t,;\"'[]()", *rest.text)) return 1;
    if (starts_with(rest, byte_order_mark)) return strlen(byte_order_mark);
    return starts_with(rest, no_break_space) ? strlen(no_break_space) : 0;
}

/* False if nothing is left of the line. */
static bool skip_separators(struct word *rest) {
    size_t length;
    while (rest->length > 0 && (length = separator_length(*rest)) > 0) skip(rest, length);
    return rest->length > 0;
}

bool starts_with_text(const struct file *file) {
    for (size_t i = 0; i < file->size && i < SNIFFED_BYTES; i++)
        if (iscntrl(file->bytes[i]) && !isspace(file->bytes[i])) return false;
    return true;
}

bool lines_open(const struct file *file, struct lines *lines, struct failure *failure) {
    *lines = (struct lines){.file = file};
    struct word all = {(const char *)file->bytes, file->size};
    if (starts_with(all, "\xff\xfe") || starts_with(all, "\xfe\xff"))
        return fail_input(failure, "%s: is UTF-16 text; save it as UTF-8 or ASCII", file->name);
    if (!starts_with_text(file)) return fail_input(failure, "%s: is not text", file->name);
    return true;
}

/* A spreadsheet's #N/A is no comment: dropping its line would shift all later ones. */
static struct word without_comment(struct word line) {
    const char *mark = memchr(line.text, '#', line.length);
    if (!mark) return line;
    size_t before = (size_t)(mark - line.text);
    if (before + 1 == line.length || isblank((unsigned char)mark[1])) line.length = before;
    return line;
}

bool lines_next(struct lines *lines) {
    const char *text = (const char *)lines->file->bytes;
    size_t size = lines->file->size;
    while (lines->next < size) {
        size_t start = lines->next, end = start;
        while (end < size && text[end] != '\n' && text[end] != '\r') end++;
        lines->next = end + 1 + (end + 1 < size && text[end] == '\r' && text[end + 1] == '\n');
        lines->number++;
        lines->rest = without_comment((struct word){text + start, end - start});
        if (skip_separators(&lines->rest)) return true;
    }
    return false;
}

bool lines_word(struct lines *lines, struct word *word) {
    struct word *rest = &lines->rest;
    if (!skip_separators(rest)) return false;
    *word = (struct word){rest->text, 0};
    for (; rest->length > 0 && separator_length(*rest) == 0; skip(rest, 1)) word->length++;
    return true;
}

bool lines_any_word(struct lines *lines, struct word *word) {
    return lines_word(lines, word) || (lines_next(lines) && lines_word(lines, word));
}

uint64_t words_left(struct lines lines) {
    uint64_t count = 0;
    for (struct word word; lines_any_word(&lines, &word);) count++;
    return count;
}

uint64_t lines_left(struct lines lines) {
    uint64_t count = 0;
    while (lines_next(&lines)) count++;
    return count;
}

uint64_t lines_number_of(const struct file *file, uint64_t index) {
    struct lines lines = {.file = file};
    while (lines_next(&lines) && index > 0) index--;
    return lines.number;
}

void lines_blame(const struct lines *lines, struct word word, struct failure *failure,
                 const char *cause, ...) {
    /* The file's bytes must not reach a terminal as control codes. */
    char shown[25] = {0}, reason[512];
    for (size_t i = 0; i < word.length && i + 1 < sizeof shown; i++)
        shown[i] = (char)(isprint((unsigned char)word.text[i]) ? word.text[i] : '?');
    va_list values;
    va_start(values, cause);
    (void)vsnprintf(reason, sizeof reason, cause, values);
    va_end(values);
    failure_set(failure, STATUS_INPUT, "%s: line %" PRIu64 ": '%s%s' %s", lines->file->name,
                lines->number, shown, word.length < sizeof shown ? "" : "...", reason);
}

unsigned digit_value(char digit) {
    if (digit >= '0' && digit <= '9') return (unsigned)(digit - '0');
    if (digit >= 'a' && digit <= 'f') return (unsigned)(digit - 'a' + 10);
    if (digit >= 'A' && digit <= 'F') return (unsigned)(digit - 'A' + 10);
    return 16;
}

bool strip_hex_prefix(struct word *word) {
    if (!starts_with(*word, "0x") && !starts_with(*word, "0X")) return false;
    skip(word, 2);
    return true;
}

bool decode_hex(const struct lines *lines, struct word word, uint8_t *out, size_t *size,
                struct failure *failure) {
    struct word digits = word;
    strip_hex_prefix(&digits);
    for (size_t i = 0; i < digits.length; i++)
        if (digit_value(digits.text[i]) > 15)
            return fail_word(lines, word, failure, "is not hex at digit %zu", i + 1);
    if (digits.length % 2)
        return fail_word(lines, word, failure, "has an odd number of hex digits, %zu",
                         digits.length);
    *size = digits.length / 2;
    for (size_t i = 0; out && i < *size; i++)
        out[i] =
            (uint8_t)(digit_value(digits.text[2 * i]) << 4 | digit_value(digits.text[2 * i + 1]));
    return true;
}

bool decode_hex_file(const struct file *file, uint8_t **bytes, size_t *size,
                     struct failure *failure) {
    struct lines lines;
    if (!lines_open(file, &lines, failure)) return false;
    *bytes = allocate(file->size / 2, 1);
    *size = 0;
    size_t added;
    for (struct word word; lines_any_word(&lines, &word); *size += added)
        if (!decode_hex(&lines, word, *bytes + *size, &added, failure)) return false;
    return true;
}

bool starts_with_numbers(const struct file *file) {
    struct file head = *file;
    if (head.size > SNIFFED_BYTES) head.size = SNIFFED_BYTES;
    struct lines lines = {.file = &head};
    size_t digits = 0;
    for (struct word word; lines_any_word(&lines, &word); digits += word.length) {
        if (strip_hex_prefix(&word)) digits++;
        for (size_t i = 0; i < word.length; i++)
            if (digit_value(word.text[i]) > 15) return false;
    }
    return digits > 0 && starts_with_text(file);
}

bool is_flat_list(const struct file *file) {
    const char *text = (const char *)file->bytes, *open = memchr(text, '[', file->size);
    if (!open) return false;
    struct word before = {text, (size_t)(open - text)};
    for (; skip_separators(&before); skip(&before, 1))
        if (!isspace((unsigned char)*before.text)) return false;
    return !memchr(open + 1, '[', file->size - (size_t)(open + 1 - text));
}
