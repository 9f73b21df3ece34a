/* A prime field as an object: its modulus, and its host arithmetic behind calls that each do enough
 * work to hide the indirection. The WGSL emitter takes the same object.
 *
 * An element is `element_bytes` little-endian bytes, aligned to 8, that hold a value below p. The
 * Montgomery form of v is v R mod p, with R = 2^(8 element_bytes). A product is a b / R, so a
 * factor in Montgomery form leaves the other factor in the form that it had, plain or Montgomery.
 */
#ifndef WMSM_FIELD_FIELD_H
#define WMSM_FIELD_FIELD_H

#include <stddef.h>

#include "field/natural.h"
#include "field/words.h"

/* One element of any field, with zeros above its own words. Arrays of elements are packed. */
typedef struct field_element {
    uint64_t words[MAX_ELEMENT_WORDS];
} field_element;

struct field_constants {
    natural p;
    unsigned two_adicity; /* the largest s for which 2^s divides p - 1 */
    field_element one, r_squared;
};

/* constants() must have been called once before any other function; group_find does that for the
 * fields of its group. A result may be the very array of an operand. */
struct field {
    const char *name;
    unsigned element_bytes; /* a multiple of 16 */
    const struct field_constants *(*constants)(void);

    /* r[i] = a[i] + b[i], a[i] - b[i] and a[i] b[i] / R. */
    void (*add)(void *r, const void *a, const void *b, size_t count);
    void (*subtract)(void *r, const void *a, const void *b, size_t count);
    void (*multiply)(void *r, const void *a, const void *b, size_t count);
    /* r[i] = a[i] factor / R. Here a[i] may be any integer that fits its bytes, so scaling by `one`
     * reduces it, by `r_squared` gives its Montgomery form, and by a plain 1 takes that away. */
    void (*scale)(void *r, const void *a, const void *factor, size_t count);
    /* *r = the sum of coefficients[i] values[indices[i]] / R: a row of a sparse matrix. */
    void (*dot)(void *r, const void *coefficients, const void *values, const uint32_t *indices,
                size_t count);

    /* One level of a transform, in place. Block j is 2 `half` elements; with x from its first half,
     * y from its second and w = twiddles[j], `split` gives x + w y and x - w y (Cooley and Tukey),
     * and `join` gives x + y and w (x - y) (Gentleman and Sande). */
    void (*split)(void *values, const void *twiddles, size_t blocks, size_t half);
    void (*join)(void *values, const void *twiddles, size_t blocks, size_t half);
};

/* A curve's p is its base field, and its r its scalar field. Pallas's r is Vesta's p, and the
 * reverse; Grumpkin has BN254's two fields exchanged. */
extern const struct field field_bn254_p, field_bn254_r, field_bls12_381_p, field_bls12_381_r,
    field_bls12_377_p, field_bls12_377_r, field_pallas_p, field_vesta_p;

/* Single elements in Montgomery form, for constants and other work outside hot loops. */

/* `value` is any integer that fits an element's bytes. */
field_element field_from_natural(const struct field *field, const natural *value);
field_element field_from_integer(const struct field *field, uint64_t value);
natural field_to_natural(const struct field *field, field_element a);

bool field_equal(field_element a, field_element b);
field_element field_negative(const struct field *field, field_element a);
field_element field_product(const struct field *field, field_element a, field_element b);
field_element field_power(const struct field *field, field_element a, uint64_t exponent);
field_element field_long_power(const struct field *field, field_element a, const natural *exponent);
/* 2^exponent. The exponent may be negative. */
field_element field_power_of_two(const struct field *field, int exponent);
/* 0 for 0. Variable time. */
field_element field_inverse(const struct field *field, field_element a);

/* generator^((p - 1) / 2^log_order), for log_order <= two_adicity. Its order is exactly 2^log_order
 * if the generator is no square. */
field_element field_root_of_unity(const struct field *field, uint64_t generator,
                                  unsigned log_order);

/* For the template: fills in the constants of the modulus p. */
void field_derive(const struct field *field, const uint64_t *p, struct field_constants *constants);

#endif
