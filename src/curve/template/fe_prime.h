/* Template: the field of coordinates, `fe`, where that is Fp itself. */
enum { FE_DEGREE = 1, FE_NONRESIDUE = 0 };

typedef fp fe;

static inline fe fe_from_fp(const fp *a) { return *a; }
static inline fp *fe_part(fe *a, unsigned part) { return a + part; }

static inline bool fe_is_zero(const fe *a) { return fp_is_zero(a); }
static inline void fe_add(fe *r, const fe *a, const fe *b) { fp_add(r, a, b); }
static inline void fe_sub(fe *r, const fe *a, const fe *b) { fp_sub(r, a, b); }
static inline void fe_mul(fe *r, const fe *a, const fe *b) { fp_mul(r, a, b); }
static inline void fe_scale(fe *r, const fe *a, const fp *b) { fp_mul(r, a, b); }
static inline void fe_sqr(fe *r, const fe *a) { fp_sqr(r, a); }
static inline void fe_invert(fe *r, const fe *a) { fp_invert(r, a); }
static inline bool fe_sqrt(fe *r, const fe *a) { return fp_sqrt(r, a); }

/* A denominator lies in Fp already. */
static inline void fe_rationalize(fe *numerator, fe *denominator) {
    (void)numerator;
    (void)denominator;
}
