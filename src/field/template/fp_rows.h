/* Template: Montgomery multiplication a word at a time, after fp_reduce. */
#include "field/template/fp_reduce_product.h"

/* t[0 .. FP_WORDS] += a * factor, which must fit. */
typedef void (*fp_row)(uint64_t *t, const fp *a, uint64_t factor);

static ALWAYS_INLINE void fp_plain_row(uint64_t *t, const fp *a, uint64_t factor) {
    t[FP_WORDS] += words_add_multiple(t, a->words, factor, FP_WORDS);
}

/* a b, or `both` a b + c d. After each round the sum is below 2p, or 3p, so the spare bits
 * of p leave no carry to keep. */
static ALWAYS_INLINE void fp_products(fp_row row, fp *r, const fp *a, const fp *b, const fp *c,
                                      const fp *d, bool both) {
    const uint64_t factor = montgomery_factor(fp_modulus.words[0]);
    uint64_t t[2 * FP_WORDS] = {0};
    UNROLLED for (unsigned i = 0; i < FP_WORDS; i++) {
        row(t + i, a, b->words[i]);
        if (both) row(t + i, c, d->words[i]);
        row(t + i, &fp_modulus, t[i] * factor);
    }
    fp_reduce_product(r, t + FP_WORDS);
}

static NEVER_INLINE void fp_plain_mul(fp *r, const fp *a, const fp *b) {
    fp_products(fp_plain_row, r, a, b, NULL, NULL, false);
}

static NEVER_INLINE void fp_plain_dot(fp *r, const fp *a, const fp *b, const fp *c, const fp *d) {
    fp_products(fp_plain_row, r, a, b, c, d, true);
}

/* a b + c d, by the target's best rows. */
static void fp_dot(fp *r, const fp *a, const fp *b, const fp *c, const fp *d);

static inline void fp_toeplitz(fp *r, fp *s, const fp *a, const fp *b, const fp *c, const fp *x,
                               const fp *y) {
    fp first;
    fp_dot(&first, a, x, b, y);
    fp_dot(s, c, x, a, y);
    *r = first;
}
