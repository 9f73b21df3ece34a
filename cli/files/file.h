/* An input file's bytes, mapped. */
#ifndef WMSM_CLI_FILE_H
#define WMSM_CLI_FILE_H

#include "base/failure.h"

#include <sys/stat.h>
#include <wmsm/files.h>

struct file {
    const char *name; /* for messages */
    const uint8_t *bytes;
    size_t size;
    bool is_stream;     /* standard input, another open descriptor, or a pipe */
    bool awaits_writer; /* a named pipe: no read may come before input_arrives */
    bool is_list;       /* text that was made from a JSON list, with an element on each line */
    size_t passed;      /* bytes of the mapping that lie before `bytes` */
};

/* "-" is standard input. A stream is read from its present position to its end, and can be named
 * only once in a run. What cannot be mapped, such as a pipe, is copied to a file in $TMPDIR. */
bool file_map(const char *path, struct file *file, struct failure *failure);
/* Accepts a zeroed `file`. */
void file_unmap(struct file *file);

/* The same checks, for a caller that reads the file later or itself: a descriptor to close, or -1.
 * It does not wait for the writer of a named pipe, which may be busy with another input. */
int file_open(const char *path, struct file *file, struct failure *failure);
/* The rest of file_map, for what file_open gave. */
bool file_map_opened(int descriptor, struct file *file, struct failure *failure);

/* A new file in temporary_folder() that has no name, so it cannot be left behind; or -1. */
int temporary_open(void);
const char *temporary_folder(void);

/* The name under which this run has opened that file as an input, even if it is closed by now; or
 * NULL. */
const char *file_input_name(const struct stat *about);

static inline wmsm_source file_source(const struct file *file) {
    return (wmsm_source){sizeof(wmsm_source), .length = file->size, .bytes = file->bytes};
}

#endif
