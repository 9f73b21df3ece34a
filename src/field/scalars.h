/* Scalars from a caller's bytes to plain 256-bit integers. */
#ifndef WMSM_FIELD_SCALARS_H
#define WMSM_FIELD_SCALARS_H

#include <stdbool.h>
#include <wmsm/wmsm.h>

#include "field/natural.h"

enum { SCALAR_BYTES = 32, SCALAR_BITS = 256, SCALAR_WORDS = 4 };

struct scalar_layout {
    uint32_t bytes, stride, montgomery_bits;
    bool big_endian;
    wmsm_scalar_range range;
};

/* `encoding` is not NULL and has this library's size. */
wmsm_status scalar_layout_resolve(const wmsm_encoding *encoding, struct scalar_layout *layout,
                                  wmsm_error *error);

struct scalar_source {
    const natural *order; /* r, for the layout's range and Montgomery form */
    struct scalar_layout layout;
    const uint8_t *bytes; /* the first scalar, or NULL if `read` supplies them */
    wmsm_scalar_reader read;
    void *user;
};

/* Writes scalars first .. first + count - 1, plain and little-endian, SCALAR_BYTES each, and
 * returns how many came before the first one outside the layout's range. It never reads `out`,
 * which may be write-combined memory, and hands it straight to a reader whose encoding is that
 * already. Safe from several threads. */
size_t scalars_decode(const struct scalar_source *source, uint64_t first, size_t count, void *out);

/* Reports WMSM_ERROR_SCALAR for the scalar `index`. In a batch, `member` and `number` name the
 * item that holds it ("MSM", 3); else `member` is NULL. */
wmsm_status scalars_fail_range(const struct scalar_layout *layout, const char *member,
                               uint32_t number, uint64_t index, wmsm_error *error);

#endif
