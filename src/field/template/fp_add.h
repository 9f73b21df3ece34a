/* Template: additions of fp.h in plain C. */

/* From below 2p to below p. */
static inline void fp_reduce(fp *r, const uint64_t *a) {
    uint64_t less[FP_WORDS];
    const uint64_t keep = 0 - words_sub(less, a, fp_modulus.words, FP_WORDS);
    UNROLLED for (unsigned i = 0; i < FP_WORDS; i++) r->words[i] =
        (a[i] & keep) | (less[i] & ~keep);
}

static inline void fp_add(fp *r, const fp *a, const fp *b) {
    uint64_t sum[FP_WORDS];
    words_add(sum, a->words, b->words, FP_WORDS);
    fp_reduce(r, sum);
}

static inline void fp_sub(fp *r, const fp *a, const fp *b) {
    uint64_t difference[FP_WORDS], lift[FP_WORDS];
    const uint64_t negative = 0 - words_sub(difference, a->words, b->words, FP_WORDS);
    UNROLLED for (unsigned i = 0; i < FP_WORDS; i++) lift[i] = fp_modulus.words[i] & negative;
    words_add(r->words, difference, lift, FP_WORDS);
}
