#include "formats/reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "base/wipe.h"

wmsm_status reader_init(struct reader *reader, const wmsm_source *source, wmsm_error *error) {
    *reader = (struct reader){.source = *source, .end = source->length};
    if (source->bytes && source->read)
        return fail(error, WMSM_ERROR_ARGUMENT, "the source has both bytes and a read function");
    if (source->read) return WMSM_OK;
    if (!source->bytes && source->length > 0)
        return fail(error, WMSM_ERROR_ARGUMENT, "the source has neither bytes nor a read function");
    if (source->length >= SIZE_MAX)
        return fail(error, WMSM_ERROR_ARGUMENT, "a source in memory must state its length");
    return WMSM_OK;
}

void reader_release(struct reader *reader) {
    wipe_and_free(reader->window, reader->capacity);
    *reader = (struct reader){0};
}

/* Makes the window start at `offset` with room for `size` bytes, and keeps what it has of them. */
static wmsm_status move_window(struct reader *reader, uint64_t offset, size_t size,
                               wmsm_error *error) {
    const bool overlaps = offset >= reader->start && offset - reader->start < reader->filled;
    const size_t dropped = overlaps ? (size_t)(offset - reader->start) : reader->filled;
    const size_t kept = reader->filled - dropped;
    if (size > reader->capacity) {
        uint8_t *larger = malloc(size);
        if (!larger) return fail_memory(error);
        if (kept) memcpy(larger, reader->window + dropped, kept);
        wipe_and_free(reader->window, reader->capacity);
        reader->window = larger;
        reader->capacity = size;
    } else if (kept && dropped) {
        memmove(reader->window, reader->window + dropped, kept);
    }
    reader->start = offset;
    reader->filled = kept;
    return WMSM_OK;
}

/* Stops short of `size` bytes only at the end of a file of unknown length. */
static wmsm_status fill_window(struct reader *reader, size_t size, wmsm_error *error) {
    const wmsm_source *source = &reader->source;
    while (reader->filled < size) {
        const uint64_t offset = reader->start + reader->filled;
        const size_t wanted = size - reader->filled;
        size_t copied = 0;
        const wmsm_status status =
            source->read(source->user, offset, wanted, reader->window + reader->filled, &copied);
        if (status == WMSM_PENDING) return status;
        if (status == WMSM_ERROR_CANCELLED) return fail(error, status, "the read was cancelled");
        if (status != WMSM_OK || copied > wanted)
            return fail(error, WMSM_ERROR_READ, "the read at byte %" PRIu64 " failed", offset);
        if (copied == 0 && reader_knows_length(reader))
            return fail_format(error,
                               "the file is cut short: its length is given as %" PRIu64
                               " bytes, but it has no byte %" PRIu64,
                               source->length, offset);
        if (copied == 0) {
            reader->end = offset;
            break;
        }
        reader->filled += copied;
    }
    return WMSM_OK;
}

wmsm_status reader_peek(struct reader *reader, uint64_t offset, size_t size, const uint8_t **bytes,
                        size_t *available, wmsm_error *error) {
    const wmsm_source *source = &reader->source;
    size = offset < reader->end ? (size_t)MIN(size, reader->end - offset) : 0;
    *available = size;
    if (size == 0) {
        *bytes = (const uint8_t *)"";
    } else if (source->bytes) {
        *bytes = (const uint8_t *)source->bytes + offset;
    } else {
        TRY(move_window(reader, offset, size, error));
        TRY(fill_window(reader, size, error));
        *bytes = reader->window;
        *available = MIN(size, reader->filled);
    }
    return WMSM_OK;
}

wmsm_status reader_view(struct reader *reader, uint64_t offset, size_t size, const char *what,
                        const uint8_t **bytes, wmsm_error *error) {
    size_t available;
    TRY(reader_peek(reader, offset, size, bytes, &available, error));
    return available == size ? WMSM_OK
                             : fail_format(error, "the file is cut short inside %s", what);
}
