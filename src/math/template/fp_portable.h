/* Template: the four basic operations of fp.h in plain C. */

/* From below 2p to below p. */
static inline void fp_reduce(fp *r, const uint64_t *a) {
    uint64_t less[FP_WORDS];
    const uint64_t keep = 0 - words_sub(less, a, fp_modulus.words, FP_WORDS);
    UNROLLED for (unsigned i = 0; i < FP_WORDS; i++) r->words[i] =
        (a[i] & keep) | (less[i] & ~keep);
}

static void fp_add(fp *r, const fp *a, const fp *b) {
    uint64_t sum[FP_WORDS];
    words_add(sum, a->words, b->words, FP_WORDS);
    fp_reduce(r, sum);
}

static void fp_sub(fp *r, const fp *a, const fp *b) {
    uint64_t difference[FP_WORDS], lift[FP_WORDS];
    const uint64_t negative = 0 - words_sub(difference, a->words, b->words, FP_WORDS);
    UNROLLED for (unsigned i = 0; i < FP_WORDS; i++) lift[i] = fp_modulus.words[i] & negative;
    words_add(r->words, difference, lift, FP_WORDS);
}

static void fp_mul(fp *r, const fp *a, const fp *b) {
    const uint64_t factor = montgomery_factor(fp_modulus.words[0]);
    uint64_t t[2 * FP_WORDS] = {0};
    UNROLLED for (unsigned i = 0; i < FP_WORDS; i++) {
        const uint64_t top = words_add_multiple(t + i, a->words, b->words[i], FP_WORDS);
        t[i + FP_WORDS] =
            top + words_add_multiple(t + i, fp_modulus.words, t[i] * factor, FP_WORDS);
    }
    fp_reduce(r, t + FP_WORDS);
}

static void fp_sqr(fp *r, const fp *a) { fp_mul(r, a, a); }
