/* What a transform computes, apart from where it runs. Its constants are in Montgomery form. It is
 * linear, so the values may be plain or in Montgomery form, and come out as they went in. */
#ifndef WMSM_NTT_NTT_H
#define WMSM_NTT_NTT_H

#include "field/field.h"
#include "field/scalars.h"

/* As callers state it: out[k] = the sum of in[j] (shift root^k)^j, or the inverse of that. */
struct ntt {
    const struct field *field; /* with elements of SCALAR_BYTES */
    unsigned log_count;
    field_element root;  /* of order 2^log_count */
    field_element shift; /* not zero; the field's `one` for no coset */
    bool inverse;
    bool input_reversed, output_reversed; /* in bit-reversed order */
};

/* As it is computed, in either direction:
 *
 *     out[k] = factor after^k (the sum of in[j] before^j root^(j k)) */
struct transform {
    const struct field *field;
    unsigned log_count;
    field_element root, before, after, factor;
    bool input_reversed, output_reversed;
};

struct transform transform_of(const struct ntt *ntt);

/* The two transforms that take a polynomial's values at root^k to its values at shift root^k, both
 * in natural order. The coefficients between them are bit-reversed, so neither has to reorder. */
void transforms_of_extension(const struct field *field, unsigned log_count, field_element root,
                             field_element shift, struct transform transforms[2]);

bool transform_equals(const struct transform *a, const struct transform *b);

/* The low `bits` bits of `index` in reverse order; bits <= 32. */
static inline uint32_t reverse_bits(uint32_t index, unsigned bits) {
    index = __builtin_bswap32(index);
    index = (index & 0x0F0F0F0F) << 4 | (index >> 4 & 0x0F0F0F0F);
    index = (index & 0x33333333) << 2 | (index >> 2 & 0x33333333);
    index = (index & 0x55555555) << 1 | (index >> 1 & 0x55555555);
    return (uint32_t)((uint64_t)index >> (32 - bits));
}

/* Writes first ratio^i for i < 2^log_count, packed, with i bit-reversed if `reversed`. */
void powers_write(const struct field *field, field_element first, field_element ratio,
                  unsigned log_count, bool reversed, void *powers);

#endif
