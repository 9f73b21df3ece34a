/* The two ways to print the body of a Montgomery sum, and the text that they share.
 *
 * A body starts with the operands' limbs named a0, a1, ..., b0, ... It defines the result's limbs
 * r0, r1, ..., and finds the limbs m0, m1, ... of the quotient on the way. */
#ifndef WMSM_FIELD_EMITTER_PRODUCTS_H
#define WMSM_FIELD_EMITTER_PRODUCTS_H

#include <stdio.h>

#include "base/text.h"
#include "field/emitter/columns.h"

/* Schoolbook products, in any layout; but under `wide` no part may be apart. */
void emit_rows(struct text *out, const struct limbs *limbs, const struct sum *sum,
               const struct column_plan *plans);

/* Fewer products, for full-length factors under `wide`. */
void emit_karatsuba(struct text *out, const struct limbs *limbs, const struct sum *sum,
                    const struct column_plan *plans);

/* A short WGSL expression. */
typedef struct {
    char chars[32];
} expression;

/* A factor, as i32. */
static inline expression factor_text(const struct limbs *limbs, struct factor factor) {
    expression text;
    if (factor.name == 'p')
        (void)snprintf(text.chars, sizeof text, "%di", limbs->modulus[factor.index]);
    else
        (void)snprintf(text.chars, sizeof text, "%c%u", factor.name, factor.index);
    return text;
}

/* Defines the limb of m that clears the low bits of column k, which the variable `column` holds. */
static inline void emit_quotient(struct text *out, const struct limbs *limbs, unsigned k,
                                 const char *column) {
    const unsigned spare = 32 - limbs->bits;
    text_print(out, "    let m%u = i32(u32(%s) * %uu) >> %u;\n", k, column, limbs->inverse << spare,
               spare);
}

/* Defines limb i of the result. Its column holds an extra half of the radix, so that the low bits,
 * less that half, are a signed limb. */
static inline void emit_result_limb(struct text *out, const struct limbs *limbs, unsigned i,
                                    const char *column) {
    const uint32_t half = 1U << (limbs->bits - 1);
    text_print(out, "    let r%u = i32(u32(%s) & %uu) - %u;\n", i, column, 2 * half - 1, half);
}

#endif
