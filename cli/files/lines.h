/* UTF-8 text as lines of words. Blanks, commas, semicolons, quotes and brackets separate the words,
 * # or // starts a comment, and a line with no word is passed over. Any line ending will do. */
#ifndef WMSM_CLI_LINES_H
#define WMSM_CLI_LINES_H

#include "files/characters.h"

/* Start from `{.file = text}`, which stands before the first line. */
struct lines {
    const struct file *file;
    size_t next;      /* where the next line starts */
    uint64_t number;  /* of the current line, from 1 */
    struct word line; /* the current line, without its comment */
    struct word rest; /* what has not been taken of it */
};

bool lines_next(struct lines *lines);
/* The next word of the current line. */
bool lines_word(struct lines *lines, struct word *word);
/* The next word of this line or a later one. */
bool lines_any_word(struct lines *lines, struct word *word);

uint64_t lines_left(struct lines lines);
/* The number in the file of the line that comes after `index` others that hold words. */
uint64_t lines_number_of(const struct file *file, uint64_t index);

/* Fails at the first line that has an empty cell, or a bracket or a quote without its partner. */
bool lines_check(const struct file *file, struct failure *failure);

/* Fails with "FILE: line N: 'WORD' CAUSE". In a list it names the element, from 0, instead. */
PRINTF_LIKE(4, 5)
void lines_blame(const struct lines *lines, struct word word, struct failure *failure,
                 const char *cause, ...);
#define fail_word(...) (lines_blame(__VA_ARGS__), false)

/* Drops a leading 0x or 0X; false if there is none. */
bool strip_hex_prefix(struct word *word);

/* The bytes that a file spells in hex, in any form that text_open takes. Each word may have a 0x.
 * Release `bytes` either way. */
bool hex_decode(const struct file *file, struct decoded_text *bytes, struct failure *failure);

#endif
