/* Template: the last step of a Montgomery product, after fp_reduce.
 *
 * The sum is below p (1 + 2p / R). On most fields it is rarely p or more, so a branch is cheap. */
static ALWAYS_INLINE void fp_reduce_product(fp *r, uint64_t *sum) {
    if (sum[FP_WORDS - 1] >= fp_modulus.words[FP_WORDS - 1])
        fp_reduce(r, sum);
    else
        UNROLLED for (unsigned i = 0; i < FP_WORDS; i++) r->words[i] = sum[i];
}
