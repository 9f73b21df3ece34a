/* A key or a witness as a source that is read forward, a piece at a time. Unlike a mapped file, a
 * key then never lies in memory twice, and a witness from a pipe never reaches the disk. */
#ifndef WMSM_CLI_GROTH16_STREAM_H
#define WMSM_CLI_GROTH16_STREAM_H

#include "base/failure.h"

#include <wmsm/files.h>

/* It points to itself, so it must not be moved. */
struct input_stream {
    const char *name; /* for messages */
    wmsm_source source;
    int descriptor;
    uint64_t start;     /* where a regular file stood when it was opened */
    uint64_t position;  /* of the next byte of a pipe */
    bool awaits_writer; /* a named pipe from which nothing has come yet */
    int cause;          /* errno of a failed read */
};

/* "-" is standard input. No output may replace a file that was opened here. */
bool stream_open(struct input_stream *stream, const char *path, struct failure *failure);
/* Reads from an open descriptor, which stream_close would close. */
void stream_adopt(struct input_stream *stream, const char *name, int descriptor);
/* Accepts a zeroed stream. */
void stream_close(struct input_stream *stream);

/* After WMSM_ERROR_READ: sets a failure with the stream's name and the cause. */
void stream_blame(const struct input_stream *stream, struct failure *failure);

#endif
