/* Template: the target's part of fp.h where a product has at most 64 bits, as in WebAssembly.
 *
 * Products are formed on 29-bit limbs, whose columns need no carries: a column of a b + c d + m p
 * has at most 3 * 14 terms below 2^58. Elements are stored as words like everywhere else. */
#include "math/template/fp_add.h"

enum {
    LIMB_BITS = 29,
    LIMB_MASK = (1 << LIMB_BITS) - 1,
    LIMBS = (64 * FP_WORDS + LIMB_BITS - 1) / LIMB_BITS,
    LAST_LIMB_BITS = 64 * FP_WORDS - (LIMBS - 1) * LIMB_BITS,
};

/* A 32-bit machine must see that the operands are short; WebAssembly multiplies whole words. */
#if defined(__wasm__) || UINTPTR_MAX > UINT32_MAX
typedef uint64_t limb;
#else
typedef uint32_t limb;
#endif

static inline void fp_choose_instructions(void) {}

static ALWAYS_INLINE void fp_unpack(limb *limbs, const fp *a) {
    UNROLLED for (unsigned i = 0; i < LIMBS; i++) limbs[i] =
        (limb)(words_field(a->words, FP_WORDS, i * LIMB_BITS) & LIMB_MASK);
}

static ALWAYS_INLINE uint64_t product_column(const limb *a, const limb *b, unsigned k) {
    uint64_t sum = 0;
    UNROLLED for (unsigned i = 0; i < LIMBS; i++) if (k - i < LIMBS) sum +=
        (uint64_t)a[i] * b[k - i];
    return sum;
}

static ALWAYS_INLINE uint64_t square_column(const limb *a, unsigned k) {
    uint64_t sum = 0;
    UNROLLED for (unsigned i = 0; i < LIMBS; i++) if (k - i < LIMBS && i < k - i) sum +=
        (uint64_t)a[i] * a[k - i];
    return 2 * sum + (k % 2 == 0 ? (uint64_t)a[k / 2] * a[k / 2] : 0);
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
        const limb factor = montgomery_factor(fp_modulus.words[0]) & LIMB_MASK;
        state->m[k] = (limb)sum * factor & (k + 1 < LIMBS ? LIMB_MASK : (1U << LAST_LIMB_BITS) - 1);
        sum += (uint64_t)state->m[k] * state->p[0];
    }
    if (k == LIMBS - 1) reduction_emit(state, (sum & LIMB_MASK) >> LAST_LIMB_BITS, 0);
    if (k >= LIMBS) reduction_emit(state, sum & LIMB_MASK, k * LIMB_BITS - 64 * FP_WORDS);
    state->carry = sum >> LIMB_BITS;
}

/* The sum is below p (1 + 2p / R): on most fields it is rarely p or more, so a branch is cheap. */
static ALWAYS_INLINE void reduction_finish(struct reduction *state, fp *r) {
    reduction_feed(state, 2 * LIMBS - 1, 0);
    if (state->result[FP_WORDS - 1] >= fp_modulus.words[FP_WORDS - 1])
        fp_reduce(r, state->result);
    else
        UNROLLED for (unsigned i = 0; i < FP_WORDS; i++) r->words[i] = state->result[i];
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

static NEVER_INLINE void fp_dot(fp *r, const fp *a, const fp *b, const fp *c, const fp *d) {
    limb w[LIMBS], x[LIMBS], y[LIMBS], z[LIMBS];
    struct reduction state;
    fp_unpack(w, a);
    fp_unpack(x, b);
    fp_unpack(y, c);
    fp_unpack(z, d);
    reduction_start(&state);
    UNROLLED for (unsigned k = 0; k < 2 * LIMBS - 1; k++)
        reduction_feed(&state, k, product_column(w, x, k) + product_column(y, z, k));
    reduction_finish(&state, r);
}
