/* Scalars as elements of their field: from a caller's bytes to values below r, and back. */
#ifndef WMSM_FIELD_RESIDUES_H
#define WMSM_FIELD_RESIDUES_H

#include "field/field.h"
#include "field/scalars.h"

/* scalars_decode, with each value reduced modulo the source's order. `out` may be the very bytes.
 */
size_t residues_decode(const struct scalar_source *source, uint64_t first, size_t count, void *out);

struct residue_target {
    const struct field *field;
    struct scalar_layout layout; /* of SCALAR_BYTES each */
    uint8_t *bytes;              /* scalar 0 */
};

/* Writes the plain `values`, aligned to 8, as scalars first .. first + count - 1. It leaves the
 * gaps between them alone. Safe from several threads. */
void residues_encode(const struct residue_target *target, uint64_t first, size_t count,
                     const void *values);

#endif
