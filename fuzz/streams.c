/* The library's parsers, over a source that stalls and gives a few bytes at a time. Each must end,
 * and must see the same as it does in memory. The first byte of the input sets the pace. */
#include "fuzz.h"

#include <string.h>

#include "base/integer.h"
#include "formats/zkey.h"

struct stream {
    const uint8_t *bytes;
    size_t size, packet, calls;
};

static wmsm_status read_slowly(void *user, uint64_t offset, size_t count, void *out,
                               size_t *copied) {
    struct stream *stream = user;
    if (stream->calls++ % 2) return WMSM_PENDING;
    *copied =
        offset < stream->size ? MIN(MIN(count, stream->packet), stream->size - (size_t)offset) : 0;
    if (*copied) memcpy(out, stream->bytes + offset, *copied);
    return WMSM_OK;
}

/* Mixes in what a parser has found. */
static uint64_t mix(uint64_t digest, uint64_t value) { return digest * 1000003 + value + 1; }

/* 0 if the file is refused. */
static uint64_t list_sections(wmsm_source source, size_t size) {
    wmsm_file *file;
    wmsm_file_info info = WMSM_INIT(wmsm_file_info);
    wmsm_section section = WMSM_INIT(wmsm_section);
    wmsm_status status;
    require(wmsm_file_open(&source, WMSM_FORMAT_UNKNOWN, 0, &file, NULL) == WMSM_OK);
    while ((status = wmsm_file_describe(file, &info, NULL)) == WMSM_PENDING) continue;
    require(status == WMSM_OK || status == WMSM_ERROR_FORMAT);
    uint64_t digest = status == WMSM_OK ? mix(0, info.format) : 0;
    for (uint32_t i = 0; wmsm_file_section(file, i, &section, NULL) == WMSM_OK; i++) {
        size_t item_bytes[2];
        require(wmsm_encoding_sizes(section.curve, section.encoding, &item_bytes[0], &item_bytes[1],
                                    NULL) == WMSM_OK);
        require(section.offset + section.count * item_bytes[section.has_scalars] <= size);
        digest = mix(mix(mix(digest, section.curve), section.count), section.offset);
    }
    wmsm_file_destroy(file);
    return digest;
}

/* 0 if the file is refused. */
static uint64_t stream_key(wmsm_source source) {
    struct reader reader;
    struct zkey zkey = {0};
    struct zkey_piece piece = {.section = ZKEY_A};
    uint64_t digest = 1;
    wmsm_status status = reader_init(&reader, &source, NULL);
    while (status <= WMSM_PENDING && piece.section != ZKEY_END) {
        status = zkey_open(&zkey, &reader, NULL);
        if (status == WMSM_OK) status = zkey_next(&zkey, &reader, 100, &piece, NULL);
        if (status != WMSM_OK) continue;
        const size_t item_bytes =
            piece.group ? group_host_point_bytes(piece.group) : ZKEY_COEFFICIENT_BYTES;
        for (size_t i = 0; i < piece.count * item_bytes; i++) digest = mix(digest, piece.bytes[i]);
        for (size_t i = 0; !piece.group && i < piece.count; i++) {
            const struct zkey_coefficient entry = zkey_coefficient_at(&piece, i);
            require(entry.matrix < 2 && entry.row < zkey.header.domain &&
                    entry.signal < zkey.header.signals);
        }
    }
    reader_release(&reader);
    require(status == WMSM_OK || status == WMSM_ERROR_FORMAT);
    return status == WMSM_OK ? digest : 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size-- == 0) return 0;
    struct stream stream = {data + 1, size, .packet = 256 - (size_t)data[0]};
    const wmsm_source memory = {sizeof memory, .length = size, .bytes = data + 1};
    wmsm_source slow = {sizeof slow, .length = size, .read = read_slowly, .user = &stream};
    require(list_sections(slow, size) == list_sections(memory, size));
    const uint64_t key = stream_key(memory);
    require(stream_key(slow) == key);
    slow.length = WMSM_UNKNOWN_LENGTH;
    require(stream_key(slow) == key);
    (void)list_sections(slow, size); /* it may differ: some formats need the length */
    return 0;
}
