#include "files/container.h"

#include "base/system.h"
#include "files/items.h"

#include <inttypes.h>
#include <string.h>

#define FILE_HEADER_BYTES 12    /* magic, u32 version, u32 number of sections */
#define SECTION_HEADER_BYTES 12 /* u32 id, u64 size */

const char *container_magic(const struct file *file) {
    static const char *const magics[] = {"zkey", "ptau", "wtns"};
    for (size_t i = 0; i < COUNT_OF(magics) && file->size >= 4; i++)
        if (memcmp(file->bytes, magics[i], 4) == 0) return magics[i];
    return NULL;
}

bool container_open(const struct file *file, struct container *container, struct failure *failure) {
    if (file->size < FILE_HEADER_BYTES)
        return fail_input(failure, "%s: is cut short inside its header", file->name);
    *container =
        (struct container){file, .version = (uint32_t)load_little_endian(file->bytes + 4, 4)};
    uint64_t count = load_little_endian(file->bytes + 8, 4);

    size_t at = FILE_HEADER_BYTES;
    for (uint64_t i = 0; i < count; i++) {
        if (file->size - at < SECTION_HEADER_BYTES)
            return fail_input(failure,
                              "%s: is cut short: it claims %" PRIu64 " sections and holds %" PRIu64,
                              file->name, count, i);
        uint64_t id = load_little_endian(file->bytes + at, 4);
        uint64_t size = load_little_endian(file->bytes + at + 4, 8);
        at += SECTION_HEADER_BYTES;
        if (size > file->size - at)
            return fail_input(failure,
                              "%s: section %" PRIu64 " is cut short: it claims %" PRIu64
                              " bytes, but only %zu follow",
                              file->name, id, size, file->size - at);
        if (id < SECTION_IDS) {
            if (container->sections[id].bytes)
                return fail_input(failure, "%s: has section %" PRIu64 " twice", file->name, id);
            container->sections[id] = (struct section){file->bytes + at, (size_t)size};
        }
        at += (size_t)size;
    }
    return true;
}

struct cursor cursor_at(const struct container *container, uint32_t id, struct failure *failure) {
    if (!container->sections[id].bytes)
        failure_set(failure, STATUS_INPUT, "%s: lacks section %u, a header", container->file->name,
                    id);
    return (struct cursor){container->file, id, container->sections[id], failure};
}

const uint8_t *cursor_bytes(struct cursor *cursor, size_t size) {
    if (size > cursor->rest.size)
        failure_set(cursor->failure, STATUS_INPUT, "%s: section %u, a header, is cut short",
                    cursor->file->name, cursor->id);
    if (failed(cursor->failure)) return NULL;
    cursor->rest.bytes += size;
    cursor->rest.size -= size;
    return cursor->rest.bytes - size;
}

uint32_t cursor_u32(struct cursor *cursor) {
    const uint8_t *bytes = cursor_bytes(cursor, 4);
    return bytes ? (uint32_t)load_little_endian(bytes, 4) : 0;
}
