/* The container that .zkey, .ptau and .wtns share. All integers are little-endian.
 *
 *     magic (4 letters)   u32 version   u32 number of sections
 *     for each section, in any order:   u32 id   u64 size   that many bytes
 *
 * Every call here may return WMSM_PENDING, and is then repeated with the same arguments. */
#ifndef WMSM_FORMATS_CONTAINER_H
#define WMSM_FORMATS_CONTAINER_H

#include "curve/group.h"
#include "formats/reader.h"

/* No known file has an id this high; such sections are skipped. */
enum { SECTION_IDS = 32 };

/* Of every scalar in these files. */
enum { SNARKJS_SCALAR_BYTES = 32 };

struct section {
    uint32_t id;
    uint64_t offset, size; /* of its content; the offset is 0 until the section has been met */
};

/* Zero it to start. */
struct container {
    uint32_t section_count, sections_met;
    uint64_t next;                        /* where the next section starts; 0 until opened */
    struct section current;               /* the one met last */
    struct section sections[SECTION_IDS]; /* by id */
};

/* Checks the magic, such as "zkey", and the version. Does nothing if the container is open. */
wmsm_status container_open(struct container *container, struct reader *reader, const char *magic,
                           uint32_t newest_version, wmsm_error *error);

static inline bool container_has_next(const struct container *container) {
    return container->sections_met < container->section_count;
}

/* Makes the next section the current one. */
wmsm_status container_next(struct container *container, struct reader *reader, wmsm_error *error);

/* Advances until section `id` has been met. Fails if the file lacks it. */
wmsm_status container_find(struct container *container, struct reader *reader, uint32_t id,
                           const char *name, wmsm_error *error);

/* Advances past all remaining sections, and checks that the last one is whole. */
wmsm_status container_finish(struct container *container, struct reader *reader, wmsm_error *error);

/* Fails unless `section` exists and holds exactly `count` items, "point"s or "scalar"s. */
wmsm_status section_expect(const struct container *container, uint32_t id, const char *name,
                           uint64_t count, size_t item_bytes, const char *item, wmsm_error *error);

/* The unread part of a header section. Reading past its end gives zeros and sets `overrun`, so a
 * parser takes all its fields and then calls header_check once. */
struct header {
    uint32_t id;
    const uint8_t *bytes;
    size_t size;
    bool overrun;
};

wmsm_status header_open(struct header *header, struct container *container, struct reader *reader,
                        uint32_t id, wmsm_error *error);
uint32_t header_u32(struct header *header);
void header_copy(struct header *header, void *out, size_t size);
wmsm_status header_check(const struct header *header, wmsm_error *error);

/* A prime is a u32 size and that many bytes. It is all that names the curve in these files. */

/* Takes the modulus of a base field, and finds the two groups of that pairing. */
wmsm_status header_pairing(struct header *header, const struct group **g1, const struct group **g2,
                           wmsm_error *error);
/* Takes a group order, and finds the first group that has it. */
wmsm_status header_order(struct header *header, const struct group **group, wmsm_error *error);

#endif
