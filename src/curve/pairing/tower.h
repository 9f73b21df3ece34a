/* Template: Fp6 = Fp2[v] / (v^3 - xi) and Fp12 = Fp6[w] / (w^2 - v), where `fe` is Fp2 with
 * u^2 = -1, and xi = PAIRING_XI + u. A result may be one of the operands. */
_Static_assert(FE_NONRESIDUE == 1, "the tower needs u^2 = -1");

typedef struct fp6 {
    fe c[3];
} fp6;

/* The coefficient of w^i is c[i % 2].c[i / 2]. */
typedef struct __attribute__((may_alias)) fp12 {
    fp6 c[2];
} fp12;

static fe frobenius_factors[6]; /* w^(i (p - 1)); set by tower_derive */

static void fe_conjugate(fe *r, const fe *a) {
    r->c0 = a->c0;
    fp_sub(&r->c1, &fp_zero, &a->c1);
}

static NEVER_INLINE void fe_times_xi(fe *r, const fe *a) {
    fe product = {fp_times(&a->c0, PAIRING_XI), fp_times(&a->c1, PAIRING_XI)};
    fp_sub(&product.c0, &product.c0, &a->c1);
    fp_add(&product.c1, &product.c1, &a->c0);
    *r = product;
}

/* Karatsuba's a b' + a' b = (a + a') (b + b') - a b - a' b', given the last two products. */
static NEVER_INLINE void fe_cross(fe *r, const fe *a, const fe *a_other, const fe *b,
                                  const fe *b_other, const fe *product, const fe *product_other) {
    fe left, right;
    fe_add(&left, a, a_other);
    fe_add(&right, b, b_other);
    fe_mul(&left, &left, &right);
    fe_sub(&left, &left, product);
    fe_sub(r, &left, product_other);
}

static NEVER_INLINE void fp6_add(fp6 *r, const fp6 *a, const fp6 *b) {
    for (unsigned i = 0; i < 3; i++) fe_add(&r->c[i], &a->c[i], &b->c[i]);
}

static NEVER_INLINE void fp6_sub(fp6 *r, const fp6 *a, const fp6 *b) {
    for (unsigned i = 0; i < 3; i++) fe_sub(&r->c[i], &a->c[i], &b->c[i]);
}

static NEVER_INLINE void fp6_scale(fp6 *r, const fp6 *a, const fe *factor) {
    for (unsigned i = 0; i < 3; i++) fe_mul(&r->c[i], &a->c[i], factor);
}

static NEVER_INLINE void fp6_times_v(fp6 *r, const fp6 *a) {
    fe top;
    fe_times_xi(&top, &a->c[2]);
    r->c[2] = a->c[1];
    r->c[1] = a->c[0];
    r->c[0] = top;
}

static NEVER_INLINE void fp6_mul(fp6 *r, const fp6 *a, const fp6 *b) {
    const fe *x = a->c, *y = b->c;
    fe like[3], v1, v2, v3; /* the products x_i y_i; the cross terms, by their power of v */
    for (unsigned i = 0; i < 3; i++) fe_mul(&like[i], &x[i], &y[i]);
    fe_cross(&v1, &x[0], &x[1], &y[0], &y[1], &like[0], &like[1]);
    fe_cross(&v2, &x[0], &x[2], &y[0], &y[2], &like[0], &like[2]);
    fe_cross(&v3, &x[1], &x[2], &y[1], &y[2], &like[1], &like[2]);
    fe_times_xi(&v3, &v3);
    fe_times_xi(&like[2], &like[2]);
    fe_add(&r->c[0], &v3, &like[0]);
    fe_add(&r->c[1], &v1, &like[2]);
    fe_add(&r->c[2], &v2, &like[1]);
}

/* a (b0 + b1 v). */
static NEVER_INLINE void fp6_mul_linear(fp6 *r, const fp6 *a, const fe *b0, const fe *b1) {
    fe low, high, v2, v3;
    fe_mul(&low, &a->c[0], b0);
    fe_mul(&high, &a->c[1], b1);
    fe_mul(&v2, &a->c[2], b0);
    fe_mul(&v3, &a->c[2], b1);
    fe_cross(&r->c[1], &a->c[0], &a->c[1], b0, b1, &low, &high);
    fe_times_xi(&v3, &v3);
    fe_add(&r->c[0], &low, &v3);
    fe_add(&r->c[2], &high, &v2);
}

/* The adjugate (a0^2 - xi a1 a2, xi a2^2 - a0 a1, a1^2 - a0 a2) times `a` lies in Fp2. */
static void fp6_invert(fp6 *r, const fp6 *a) {
    fp6 adjugate, products, norm;
    fe_sqr(&adjugate.c[0], &a->c[0]);
    fe_sqr(&adjugate.c[1], &a->c[2]);
    fe_sqr(&adjugate.c[2], &a->c[1]);
    fe_times_xi(&adjugate.c[1], &adjugate.c[1]);
    fe_mul(&products.c[0], &a->c[1], &a->c[2]);
    fe_mul(&products.c[1], &a->c[0], &a->c[1]);
    fe_mul(&products.c[2], &a->c[0], &a->c[2]);
    fe_times_xi(&products.c[0], &products.c[0]);
    fp6_sub(&adjugate, &adjugate, &products);
    fp6_mul(&norm, &adjugate, a);
    fe_invert(&norm.c[0], &norm.c[0]);
    fp6_scale(r, &adjugate, &norm.c[0]);
}

static fp12 fp12_one(void) { return (fp12){.c[0].c[0] = fe_one}; }

/* Karatsuba's last step for (a + b w) (c + d w), from a c, b d and (a + b) (c + d). */
static NEVER_INLINE void fp12_join(fp12 *r, const fp6 *low, const fp6 *high, const fp6 *whole) {
    fp6_sub(&r->c[1], whole, low);
    fp6_sub(&r->c[1], &r->c[1], high);
    fp6_times_v(&r->c[0], high);
    fp6_add(&r->c[0], &r->c[0], low);
}

static NEVER_INLINE void fp12_mul(fp12 *r, const fp12 *a, const fp12 *b) {
    fp6 low, high, whole, sum;
    fp6_mul(&low, &a->c[0], &b->c[0]);
    fp6_mul(&high, &a->c[1], &b->c[1]);
    fp6_add(&whole, &a->c[0], &a->c[1]);
    fp6_add(&sum, &b->c[0], &b->c[1]);
    fp6_mul(&whole, &whole, &sum);
    fp12_join(r, &low, &high, &whole);
}

/* a0^2 + v a1^2 = (a0 + a1) (a0 + v a1) - (1 + v) a0 a1. */
static NEVER_INLINE void fp12_sqr(fp12 *r, const fp12 *a) {
    fp6 cross, sum, t;
    fp6_mul(&cross, &a->c[0], &a->c[1]);
    fp6_add(&sum, &a->c[0], &a->c[1]);
    fp6_times_v(&t, &a->c[1]);
    fp6_add(&t, &t, &a->c[0]);
    fp6_mul(&sum, &sum, &t);
    fp6_times_v(&t, &cross);
    fp6_sub(&sum, &sum, &cross);
    fp6_sub(&r->c[0], &sum, &t);
    fp6_add(&r->c[1], &cross, &cross);
}

/* a^(p^6). In the cyclotomic subgroup, of order p^4 - p^2 + 1, that is the inverse. */
static NEVER_INLINE void fp12_conjugate(fp12 *r, const fp12 *a) {
    static const fp6 zero;
    r->c[0] = a->c[0];
    fp6_sub(&r->c[1], &zero, &a->c[1]);
}

/* 0 gives 0. */
static void fp12_invert(fp12 *r, const fp12 *a) {
    fp12 conjugate, norm;
    fp12_conjugate(&conjugate, a);
    fp12_mul(&norm, a, &conjugate);
    fp6_invert(&norm.c[0], &norm.c[0]);
    for (unsigned i = 0; i < 2; i++) fp6_mul(&r->c[i], &conjugate.c[i], &norm.c[0]);
}

/* a^p. */
static NEVER_INLINE void fp12_frobenius(fp12 *r, const fp12 *a) {
    for (unsigned i = 0; i < 6; i++) {
        fe *coefficient = &r->c[i % 2].c[i / 2];
        fe_conjugate(coefficient, &a->c[i % 2].c[i / 2]);
        fe_mul(coefficient, coefficient, &frobenius_factors[i]);
    }
}

/* (a + b s)^2 in Fp4 = Fp2[s] / (s^2 - xi). */
static NEVER_INLINE void fp4_sqr(fe square[2], const fe *a, const fe *b) {
    fe aa, bb;
    fe_sqr(&aa, a);
    fe_sqr(&bb, b);
    fe_add(&square[1], a, b);
    fe_sqr(&square[1], &square[1]);
    fe_sub(&square[1], &square[1], &aa);
    fe_sub(&square[1], &square[1], &bb);
    fe_times_xi(&bb, &bb);
    fe_add(&square[0], &aa, &bb);
}

/* a + b s = 3 (t0 + t1 s) - 2 (a - b s). */
static NEVER_INLINE void fp4_thrice_less_conjugates(fe *a, fe *b, const fe *t0, const fe *t1) {
    fe_sub(a, t0, a);
    fe_add(a, a, a);
    fe_add(a, a, t0);
    fe_add(b, t1, b);
    fe_add(b, b, b);
    fe_add(b, b, t1);
}

/* Granger and Scott's squaring, in place, for the cyclotomic subgroup. With s = w^3, and ' for the
 * conjugate in Fp4,
 *
 *     (A + B w + C w^2)^2 = (3 A^2 - 2 A') + (3 s C^2 + 2 B') w + (3 B^2 - 2 C') w^2.
 *
 * B's formula is that of the others with its two parts exchanged. */
static NEVER_INLINE void cyclotomic_sqr(fp12 *f) {
    fe *even = f->c[0].c, *odd = f->c[1].c, aa[2], bb[2], cc[2];
    fp4_sqr(aa, &even[0], &odd[1]);
    fp4_sqr(bb, &odd[0], &even[2]);
    fp4_sqr(cc, &even[1], &odd[2]);
    fe_times_xi(&cc[1], &cc[1]);
    fp4_thrice_less_conjugates(&even[0], &odd[1], &aa[0], &aa[1]);
    fp4_thrice_less_conjugates(&even[2], &odd[0], &cc[0], &cc[1]);
    fp4_thrice_less_conjugates(&even[1], &odd[2], &bb[0], &bb[1]);
}

/* w^(p - 1) = xi^((p - 1) / 6), and that exponent is p / 6 rounded down. Long division yields its
 * bits from the top, just as the power needs them. */
static void tower_derive(void) {
    fe factor = fe_one;
    for (unsigned bit = 64 * FP_WORDS, remainder = 0; bit-- > 0; remainder %= 6) {
        remainder = 2 * remainder + (unsigned)(fp_modulus.words[bit / 64] >> bit % 64 & 1);
        fe_sqr(&factor, &factor);
        if (remainder >= 6) fe_times_xi(&factor, &factor);
    }
    frobenius_factors[0] = fe_one;
    for (unsigned i = 1; i < 6; i++)
        fe_mul(&frobenius_factors[i], &frobenius_factors[i - 1], &factor);
}
