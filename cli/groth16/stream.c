#include "groth16/stream.h"

#include "files/descriptors.h"
#include "files/file.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* The job can be cancelled between two such waits. */
#define WRITER_WAIT_MS 100

/* A pipe cannot seek, so it reads the bytes that it skips into `out` too. */
static ssize_t read_pipe(struct input_stream *stream, uint64_t offset, void *out, size_t count) {
    errno = ESPIPE;
    if (offset < stream->position) return -1;
    for (;;) {
        const uint64_t gap = offset - stream->position;
        const ssize_t got = read(stream->descriptor, out, gap && gap < count ? (size_t)gap : count);
        if (got > 0) stream->position += (uint64_t)got;
        if (got <= 0 || gap == 0) return got;
    }
}

static wmsm_status read_piece(void *user, uint64_t offset, size_t count, void *out,
                              size_t *copied) {
    struct input_stream *stream = user;
    if (stream->awaits_writer && !input_arrives(stream->descriptor, WRITER_WAIT_MS))
        return WMSM_PENDING;
    stream->awaits_writer = false;
    const ssize_t got =
        stream->source.length == WMSM_UNKNOWN_LENGTH
            ? read_pipe(stream, offset, out, count)
            : pread(stream->descriptor, out, count, (off_t)(stream->start + offset));
    if (got >= 0) {
        *copied = (size_t)got;
        return WMSM_OK;
    }
    stream->cause = errno;
    return worth_retrying(errno) ? WMSM_PENDING : WMSM_ERROR_READ;
}

void stream_adopt(struct input_stream *stream, const char *name, int descriptor) {
    *stream = (struct input_stream){.name = name,
                                    .descriptor = descriptor,
                                    .source = {sizeof(wmsm_source), .length = WMSM_UNKNOWN_LENGTH,
                                               .read = read_piece, .user = stream}};
    struct stat about;
    const off_t start = lseek(descriptor, 0, SEEK_CUR);
    if (start < 0 || fstat(descriptor, &about) != 0 || !S_ISREG(about.st_mode)) return;
    stream->start = (uint64_t)start;
    stream->source.length = start < about.st_size ? (uint64_t)(about.st_size - start) : 0;
}

bool stream_open(struct input_stream *stream, const char *path, struct failure *failure) {
    struct file file;
    const int descriptor = file_open(path, &file, failure);
    if (descriptor < 0) return false;
    stream_adopt(stream, file.name, descriptor);
    stream->awaits_writer = file.awaits_writer;
    return true;
}

void stream_close(struct input_stream *stream) {
    if (stream->name) close(stream->descriptor);
    stream->name = NULL;
}

void stream_blame(const struct input_stream *stream, struct failure *failure) {
    if (stream->cause == ESPIPE) {
        failure_set(failure, STATUS_SYSTEM,
                    "%s: its header comes after its data, so it cannot be read from a pipe; "
                    "save it to a file, and name that",
                    stream->name);
    } else {
        failure_set(failure, STATUS_SYSTEM, "%s: cannot read it: %s", stream->name,
                    strerror(stream->cause));
    }
}
