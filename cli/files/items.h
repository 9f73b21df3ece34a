/* What a reader finds in a file: a run of points or of scalars, ready for the library. */
#ifndef WMSM_CLI_ITEMS_H
#define WMSM_CLI_ITEMS_H

#include "files/file.h"

#include <wmsm/encoding.h>

enum kind { POINTS, SCALARS };

/* What the user asked for. */
struct selection {
    const struct file *file;
    enum kind kind;
    const char *format;  /* NULL: by the file's magic, or else "le" */
    const char *section; /* may be NULL */
    wmsm_curve curve;    /* may be NO_CURVE if the file names its own */
};

struct items {
    const struct file *file;
    enum kind kind;
    const char *format, *section;
    wmsm_curve curve;

    const uint8_t *bytes; /* in the file or in `decoded` */
    uint8_t *decoded;     /* of a text file */
    bool numerals;        /* which has numbers, not a dump of bytes */
    uint64_t count;
    size_t stride;
    wmsm_encoding encoding;
    wmsm_check check; /* what the format asks of points */

    uint64_t first_signal; /* the index in a witness of the scalar of point 0 */

    /* Where item i has a line of its own, that is line number `first_line` + i of those that hold
     * anything, with the low `reversed_bits` bits of i reversed. */
    bool lined;
    uint64_t first_line;
    uint32_t reversed_bits;
};

static inline const char *kind_name(enum kind kind) { return kind == POINTS ? "point" : "scalar"; }

/* Sets the encoding and the stride. The curve and the kind are set already. */
bool items_use_preset(struct items *items, const char *preset, struct failure *failure);
/* Then takes all of `bytes`, which must be a whole number of items. */
bool items_take_all(struct items *items, const uint8_t *bytes, size_t size,
                    struct failure *failure);

/* Restates the library's error about item `first` + error->index in terms of the file. */
void items_blame(const struct items *items, uint64_t first, const wmsm_error *error,
                 struct failure *failure);

void items_release(struct items *items);

uint64_t reverse_bits(uint64_t value, uint32_t bits);
uint64_t load_little_endian(const uint8_t *bytes, size_t size);

#endif
