/* Ranges of a wmsm_source as contiguous bytes.
 *
 * A parser that gets WMSM_PENDING returns it, and is later called again to ask for the same range.
 * The reader keeps what has arrived meanwhile, so the source never sends a byte twice. */
#ifndef WMSM_FORMATS_READER_H
#define WMSM_FORMATS_READER_H

#include <stdbool.h>
#include <wmsm/files.h>

#include "base/error.h"

struct reader {
    wmsm_source source;
    uint8_t *window; /* holds bytes start .. start + filled - 1 of a source that is a function */
    uint64_t start;
    size_t filled, capacity;
    uint64_t end; /* no byte from here on exists: the length, or where a read found the end */
};

/* `source` is the library's own copy. Fails unless it has bytes or a function. */
wmsm_status reader_init(struct reader *reader, const wmsm_source *source, wmsm_error *error);
/* Wipes the window, which may have held a witness. Accepts a zeroed reader. */
void reader_release(struct reader *reader);

/* Points `*bytes` at up to `size` bytes from `offset`; `*available` is less only at the end of the
 * file. They are not aligned. They stay valid until the next call, or as long as the source does
 * if it is in memory. */
wmsm_status reader_peek(struct reader *reader, uint64_t offset, size_t size, const uint8_t **bytes,
                        size_t *available, wmsm_error *error);

/* The same, but a file that ends early is WMSM_ERROR_FORMAT, "cut short inside `what`". */
wmsm_status reader_view(struct reader *reader, uint64_t offset, size_t size, const char *what,
                        const uint8_t **bytes, wmsm_error *error);

static inline bool reader_knows_length(const struct reader *reader) {
    return reader->source.length != WMSM_UNKNOWN_LENGTH;
}

#define fail_format(error, ...) fail(error, WMSM_ERROR_FORMAT, __VA_ARGS__)

static inline uint32_t load_le32(const uint8_t *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static inline uint64_t load_le64(const uint8_t *bytes) {
    return load_le32(bytes) | (uint64_t)load_le32(bytes + 4) << 32;
}

#endif
