/* Output files. Every command writes through these calls, so that none can lose a file:
 *
 *     struct drafts drafts = {0};
 *     struct draft *proof = draft_open(&drafts, path, failure);     before the long work
 *     draft_write(proof, bytes, size, failure);
 *     drafts_close(&drafts, failure);                               always
 *
 * An output is written under a temporary name, and replaces its target only when all outputs are
 * whole. It keeps the target's mode and owner, and goes through links. A target is refused if it is
 * read-only, another output, or an input of this run.
 *
 * A pipe, a device or an open descriptor such as /dev/stdout is written to directly. If that is
 * standard output, what the command prints goes to standard error instead. Several outputs may go
 * to one stream, so a command must write all of one before it starts the next.
 *
 * Once `failure` is set, these calls write nothing more, so a command need not test each. */
#ifndef WMSM_CLI_DRAFTS_H
#define WMSM_CLI_DRAFTS_H

#include "base/failure.h"
#include "files/paths.h"

#include <jansson.h>

#define MAX_DRAFTS 4
#define TEMPORARY_NAME "/.wmsm-part-XXXXXX"

struct draft {
    const char *name; /* as the user gave it */
    struct place target;
    bool direct;                                      /* no temporary file is used */
    int descriptor;                                   /* -1 until the first write */
    char temporary[PATH_MAX + sizeof TEMPORARY_NAME]; /* empty until the first write */
};

struct drafts {
    /* For a file that the command reads and then updates: it may be an input, and its former
     * content is kept as NAME.old. */
    bool updating;
    size_t count;
    struct draft each[MAX_DRAFTS];
    int standard_output; /* its descriptor once an output has taken it over; 0 before */
};

/* Checks that the file can be written, and leaves no trace yet. NULL after a failure. */
struct draft *draft_open(struct drafts *drafts, const char *path, struct failure *failure);

bool draft_write(struct draft *draft, const void *bytes, size_t size, struct failure *failure);
/* Indented as snarkjs writes it, with a line end. */
bool draft_write_json(struct draft *draft, const json_t *value, struct failure *failure);

/* Puts all outputs in place, or none if `failure` is set. */
bool drafts_close(struct drafts *drafts, struct failure *failure);

#endif
