#include "msm/cpu/terms.h"

#include <string.h>

/* The GLV split works modulo 2^(64 GLV_WORDS), which holds half a scalar and its sign. */
enum { RATIO_WORDS = 5 };

struct recoder recoder_of(const struct msm_batch *batch, bool may_halve) {
    const struct group *group = batch->group;
    const struct group_constants *constants = group->constants();
    const bool in_subgroup = batch->in_subgroup || group->prime_order;
    const bool halves = in_subgroup && may_halve && group->endomorphism;
    struct recoder recoder = {.group = group, .halves = halves, .reduces = in_subgroup && !halves};
    natural_to_words(recoder.r, SCALAR_WORDS, &constants->r);
    natural_to_words(recoder.a, GLV_WORDS, &constants->lattice[0]);
    natural_to_words(recoder.b, GLV_WORDS, &constants->lattice[1]);
    words_sub(recoder.a_minus_b, recoder.a, recoder.b, GLV_WORDS);
    for (unsigned i = 0; i < 2; i++)
        natural_to_words(recoder.ratios[i], RATIO_WORDS, &constants->lattice_ratios[i]);
    return recoder;
}

/* k * ratio / 2^320, to the nearest. */
static void nearest_multiple(uint64_t *multiple, const uint64_t *k, const uint64_t *ratio) {
    uint64_t product[RATIO_WORDS + SCALAR_WORDS] = {[RATIO_WORDS - 1] = (uint64_t)1 << 63};
    UNROLLED for (unsigned i = 0; i < SCALAR_WORDS; i++) product[i + RATIO_WORDS] =
        words_add_multiple(product + i, ratio, k[i], RATIO_WORDS);
    memcpy(multiple, product + RATIO_WORDS, GLV_WORDS * sizeof *multiple);
}

static void add_product(uint64_t *sum, const uint64_t *x, const uint64_t *y) {
    UNROLLED for (unsigned i = 0; i < GLV_WORDS; i++)
        words_add_multiple(sum + i, x, y[i], GLV_WORDS - i);
}

/* Writes |x - y|, which is below 2^HALF_BITS, and returns whether x - y is negative. */
static bool half_difference(uint64_t *half, const uint64_t *x, const uint64_t *y) {
    uint64_t difference[GLV_WORDS];
    words_sub(difference, x, y, GLV_WORDS);
    const uint64_t sign = difference[GLV_WORDS - 1] >> 63, signs[2] = {0 - sign, 0 - sign};
    half[0] = difference[0] ^ signs[0];
    half[1] = difference[1] ^ signs[1];
    words_sub(half, half, signs, 2);
    return sign;
}

/* Both (a, b) and (b, b - a) multiply (P, phi P) to the identity, so (k, 0) may lose the nearest
 * multiples of them. That leaves halves of at most about (a + b) / 2 <= sqrt(r). */
unsigned split_in_halves(const struct recoder *recoder, uint64_t *k) {
    uint64_t m[GLV_WORDS], n[GLV_WORDS], first_loss[GLV_WORDS] = {0}, gain[GLV_WORDS] = {0},
                                         loss[GLV_WORDS] = {0};
    nearest_multiple(m, k, recoder->ratios[0]);
    nearest_multiple(n, k, recoder->ratios[1]);
    add_product(first_loss, m, recoder->a);
    add_product(first_loss, n, recoder->b);
    add_product(gain, n, recoder->a_minus_b);
    add_product(loss, m, recoder->b);
    const unsigned first_sign = half_difference(k, k, first_loss);
    return first_sign | (unsigned)half_difference(k + 2, gain, loss) << 1;
}

/* Reduces `k` to its residue mod r nearest zero, and returns the sign. The loop is short, since
 * only test groups have r far below 2^256. */
static unsigned reduce(const struct recoder *recoder, uint64_t *k) {
    const uint64_t *r = recoder->r;
    const unsigned order_bits = words_bits(r, SCALAR_WORDS);
    uint64_t other[SCALAR_WORDS];
    if (words_bits(k, SCALAR_WORDS) > order_bits + 8) return 0;
    while (!words_less(k, r, SCALAR_WORDS)) words_sub(k, k, r, SCALAR_WORDS);
    words_sub(other, r, k, SCALAR_WORDS);
    if (!words_less(other, k, SCALAR_WORDS)) return 0;
    memcpy(k, other, sizeof other);
    return 1;
}

/* Shortens `k` in place; returns its length in bits. */
static unsigned recode(const struct recoder *recoder, uint64_t *k, uint8_t *signs) {
    *signs = recoder->reduces ? (uint8_t)reduce(recoder, k) : 0;
    if (!recoder->halves) return words_bits(k, SCALAR_WORDS);
    if (k[3] || k[2] || k[1] >> 56) *signs = (uint8_t)split_in_halves(recoder, k);
    const uint64_t either[2] = {k[0] | k[2], k[1] | k[3]};
    return words_bits(either, 2);
}

void block_fill(struct block *block, const struct recoder *recoder, uint64_t *scalars,
                const void *bases, uint32_t first, uint32_t count) {
    const size_t base_words = group_host_point_bytes(recoder->group) / 8;
    /* length in bytes; 0 if the term adds nothing */
    uint8_t lengths[BLOCK_TERMS], signs[BLOCK_TERMS];
    uint32_t places[SCALAR_BYTES + 1] = {0};
    struct census census = {0};
    for (uint32_t i = 0; i < count; i++) {
        uint64_t *k = scalars + (size_t)i * SCALAR_WORDS;
        lengths[i] = 0;
        if (words_are_zero(k, SCALAR_WORDS) ||
            group_is_infinity(recoder->group, (const uint64_t *)bases + (first + i) * base_words))
            continue;
        const unsigned bits = recode(recoder, k, &signs[i]);
        census.bits = MAX(census.bits, bits);
        census.split += recoder->halves && (k[2] | k[3]);
        lengths[i] = (uint8_t)divide_up(bits, 8);
        places[lengths[i]]++;
    }
    for (uint32_t length = SCALAR_BYTES, longer = 0; length > 0; length--) {
        census.longer[length - 1] = longer + places[length];
        places[length] = longer;
        longer = census.longer[length - 1];
    }
    for (uint32_t i = 0; i < count; i++) {
        if (lengths[i] == 0) continue;
        struct recoded_term *term = &block->terms[places[lengths[i]]++];
        memcpy(term->magnitude, scalars + (size_t)i * SCALAR_WORDS, SCALAR_BYTES);
        for (unsigned half = 0; half < 2; half++)
            term->base[half] = reference_to_base(first + i) | (signs[i] >> half & 1U);
    }
    block->census = census;
}

void census_add(struct census *total, const struct census *part) {
    for (unsigned i = 0; i < SCALAR_BYTES; i++) total->longer[i] += part->longer[i];
    total->split += part->split;
    total->bits = MAX(total->bits, part->bits);
}
