/* What a reader finds in a file: a run of points or of scalars, ready for the library. */
#ifndef WMSM_CLI_ITEMS_H
#define WMSM_CLI_ITEMS_H

#include "files/characters.h"

#define BLOB_SCALARS 4096

enum kind { POINTS, SCALARS };

/* What the user asked for. */
struct item_selection {
    const struct file *file;
    enum kind kind;
    const char *format;    /* NULL: the one that the library recognises, or else "le" */
    const char *section;   /* may be NULL */
    wmsm_curve curve;      /* may be NO_CURVE if the file names its own */
    const char *option;    /* that names the format, if not points-format or scalars-format */
    bool may_have_trailer; /* a bare array need not fill the file with whole items */
};

struct items {
    const struct file *file;
    enum kind kind;
    const char *format, *section;
    const char *option;                                 /* that names the format, for messages */
    char section_name[sizeof((wmsm_section *)0)->name]; /* as the file spells it */
    wmsm_curve curve;
    bool may_have_trailer;

    const uint8_t *bytes;     /* in the file, or in one of the next three */
    struct decoded_text text; /* a text file in UTF-8, or the bytes that its hex spells */
    uint8_t *decoded;         /* the values of its numbers */
    wmsm_file *parsed;        /* of a format that the library reads */
    uint64_t count;
    size_t stride;
    wmsm_encoding encoding;
    wmsm_check check; /* what the format asks of points */

    uint64_t first_signal; /* the index in a witness of the scalar of point 0 */

    /* If `lined`, item i is on line `first_line` + i of those in `text` that hold anything. In a
     * `bit_reversed` section it is the file's item number "i with its bits reversed". */
    bool lined, bit_reversed;
    uint64_t first_line;
    bool has_heading; /* the first line holds names, and was passed over */
    bool has_columns; /* and the values were taken from the columns that it names */
};

static inline const char *kind_name(enum kind kind) { return kind == POINTS ? "point" : "scalar"; }

/* Sets the encoding and the stride. The curve and the kind are set already. */
bool items_use_preset(struct items *items, const char *preset, struct failure *failure);
/* Then takes all of `bytes`, which must be a whole number of items unless a trailer may follow. */
bool items_take_all(struct items *items, const uint8_t *bytes, size_t size,
                    struct failure *failure);

/* Restates the library's error about item `first` + error->index in terms of the file. */
void items_blame(const struct items *items, uint64_t first, const wmsm_error *error,
                 struct failure *failure);

void items_release(struct items *items);

#endif
