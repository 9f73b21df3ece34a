/* Template: the prime field of FP_MODULUS, which is FP_WORDS words, least significant first, with
 * its top bit clear.
 *
 * An element is v * R mod p with R = 2^(64 FP_WORDS), always below p. A result may be one of the
 * operands. Each target supplies:
 *
 *   fp_add, fp_sub, fp_mul, fp_sqr
 *   fp_toeplitz(r, s, a, b, c, x, y)
 *                            r = a x + b y and s = c x + a y with one reduction each, if p has two
 *                            bits to spare
 *   fp_choose_instructions   called once, before the others */
#ifndef WMSM_FIELD_TEMPLATE_FP_H
#define WMSM_FIELD_TEMPLATE_FP_H

#include <string.h>

#include "field/words.h"

typedef struct __attribute__((may_alias)) fp {
    uint64_t words[FP_WORDS];
} fp;

static const fp fp_modulus = {{FP_MODULUS}};
static const fp fp_zero = {{0}};

/* WMSM_PORTABLE leaves out assembly. */
#if !HAS_MULTIPLY_128
#include "field/template/fp_limbs29.h"
#elif defined(__x86_64__) && !defined(WMSM_PORTABLE)
#include "field/template/fp_x86_64.h"
#else
#include "field/template/fp_words64.h"
#endif

static inline bool fp_is_zero(const fp *a) { return words_are_zero(a->words, FP_WORDS); }

static inline bool fp_equal(const fp *a, const fp *b) { return memcmp(a, b, sizeof *a) == 0; }

static inline bool fp_is_reduced(const fp *a) {
    return words_less(a->words, fp_modulus.words, FP_WORDS);
}

#endif
