/* Finds the formats under which a file makes sense, by trying each on its first items. */
#ifndef WMSM_CLI_GUESS_H
#define WMSM_CLI_GUESS_H

#include "files/formats.h"

/* What all trials share, so that a long text is decoded once and not once for each of them. */
struct guess {
    const struct file *file;
    bool is_text, is_hex;
    struct decoded_text text, hex; /* as text_open and hex_decode give them */
};

void guess_open(struct guess *guess, const struct file *file);
void guess_close(struct guess *guess);

struct fit {
    char format[FORMAT_NAME_BYTES];
    uint64_t count;
};

/* Finds the next fit at or after format number `*index`, and moves the index past it. Points fit
 * if the first few are on the curve, and not all the identity. Any bytes would pass for scalars,
 * so those fit only as text, as a blob, or with a stated length that is exactly the file's. */
bool guess_next(const struct guess *guess, enum kind kind, wmsm_curve curve, uint32_t *index,
                struct fit *fit);

/* Adds "; the file fits ..." to the message, unless the format in which it was read fits too.
 * Returns whether it did. */
bool guess_suggest(const struct items *items, struct failure *failure);

#endif
