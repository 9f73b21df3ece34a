/* Template: the lines of a Miller loop, as it walks over multiples of a point of the twist. */

/* At a point P of G1 its terms are y P.y, x P.x and `constant`; fp12_mul_line places them. */
typedef struct __attribute__((may_alias)) line {
    fe y, x, constant;
} line;

/* (x / z, y / z). The steps below do not handle the identity, or equal or opposite points. Each of
 * those makes z zero, and then it stays zero. */
typedef struct twist_point {
    fe x, y, z;
} twist_point;

static fe thrice_coefficient, psi_factors[2]; /* set by lines_derive */

static NEVER_INLINE void fe_triple(fe *r, const fe *a) {
    fe twice;
    fe_add(&twice, a, a);
    fe_add(r, &twice, a);
}

/* The tangent at t; doubles t. */
static NEVER_INLINE void line_of_doubling(line *tangent, twist_point *t) {
    fe yy, e, thrice_e, s;
    fe_sqr(&yy, &t->y);
    fe_sqr(&e, &t->z);
    fe_mul(&e, &e, &thrice_coefficient); /* 3 b z^2 */
    fe_mul(&s, &t->y, &t->z);
    fe_add(&tangent->y, &s, &s);
    fe_sqr(&s, &t->x);
    fe_triple(&s, &s);
    fe_negate(&tangent->x, &s);
    fe_sub(&tangent->constant, &yy, &e);

    fe_triple(&thrice_e, &e);
    fe_mul(&t->x, &t->x, &t->y);
    fe_sub(&s, &yy, &thrice_e);
    fe_add(&s, &s, &s);
    fe_mul(&t->x, &t->x, &s); /* 2 x y (y^2 - 3 e) */
    fe_add(&s, &yy, &thrice_e);
    fe_sqr(&s, &s);
    fe_add(&e, &e, &e);
    fe_sqr(&e, &e);
    fe_triple(&e, &e);
    fe_sub(&t->y, &s, &e); /* (y^2 + 3 e)^2 - 12 e^2 */
    fe_add(&yy, &yy, &yy);
    fe_add(&yy, &yy, &yy);
    fe_mul(&t->z, &yy, &tangent->y); /* 8 y^3 z */
}

/* The chord through t and q; adds q to t. */
static NEVER_INLINE void line_of_addition(line *chord, twist_point *t, const affine *q) {
    fe rise, run, square, cube, h, s;
    fe_mul(&rise, &q->y, &t->z);
    fe_sub(&rise, &t->y, &rise);
    fe_mul(&run, &q->x, &t->z);
    fe_sub(&run, &t->x, &run);
    chord->y = run;
    fe_negate(&chord->x, &rise);
    fe_mul(&h, &rise, &q->x);
    fe_mul(&s, &run, &q->y);
    fe_sub(&chord->constant, &h, &s);

    fe_sqr(&square, &run);
    fe_mul(&cube, &square, &run);
    fe_mul(&s, &t->x, &square);
    fe_sqr(&h, &rise);
    fe_mul(&h, &h, &t->z);
    fe_add(&h, &h, &cube);
    fe_sub(&h, &h, &s);
    fe_sub(&h, &h, &s); /* z rise^2 + run^3 - 2 s */
    fe_mul(&t->x, &run, &h);
    fe_sub(&s, &s, &h);
    fe_mul(&s, &s, &rise);
    fe_mul(&t->y, &t->y, &cube);
    fe_sub(&t->y, &s, &t->y); /* rise (s - h) - y run^3 */
    fe_mul(&t->z, &t->z, &cube);
}

/* q = -psi(q), where psi is the Frobenius map of the curve, carried over to the twist. */
static NEVER_INLINE void affine_minus_psi(affine *q) {
    fe_conjugate(&q->x, &q->x);
    fe_conjugate(&q->y, &q->y);
    fe_mul(&q->x, &q->x, &psi_factors[0]);
    fe_mul(&q->y, &q->y, &psi_factors[1]);
    fe_negate(&q->y, &q->y);
}

static bool twist_point_equals(const twist_point *t, const affine *q) {
    fe x, y;
    fe_mul(&x, &q->x, &t->z);
    fe_mul(&y, &q->y, &t->z);
    return !fe_is_zero(&t->z) && fe_equal(&x, &t->x) && fe_equal(&y, &t->y);
}

/* f times the line at p, in 13 products of Fp2 where a full one takes 18. The twist that divides by
 * xi gives y + x w + constant w^3, and the one that multiplies gives constant + x w^2 + y w^3. */
static NEVER_INLINE void fp12_mul_line(fp12 *f, const line *l, const fp p[2]) {
    fe x, y, sum;
    fp6 low, high, whole;
    fe_scale(&x, &l->x, &p[0]);
    fe_scale(&y, &l->y, &p[1]);
    fe_add(&sum, &x, &y);
    fp6_add(&whole, &f->c[0], &f->c[1]);
    if (PAIRING_TWIST_DIVIDES) {
        fp6_scale(&low, &f->c[0], &y);
        fp6_mul_linear(&high, &f->c[1], &x, &l->constant);
        fp6_mul_linear(&whole, &whole, &sum, &l->constant);
    } else {
        fp6_mul_linear(&low, &f->c[0], &l->constant, &x);
        fp6_scale(&high, &f->c[1], &y);
        fp6_times_v(&high, &high);
        fp6_mul_linear(&whole, &whole, &l->constant, &sum);
    }
    fp12_join(f, &low, &high, &whole);
}

/* After tower_derive. */
static void lines_derive(void) {
    fe_triple(&thrice_coefficient, &curve_coefficient);
    for (unsigned i = 0; i < 2; i++) {
        psi_factors[i] = frobenius_factors[2 + i];
        if (!PAIRING_TWIST_DIVIDES) fe_invert(&psi_factors[i], &psi_factors[i]);
    }
}
