/* A sparse matrix over a scalar field, in compressed rows.
 *
 * Circuits use few distinct coefficients, so a term holds an index into a table of them and takes
 * 8 bytes, where a .zkey spends 44. A coefficient v is kept as a .zkey has it, as v R^2 mod r: its
 * Montgomery product with a plain signal is then in Montgomery form. */
#ifndef WMSM_GROTH16_MATRIX_H
#define WMSM_GROTH16_MATRIX_H

#include "field/field.h"
#include "field/scalars.h"

struct matrix_term {
    uint32_t signal, coefficient;
};

struct matrix {
    uint32_t row_count, term_count, coefficient_count;
    uint32_t *starts; /* row i is terms starts[i] .. starts[i + 1] - 1; a signal may repeat in it */
    struct matrix_term *terms;
    uint64_t *coefficients; /* SCALAR_WORDS each */
};

/* Accepts one that is all zeros. */
void matrix_release(struct matrix *matrix);
uint64_t matrix_bytes(const struct matrix *matrix);

/* One row times plain `signals`, in Montgomery form. */
void matrix_row_value(const struct matrix *matrix, const struct field *field, uint32_t row,
                      const uint64_t *signals, uint64_t *value);

/* Collects terms in any order. It grows with the terms that really come, not with a file's claim.
 * Zero it to start; after a failure it can only be released. */
struct matrix_builder {
    struct matrix matrix;
    uint32_t *rows;   /* of each term */
    uint32_t *recent; /* by hash, one more than the index of a coefficient, or 0 */
    uint32_t term_capacity, coefficient_capacity;
};

/* `coefficient` is SCALAR_BYTES long and need not be aligned. At most UINT32_MAX terms. */
wmsm_status matrix_add(struct matrix_builder *builder, uint32_t row, uint32_t signal,
                       const void *coefficient, wmsm_error *error);
/* Every row that was named is below `row_count`. On success the builder is empty again. */
wmsm_status matrix_finish(struct matrix_builder *builder, uint32_t row_count, struct matrix *matrix,
                          wmsm_error *error);
void matrix_builder_release(struct matrix_builder *builder);

#endif
