/* Template: the field of coordinates, `fe`, where that is Fp[u] / (u^2 + FP2_NONRESIDUE). */
enum { FE_DEGREE = 2, FE_NONRESIDUE = FP2_NONRESIDUE };

typedef struct fe {
    fp c0, c1;
} fe;

static inline fe fe_from_fp(const fp *a) { return (fe){*a, fp_zero}; }
static inline fp *fe_part(fe *a, unsigned part) { return part ? &a->c1 : &a->c0; }

static inline bool fe_is_zero(const fe *a) { return fp_is_zero(&a->c0) && fp_is_zero(&a->c1); }

static void fe_add(fe *r, const fe *a, const fe *b) {
    fp_add(&r->c0, &a->c0, &b->c0);
    fp_add(&r->c1, &a->c1, &b->c1);
}

static void fe_sub(fe *r, const fe *a, const fe *b) {
    fp_sub(&r->c0, &a->c0, &b->c0);
    fp_sub(&r->c1, &a->c1, &b->c1);
}

/* For a small constant factor above 0. */
static inline fp fp_times(const fp *a, unsigned factor) {
    fp product = *a;
    for (unsigned bit = bit_length(factor); bit-- > 1;) {
        fp_add(&product, &product, &product);
        if (factor >> (bit - 1) & 1) fp_add(&product, &product, a);
    }
    return product;
}

static void fe_mul(fe *r, const fe *a, const fe *b) {
    fp corner = fp_times(&a->c1, FE_NONRESIDUE);
    fp_sub(&corner, &fp_zero, &corner);
    fp_toeplitz(&r->c0, &r->c1, &a->c0, &corner, &a->c1, &b->c0, &b->c1);
}

static inline void fe_scale(fe *r, const fe *a, const fp *b) {
    fp_mul(&r->c0, &a->c0, b);
    fp_mul(&r->c1, &a->c1, b);
}

/* With n the nonresidue, c0^2 - n c1^2 = (c0 + c1) (c0 - n c1) + (n - 1) c0 c1. */
static void fe_sqr(fe *r, const fe *a) {
    fp sum, cross, difference = fp_times(&a->c1, FE_NONRESIDUE);
    fp_add(&sum, &a->c0, &a->c1);
    fp_sub(&difference, &a->c0, &difference);
    fp_mul(&cross, &a->c0, &a->c1);
    fp_mul(&r->c0, &sum, &difference);
    fp_add(&r->c1, &cross, &cross);
    if (FE_NONRESIDUE == 1) return;
    cross = fp_times(&cross, FE_NONRESIDUE - 1);
    fp_add(&r->c0, &r->c0, &cross);
}

static fp fe_norm(const fe *a) {
    fp low, high;
    fp_sqr(&low, &a->c0);
    fp_sqr(&high, &a->c1);
    high = fp_times(&high, FE_NONRESIDUE);
    fp_add(&low, &low, &high);
    return low;
}

/* Multiplies a fraction above and below by the conjugate of its denominator, which then lies in
 * Fp. */
static void fe_rationalize(fe *numerator, fe *denominator) {
    const fp corner = fp_times(&denominator->c1, FE_NONRESIDUE);
    fp minus_c1;
    fp_sub(&minus_c1, &fp_zero, &denominator->c1);
    fp_toeplitz(&numerator->c0, &numerator->c1, &denominator->c0, &corner, &minus_c1,
                &numerator->c0, &numerator->c1);
    *denominator = (fe){fe_norm(denominator), fp_zero};
}

static void fe_invert(fe *r, const fe *a) {
    fp scale = fe_norm(a);
    fp_invert(&scale, &scale);
    fe_scale(r, a, &scale);
    fp_sub(&r->c1, &fp_zero, &r->c1);
}

/* An element of Fp is either c0^2 or -n c1^2. */
static fe fe_sqrt_of_fp(const fp *a) {
    fe root = {fp_zero, fp_zero};
    if (fp_sqrt(&root.c0, a)) return root;
    fp square = fp_times(&fp_one, FE_NONRESIDUE);
    fp_sub(&square, &fp_zero, &square);
    fp_invert(&square, &square);
    fp_mul(&square, &square, a);
    fp_sqrt(&root.c1, &square);
    return root;
}

/* With s = 2 (a.c0 + sqrt(norm)), for whichever root of the norm makes s a square, the root is
 * (s / 2 + a.c1 u) / sqrt(s). False, with `r` untouched, if `a` is no square. */
static bool fe_sqrt(fe *r, const fe *a) {
    if (fp_is_zero(&a->c1)) {
        *r = fe_sqrt_of_fp(&a->c0);
        return true;
    }
    fp half, scale, norm = fe_norm(a);
    if (!fp_sqrt(&norm, &norm)) return false;
    fp_add(&half, &a->c0, &norm);
    fp_add(&scale, &half, &half);
    if (!fp_sqrt(&scale, &scale)) {
        fp_sub(&half, &a->c0, &norm);
        fp_add(&scale, &half, &half);
        fp_sqrt(&scale, &scale);
    }
    fp_invert(&scale, &scale);
    fp_mul(&r->c1, &a->c1, &scale);
    fp_mul(&r->c0, &half, &scale);
    return true;
}
