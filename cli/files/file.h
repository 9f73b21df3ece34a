/* A file's bytes, mapped. */
#ifndef WMSM_CLI_FILE_H
#define WMSM_CLI_FILE_H

#include "base/failure.h"

struct file {
    const char *name; /* for messages */
    const uint8_t *bytes;
    size_t size;
};

/* "-" is standard input. What cannot be mapped, such as a pipe, goes through a temporary file. */
bool file_map(const char *path, struct file *file, struct failure *failure);
/* Accepts a zeroed `file`. */
void file_unmap(struct file *file);

/* A file that appears under its name only when it is whole. */
struct draft {
    const char *path;
    char *target;    /* the file that it replaces, past any links; NULL if there is none */
    char *temporary; /* NULL for a pipe or a device */
    int descriptor;
};

bool draft_open(struct draft *draft, const char *path, struct failure *failure);
bool draft_write(struct draft *draft, const void *bytes, size_t size, struct failure *failure);
/* Puts the file in place, or drops it if `failure` is set. */
bool draft_close(struct draft *draft, struct failure *failure);

#endif
