/* Finds the formats under which a file makes sense, by trying each. */
#ifndef WMSM_CLI_GUESS_H
#define WMSM_CLI_GUESS_H

#include "files/formats.h"

struct fit {
    char format[FORMAT_NAME_BYTES];
    uint64_t count;
};

/* Finds the next fit at or after format number `*index`, and moves the index past it. Points fit
 * if the first few are on the curve, and not all the identity. Any bytes would pass for scalars,
 * so those fit only as text or with a length that is exactly the file's. */
bool guess_next(const struct file *file, enum kind kind, wmsm_curve curve, uint32_t *index,
                struct fit *fit);

/* Adds "; it fits ..." to the message, unless the way in which it was read fits too. */
void guess_suggest(const struct items *items, struct failure *failure);

#endif
