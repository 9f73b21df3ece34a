/* Text as editors, shells and spreadsheets save it. */
#ifndef WMSM_CLI_CHARACTERS_H
#define WMSM_CLI_CHARACTERS_H

#include "files/file.h"

/* Part of a text. */
struct word {
    const char *text;
    size_t length;
};

static inline struct word word_of(const struct file *file) {
    return (struct word){(const char *)file->bytes, file->size};
}

static inline void word_skip(struct word *word, size_t count) {
    word->text += count;
    word->length -= count;
}

/* Letter case is ignored. */
bool word_is(struct word word, const char *text);

/* Whether the file starts like text, in any Unicode encoding. Random bytes do so once in 10^8 files
 * of 32 bytes, and far more rarely in longer ones. */
bool looks_like_text(const struct file *file);

/* Bytes derived from a file, under the file's name. */
struct decoded_text {
    struct file file;
    char *owned; /* NULL if they are the file's own */
};

/* The file with one byte for each ASCII character. Fails if it is binary. Release `text` either
 * way. */
bool text_decode(const struct file *file, struct decoded_text *text, struct failure *failure);
/* Frees what `text` has, and gives it `size` bytes that were allocated. */
void text_adopt(struct decoded_text *text, void *bytes, size_t size);
void text_release(struct decoded_text *text);

/* The length of the space, tab, no-break space or byte-order mark that starts `rest`, or 0. */
size_t blank_length(struct word rest);

/* Whether `rest` starts with // or #, and is not a spreadsheet's error value such as #N/A. */
bool starts_comment(struct word rest);

/* For messages: a file's bytes must not reach a terminal as control codes. */
void make_printable(char *text, size_t length);

#endif
