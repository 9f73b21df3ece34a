/* Template: the target's part of fp.h where a product has at most 64 bits, as in WebAssembly.
 *
 * Products are formed on 29-bit limbs, whose columns need no carries: a column of a b + c d + m p
 * has at most 3 * 14 terms below 2^58. Elements are stored as words like everywhere else. */
#include "field/template/fp_add.h"
#include "field/template/fp_reduce_product.h"

enum {
    LIMB_BITS = 29,
    LIMB_MASK = (1 << LIMB_BITS) - 1,
    LIMBS = (64 * FP_WORDS + LIMB_BITS - 1) / LIMB_BITS,
    LAST_LIMB_BITS = 64 * FP_WORDS - (LIMBS - 1) * LIMB_BITS,
};

/* A 32-bit machine must see that the operands are short; WebAssembly multiplies whole words. */
#if defined(__wasm__) || UINTPTR_MAX > UINT32_MAX
typedef int64_t limb;
#else
typedef int32_t limb;
#endif

static inline void fp_choose_instructions(void) {}

static ALWAYS_INLINE void fp_unpack(limb *limbs, const fp *a) {
    UNROLLED for (unsigned i = 0; i < LIMBS; i++) limbs[i] =
        (limb)(words_field(a->words, FP_WORDS, i * LIMB_BITS) & LIMB_MASK);
}

static ALWAYS_INLINE uint64_t limb_product(limb a, limb b) { return (uint64_t)((int64_t)a * b); }

static ALWAYS_INLINE uint64_t product_column(const limb *a, const limb *b, unsigned k) {
    uint64_t sum = 0;
    UNROLLED for (unsigned i = 0; i < LIMBS; i++) if (k - i < LIMBS) sum +=
        limb_product(a[i], b[k - i]);
    return sum;
}

static ALWAYS_INLINE uint64_t square_column(const limb *a, unsigned k) {
    uint64_t sum = 0;
    UNROLLED for (unsigned i = 0; i < LIMBS; i++) if (k - i < LIMBS && i < k - i) sum +=
        limb_product(a[i], a[k - i]);
    return 2 * sum + (k % 2 == 0 ? limb_product(a[k / 2], a[k / 2]) : 0);
}

/* A Montgomery reduction that is fed the columns of its product in order. */
struct reduction {
    limb p[LIMBS], m[LIMBS];
    uint64_t carry, result[FP_WORDS];
};

static ALWAYS_INLINE void reduction_start(struct reduction *state) {
    fp_unpack(state->p, &fp_modulus);
    UNROLLED for (unsigned i = 0; i < LIMBS; i++) state->m[i] = 0;
    UNROLLED for (unsigned i = 0; i < FP_WORDS; i++) state->result[i] = 0;
    state->carry = 0;
}

/* Puts `value` at bit `at` of the result. */
static ALWAYS_INLINE void reduction_emit(struct reduction *state, uint64_t value, unsigned at) {
    if (at / 64 < FP_WORDS) state->result[at / 64] |= value << at % 64;
    if (at % 64 > 64 - LIMB_BITS && at / 64 + 1 < FP_WORDS)
        state->result[at / 64 + 1] |= value >> (64 - at % 64);
}

/* The last limb of m is short, so that R is 2^(64 FP_WORDS) here too. */
static ALWAYS_INLINE void reduction_feed(struct reduction *state, unsigned k, uint64_t column) {
    uint64_t sum = column + product_column(state->m, state->p, k) + state->carry;
    if (k < LIMBS) {
        const uint64_t mask = k + 1 < LIMBS ? LIMB_MASK : (1U << LAST_LIMB_BITS) - 1;
        state->m[k] = (limb)(sum * montgomery_factor(fp_modulus.words[0]) & mask);
        sum += limb_product(state->m[k], state->p[0]);
    }
    if (k == LIMBS - 1) reduction_emit(state, (sum & LIMB_MASK) >> LAST_LIMB_BITS, 0);
    if (k >= LIMBS) reduction_emit(state, sum & LIMB_MASK, k * LIMB_BITS - 64 * FP_WORDS);
    state->carry = sum >> LIMB_BITS;
}

static ALWAYS_INLINE void reduction_finish(struct reduction *state, fp *r) {
    reduction_feed(state, 2 * LIMBS - 1, 0);
    fp_reduce_product(r, state->result);
}

static NEVER_INLINE void fp_mul(fp *r, const fp *a, const fp *b) {
    limb x[LIMBS], y[LIMBS];
    struct reduction state;
    fp_unpack(x, a);
    fp_unpack(y, b);
    reduction_start(&state);
    UNROLLED for (unsigned k = 0; k < 2 * LIMBS - 1; k++)
        reduction_feed(&state, k, product_column(x, y, k));
    reduction_finish(&state, r);
}

static NEVER_INLINE void fp_sqr(fp *r, const fp *a) {
    limb x[LIMBS];
    struct reduction state;
    fp_unpack(x, a);
    reduction_start(&state);
    UNROLLED for (unsigned k = 0; k < 2 * LIMBS - 1; k++)
        reduction_feed(&state, k, square_column(x, k));
    reduction_finish(&state, r);
}

/* Three products: a (x + y) + (b - a) y and a (x + y) + (c - a) x. Sums and differences are taken
 * limb by limb, so the columns come out just as those of the four products would. */
static NEVER_INLINE void fp_toeplitz(fp *r, fp *s, const fp *a, const fp *b, const fp *c,
                                     const fp *x, const fp *y) {
    limb diagonal[LIMBS], above[LIMBS], below[LIMBS], left[LIMBS], right[LIMBS], sum[LIMBS];
    uint64_t shared[2 * LIMBS - 1];
    struct reduction first, second;
    fp_unpack(diagonal, a);
    fp_unpack(above, b);
    fp_unpack(below, c);
    fp_unpack(left, x);
    fp_unpack(right, y);
    UNROLLED for (unsigned i = 0; i < LIMBS; i++) {
        above[i] -= diagonal[i];
        below[i] -= diagonal[i];
        sum[i] = left[i] + right[i];
    }
    UNROLLED for (unsigned k = 0; k < 2 * LIMBS - 1; k++) shared[k] =
        product_column(diagonal, sum, k);
    reduction_start(&first);
    UNROLLED for (unsigned k = 0; k < 2 * LIMBS - 1; k++)
        reduction_feed(&first, k, shared[k] + product_column(above, right, k));
    reduction_finish(&first, r);
    reduction_start(&second);
    UNROLLED for (unsigned k = 0; k < 2 * LIMBS - 1; k++)
        reduction_feed(&second, k, shared[k] + product_column(below, left, k));
    reduction_finish(&second, s);
}
