/* Template: the field of coordinates, Fp or Fp2, and the functions that both share. */
#include "field/template/fp_powers.h"

#ifdef FP2_NONRESIDUE
#include "curve/template/fe_quadratic.h"
#else
#include "curve/template/fe_prime.h"
#endif

static const fe fe_zero;
static fe fe_one; /* set by fe_derive */

static inline bool fe_equal(const fe *a, const fe *b) { return memcmp(a, b, sizeof *a) == 0; }

static inline void fe_negate(fe *r, const fe *a) { fe_sub(r, &fe_zero, a); }

static fe fe_from_naturals(const natural *parts) {
    fe a;
    for (unsigned i = 0; i < FE_DEGREE; i++) *fe_part(&a, i) = fp_from_natural(&parts[i]);
    return a;
}

/* Also gives the plain root of unity of the largest order 2^s. */
static void fe_derive(natural *root_of_unity) {
    fp_derive();
    fe_one = fe_from_fp(&fp_one);
    fe root = fe_from_fp(&fp_root_of_unity);
    while (FE_DEGREE > 1 && fe_sqrt(&root, &root)) {
    }
    for (unsigned i = 0; i < FE_DEGREE; i++) root_of_unity[i] = fp_to_natural(fe_part(&root, i));
}
