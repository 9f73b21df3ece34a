/* A source that behaves like a slow download, and the vectors that it serves. */
#ifndef WMSM_TESTS_FORMATS_TRICKLE_H
#define WMSM_TESTS_FORMATS_TRICKLE_H

#include <wmsm/files.h>

#include "support/testing.h"

struct blob {
    uint8_t *bytes;
    size_t size;
};

/* `path` is relative to the folder of vectors. The caller frees the bytes. */
struct blob load_vector(const char *path);

/* Answers WMSM_PENDING to every other call, gives few bytes at a time, and fails the test if it is
 * asked to go back. */
struct trickle {
    struct blob file;
    uint64_t position, calls;
    uint64_t fails_at; /* if not 0, the first offset whose read fails */
};

wmsm_source trickle_source(struct trickle *trickle, uint64_t length);
wmsm_source memory_source(struct blob file);

#endif
