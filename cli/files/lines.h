/* Text as lines of words. Spaces, commas, semicolons, quotes and brackets part the words, "# "
 * starts a comment, and a line with no word is passed over. Any line ending will do. */
#ifndef WMSM_CLI_LINES_H
#define WMSM_CLI_LINES_H

#include "files/file.h"

struct word {
    const char *text;
    size_t length;
};

struct lines {
    const struct file *file;
    size_t next;      /* where the next line starts */
    uint64_t number;  /* of the current line, from 1 */
    struct word rest; /* of the current line */
};

/* Stands before the first line. */
bool lines_open(const struct file *file, struct lines *lines, struct failure *failure);
bool lines_next(struct lines *lines);
/* The next word of the current line. */
bool lines_word(struct lines *lines, struct word *word);
/* The next word of this line or a later one. */
bool lines_any_word(struct lines *lines, struct word *word);

uint64_t lines_left(struct lines lines);
uint64_t words_left(struct lines lines);
/* The number in the file of the line that comes after `index` others that hold words. */
uint64_t lines_number_of(const struct file *file, uint64_t index);

/* Fails with "FILE: line N: 'WORD' CAUSE". */
PRINTF_LIKE(4, 5)
void lines_blame(const struct lines *lines, struct word word, struct failure *failure,
                 const char *cause, ...);
#define fail_word(...) (lines_blame(__VA_ARGS__), false)

/* 16 for a character that is no hex digit. */
unsigned digit_value(char digit);
/* Drops a leading 0x or 0X; false if there is none. */
bool strip_hex_prefix(struct word *word);

/* Two digits to a byte, after an optional 0x. With `out` NULL it only checks and measures. */
bool decode_hex(const struct lines *lines, struct word word, uint8_t *out, size_t *size,
                struct failure *failure);
/* The same over all words of a file. The caller frees `*bytes`. */
bool decode_hex_file(const struct file *file, uint8_t **bytes, size_t *size,
                     struct failure *failure);

/* Whether the file starts with no control codes but white space. */
bool starts_with_text(const struct file *file);
/* Whether it starts with hex or decimal words and nothing else. */
bool starts_with_numbers(const struct file *file);
/* Whether it starts with a [ and has no other, as JSON and Python print a list of numbers. */
bool is_flat_list(const struct file *file);

#endif
