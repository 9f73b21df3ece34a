/* Bernstein and Yang's safegcd. From f = p and g = a, division steps drive g to 0 and f to 1 or -1,
 * while d and e keep d a = f numerator and e a = g numerator mod p. A limb's worth of steps depends
 * on the low limbs alone, so it is run on those and then applied to the rest as one matrix. */
#include "field/inverse.h"

#include <string.h>

#include "field/words.h"

#if HAS_MULTIPLY_128
typedef int64_t limb;
typedef uint64_t unsigned_limb;
__extension__ typedef __int128 double_limb;
#else
typedef int32_t limb;
typedef uint32_t unsigned_limb;
typedef int64_t double_limb;
#endif

/* A number is limbs of LIMB_BITS bits, of which the last is signed and the others are not. */
enum { LIMB_BITS = 8 * sizeof(limb) - 2, MAX_LIMBS = 64 * MAX_ELEMENT_WORDS / LIMB_BITS + 1 };
static const unsigned_limb limb_mask = (unsigned_limb)-1 >> 2;

/* (f, g) becomes (u f + v g, q f + r g) / 2^LIMB_BITS. */
struct transition {
    limb u, v, q, r;
};

static limb low_limb(double_limb value) { return (limb)((unsigned_limb)value & limb_mask); }

static struct transition division_steps(int *delta, unsigned_limb f, unsigned_limb g) {
    unsigned_limb u = 1, v = 0, q = 0, r = 1;
    for (int left = LIMB_BITS;;) {
        const int zeros = __builtin_ctzll(g | (unsigned_limb)1 << left);
        g >>= zeros;
        u <<= zeros;
        v <<= zeros;
        *delta += zeros;
        left -= zeros;
        if (left == 0) return (struct transition){(limb)u, (limb)v, (limb)q, (limb)r};
        if (*delta > 0) {
            const unsigned_limb old_f = f, old_u = u, old_v = v;
            *delta = -*delta;
            f = g, u = q, v = r;
            g = 0 - old_f, q = 0 - old_u, r = 0 - old_v;
        }
        /* No exchange falls in the next 1 - delta steps, so one multiple of f does up to six of
         * them at once: f (f^2 - 2) is -1 / f mod 64. */
        const int steps = MIN(1 - *delta, left);
        const unsigned_limb multiple = g * f * (f * f - 2) & (((unsigned_limb)1 << steps) - 1) & 63;
        g += multiple * f;
        q += multiple * u;
        r += multiple * v;
    }
}

static void transform(limb *f, limb *g, struct transition m, unsigned n) {
    double_limb next_f = 0, next_g = 0;
    for (unsigned i = 0; i < n; i++, next_f >>= LIMB_BITS, next_g >>= LIMB_BITS) {
        next_f += (double_limb)m.u * f[i] + (double_limb)m.v * g[i];
        next_g += (double_limb)m.q * f[i] + (double_limb)m.r * g[i];
        if (i > 0) f[i - 1] = low_limb(next_f), g[i - 1] = low_limb(next_g);
    }
    f[n - 1] = (limb)next_f;
    g[n - 1] = (limb)next_g;
}

/* The multiple of p that makes x d + y e divisible by 2^LIMB_BITS and keeps the quotient between
 * -2p and p, as d and e are. */
static limb correction(limb x, limb y, const limb *d, const limb *e, unsigned_limb p_inverse,
                       unsigned n) {
    const limb lift = (d[n - 1] < 0 ? x : 0) + (e[n - 1] < 0 ? y : 0);
    const unsigned_limb low =
        (unsigned_limb)x * (unsigned_limb)d[0] + (unsigned_limb)y * (unsigned_limb)e[0];
    return lift - (limb)((p_inverse * low + (unsigned_limb)lift) & limb_mask);
}

static void transform_modulo(limb *d, limb *e, struct transition m, const limb *p,
                             unsigned_limb p_inverse, unsigned n) {
    const limb for_d = correction(m.u, m.v, d, e, p_inverse, n);
    const limb for_e = correction(m.q, m.r, d, e, p_inverse, n);
    double_limb next_d = 0, next_e = 0;
    for (unsigned i = 0; i < n; i++, next_d >>= LIMB_BITS, next_e >>= LIMB_BITS) {
        next_d += (double_limb)m.u * d[i] + (double_limb)m.v * e[i] + (double_limb)for_d * p[i];
        next_e += (double_limb)m.q * d[i] + (double_limb)m.r * e[i] + (double_limb)for_e * p[i];
        if (i > 0) d[i - 1] = low_limb(next_d), e[i - 1] = low_limb(next_e);
    }
    d[n - 1] = (limb)next_d;
    e[n - 1] = (limb)next_e;
}

/* d = sign * d + multiple * p. */
static void combine(limb *d, limb sign, limb multiple, const limb *p, unsigned n) {
    limb carry = 0;
    for (unsigned i = 0; i < n; i++, carry >>= LIMB_BITS) {
        carry += sign * d[i] + multiple * p[i];
        d[i] = i + 1 < n ? low_limb(carry) : carry;
    }
}

static void unpack(limb *limbs, unsigned n, const uint64_t *a, unsigned words) {
    for (unsigned i = 0; i < n; i++)
        limbs[i] = (limb)(words_field(a, words, i * LIMB_BITS) & limb_mask);
}

static void pack(uint64_t *a, unsigned words, const limb *limbs, unsigned n) {
    memset(a, 0, words * sizeof *a);
    for (unsigned i = 0; i < n; i++) {
        const unsigned word = i * LIMB_BITS / 64, shift = i * LIMB_BITS % 64;
        a[word] |= (uint64_t)limbs[i] << shift;
        if (shift && word + 1 < words) a[word + 1] |= (uint64_t)limbs[i] >> (64 - shift);
    }
}

static bool is_zero(const limb *a, unsigned n) {
    for (unsigned i = 0; i < n; i++)
        if (a[i]) return false;
    return true;
}

static bool is_sign_only(limb top) { return top == 0 || top == -1; }

void modular_divide(uint64_t *quotient, const uint64_t *numerator, const uint64_t *a,
                    const uint64_t *p, unsigned words) {
    const unsigned n = 64 * words / LIMB_BITS + 1;
    const unsigned_limb p_inverse = (unsigned_limb)(0 - montgomery_factor(p[0]));
    limb modulus[MAX_LIMBS] = {0}, f[MAX_LIMBS], g[MAX_LIMBS] = {0};
    limb d[MAX_LIMBS] = {0}, e[MAX_LIMBS] = {0};
    unpack(modulus, n, p, words);
    unpack(g, n, a, words);
    unpack(e, n, numerator, words);
    memcpy(f, modulus, sizeof f);

    unsigned length = n; /* of f and g, which shrink */
    for (int delta = 1; !is_zero(g, length);) {
        const struct transition m =
            division_steps(&delta, (unsigned_limb)f[0], (unsigned_limb)g[0]);
        transform(f, g, m, length);
        transform_modulo(d, e, m, modulus, p_inverse, n);
        if (length > 1 && is_sign_only(f[length - 1]) && is_sign_only(g[length - 1])) {
            length--;
            f[length - 1] += f[length] * ((limb)1 << LIMB_BITS);
            g[length - 1] += g[length] * ((limb)1 << LIMB_BITS);
        }
    }
    combine(d, 1, d[n - 1] < 0, modulus, n);
    combine(d, f[length - 1] < 0 ? -1 : 1, 0, modulus, n);
    combine(d, 1, d[n - 1] < 0, modulus, n);
    pack(quotient, words, d, n);
}
