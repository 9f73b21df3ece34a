/* What the Groth16 tests share. */
#ifndef WMSM_TESTS_GROTH16_SUPPORT_H
#define WMSM_TESTS_GROTH16_SUPPORT_H

#include <jansson.h>

#include <wmsm/files.h>

#include "support/testing.h"

/* The caller frees `data`. */
struct bytes {
    uint8_t *data;
    size_t size;
};

/* Files of the public vectors. */
struct bytes read_vector(const char *folder, const char *name);
json_t *read_json(const char *folder, const char *name);

static inline wmsm_source source_of(struct bytes file) {
    return (wmsm_source){.size = sizeof(wmsm_source), .length = file.size, .bytes = file.data};
}

#endif
