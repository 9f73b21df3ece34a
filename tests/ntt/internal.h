/* A case of transforms.h, as the library states it. */
#ifndef WMSM_TESTS_NTT_INTERNAL_H
#define WMSM_TESTS_NTT_INTERNAL_H

#include <string.h>

#include "curve/registry.h"
#include "ntt/ntt.h"
#include "ntt/transforms.h"

static inline field_element element_from(const struct field *field, const uint8_t *bytes) {
    natural value = {{0}};
    memcpy(value.words, bytes, VALUE_BYTES);
    return field_from_natural(field, &value);
}

static inline struct ntt ntt_of(const struct ntt_case *c) {
    const struct field *field = group_find(c->curve)->scalar_field;
    return (struct ntt){field,
                        c->log_count,
                        element_from(field, c->root),
                        element_from(field, c->shift),
                        c->form & INVERSE,
                        c->form & INPUT_REVERSED,
                        c->form & OUTPUT_REVERSED};
}

#endif
