/* The container of snarkjs's files: a magic word, a version, and numbered sections in any order. */
#ifndef WMSM_CLI_CONTAINER_H
#define WMSM_CLI_CONTAINER_H

#include "files/file.h"

/* Sections with higher ids hold nothing that an MSM needs. */
#define SECTION_IDS 32

struct section {
    const uint8_t *bytes; /* NULL if the file lacks it */
    size_t size;
};

struct container {
    const struct file *file;
    uint32_t version;
    struct section sections[SECTION_IDS];
};

/* "zkey", "ptau", "wtns" or NULL. */
const char *container_magic(const struct file *file);
/* Of a file that has such a magic. */
bool container_open(const struct file *file, struct container *container, struct failure *failure);

/* Reads a header. A read past its end fails, and gives NULL or 0. */
struct cursor {
    const struct file *file;
    uint32_t id;
    struct section rest;
    struct failure *failure;
};

struct cursor cursor_at(const struct container *container, uint32_t id, struct failure *failure);
const uint8_t *cursor_bytes(struct cursor *cursor, size_t size);
uint32_t cursor_u32(struct cursor *cursor);

#endif
