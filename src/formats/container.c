#include "formats/container.h"

#include <inttypes.h>
#include <string.h>

#include "base/integer.h"
#include "curve/registry.h"
#include "formats/magic.h"

enum { MAGIC_BYTES = 4, FILE_HEADER_BYTES = 12, SECTION_HEADER_BYTES = 12 };

/* The largest header that we use, a Groth16 key's on BLS12-381, has 964 bytes. */
enum { MAX_HEADER_BYTES = 1024 };

wmsm_status container_open(struct container *container, struct reader *reader, const char *magic,
                           uint32_t newest_version, wmsm_error *error) {
    if (container->next) return WMSM_OK;
    TRY(expect_magic(reader, magic, error));
    const uint8_t *bytes;
    TRY(reader_view(reader, 0, FILE_HEADER_BYTES, "its header", &bytes, error));
    const uint32_t version = load_le32(bytes + MAGIC_BYTES);
    if (version > newest_version)
        return fail_format(error,
                           "the file is version %" PRIu32 " of .%s, and only those up to %" PRIu32
                           " are known",
                           version, magic, newest_version);
    container->section_count = load_le32(bytes + 8);
    container->next = FILE_HEADER_BYTES;
    return WMSM_OK;
}

wmsm_status container_next(struct container *container, struct reader *reader, wmsm_error *error) {
    const uint8_t *bytes;
    size_t available;
    TRY(reader_peek(reader, container->next, SECTION_HEADER_BYTES, &bytes, &available, error));
    if (available < SECTION_HEADER_BYTES)
        return fail_format(
            error, "the file is cut short: it claims %" PRIu32 " sections and holds %" PRIu32,
            container->section_count, container->sections_met);
    const struct section section = {load_le32(bytes), container->next + SECTION_HEADER_BYTES,
                                    load_le64(bytes + 4)};
    const uint64_t room = reader->source.length - section.offset;
    if (section.size > room && reader_knows_length(reader))
        return fail_format(error,
                           "section %" PRIu32 " is cut short: it claims %" PRIu64
                           " bytes, but only %" PRIu64 " follow",
                           section.id, section.size, room);
    if (section.size > room)
        return fail_format(error, "section %" PRIu32 " claims %" PRIu64 " bytes", section.id,
                           section.size);
    if (section.id < SECTION_IDS) {
        if (container->sections[section.id].offset)
            return fail_format(error, "the file has section %" PRIu32 " twice", section.id);
        container->sections[section.id] = section;
    }
    container->current = section;
    container->next = section.offset + section.size;
    container->sections_met++;
    return WMSM_OK;
}

static wmsm_status fail_lacking(uint32_t id, const char *name, wmsm_error *error) {
    return fail_format(error, "the file lacks section %" PRIu32 " (%s)", id, name);
}

wmsm_status container_find(struct container *container, struct reader *reader, uint32_t id,
                           const char *name, wmsm_error *error) {
    while (!container->sections[id].offset) {
        if (!container_has_next(container)) return fail_lacking(id, name, error);
        TRY(container_next(container, reader, error));
    }
    return WMSM_OK;
}

wmsm_status container_finish(struct container *container, struct reader *reader,
                             wmsm_error *error) {
    while (container_has_next(container)) TRY(container_next(container, reader, error));
    if (reader_knows_length(reader)) return WMSM_OK;
    const uint8_t *last_byte;
    return reader_view(reader, container->next - 1, 1, "its last section", &last_byte, error);
}

wmsm_status section_expect(const struct container *container, uint32_t id, const char *name,
                           uint64_t count, size_t item_bytes, const char *item, wmsm_error *error) {
    const struct section *section = &container->sections[id];
    const uint64_t expected = count * item_bytes;
    if (!section->offset) return fail_lacking(id, name, error);
    if (section->size == expected) return WMSM_OK;
    return fail_format(error,
                       "section %" PRIu32 " (%s) is %s: it has %" PRIu64
                       " bytes, but the header's %" PRIu64 " %ss take %" PRIu64,
                       id, name, section->size < expected ? "cut short" : "oversized",
                       section->size, count, item, expected);
}

wmsm_status header_open(struct header *header, struct container *container, struct reader *reader,
                        uint32_t id, wmsm_error *error) {
    TRY(container_find(container, reader, id, "a header", error));
    const struct section *section = &container->sections[id];
    *header = (struct header){.id = id, .size = (size_t)MIN(section->size, MAX_HEADER_BYTES)};
    return reader_view(reader, section->offset, header->size, "a header", &header->bytes, error);
}

/* NULL past the end. */
static const uint8_t *header_take(struct header *header, size_t size) {
    header->overrun |= size > header->size;
    if (header->overrun) return NULL;
    header->bytes += size;
    header->size -= size;
    return header->bytes - size;
}

void header_copy(struct header *header, void *out, size_t size) {
    const uint8_t *bytes = header_take(header, size);
    if (bytes) {
        memcpy(out, bytes, size);
    } else {
        memset(out, 0, size);
    }
}

uint32_t header_u32(struct header *header) {
    const uint8_t *bytes = header_take(header, 4);
    return bytes ? load_le32(bytes) : 0;
}

wmsm_status header_check(const struct header *header, wmsm_error *error) {
    if (!header->overrun) return WMSM_OK;
    return fail_format(error, "section %" PRIu32 ", a header, is cut short", header->id);
}

enum role { MODULUS, ORDER };

/* The first group of `degree` in which the prime has that role, or NULL. */
static const struct group *group_with(const uint8_t *prime, size_t size, enum role role,
                                      unsigned degree) {
    const struct group *group;
    for (wmsm_curve id = WMSM_BN254; prime && (group = group_find(id)); id++) {
        const natural *own = role == ORDER ? &group->constants()->r : &group->constants()->p;
        const size_t own_size = role == ORDER ? SNARKJS_SCALAR_BYTES : group->element_bytes;
        if (group->degree == degree && size == own_size && memcmp(prime, own->words, size) == 0)
            return group;
    }
    return NULL;
}

wmsm_status header_pairing(struct header *header, const struct group **g1, const struct group **g2,
                           wmsm_error *error) {
    const uint32_t size = header_u32(header);
    const uint8_t *modulus = header_take(header, size);
    TRY(header_check(header, error));
    *g1 = group_with(modulus, size, MODULUS, 1);
    *g2 = group_with(modulus, size, MODULUS, 2);
    if (*g1 && *g2) return WMSM_OK;
    return fail_format(error, "the file's modulus is not that of a known pairing curve");
}

wmsm_status header_order(struct header *header, const struct group **group, wmsm_error *error) {
    const uint32_t size = header_u32(header);
    const uint8_t *order = header_take(header, size);
    TRY(header_check(header, error));
    *group = group_with(order, size, ORDER, 1);
    if (*group) return WMSM_OK;
    return fail_format(error, "the file's prime is not the group order of a known curve");
}
