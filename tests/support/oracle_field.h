/* Fp and Fp2 for the oracle: schoolbook arithmetic on GMP, with elements passed by value. */
#ifndef WMSM_TESTS_SUPPORT_ORACLE_FIELD_H
#define WMSM_TESTS_SUPPORT_ORACLE_FIELD_H

#include <stdbool.h>

#include "support/random.h"

enum { ORACLE_LIMBS = 384 / GMP_LIMB_BITS };

/* c[0] + c[1] u, reduced, so that equal elements have equal bytes. */
struct oracle_element {
    mp_limb_t c[2][ORACLE_LIMBS];
};

struct oracle_field {
    mpz_t p;
    unsigned degree;
    long u_squared;
};

/* Part `part` of `a`, read-only, for as long as `a` and `view` last. */
mpz_srcptr element_part(mpz_t view, const struct oracle_element *a, unsigned part);
/* Reduces both parts; a NULL `c1` is zero. */
struct oracle_element element_of(const struct oracle_field *, mpz_srcptr c0, mpz_srcptr c1);
struct oracle_element element_small(const struct oracle_field *, long value);
struct oracle_element element_random(const struct oracle_field *, struct random *);

bool element_equal(struct oracle_element a, struct oracle_element b);
bool element_is_zero(struct oracle_element a);
/* Above (p - 1) / 2, judged on c1 unless that is zero. */
bool element_is_large(const struct oracle_field *, struct oracle_element a);

struct oracle_element element_add(const struct oracle_field *, struct oracle_element a,
                                  struct oracle_element b);
struct oracle_element element_sub(const struct oracle_field *, struct oracle_element a,
                                  struct oracle_element b);
struct oracle_element element_mul(const struct oracle_field *, struct oracle_element a,
                                  struct oracle_element b);
struct oracle_element element_div(const struct oracle_field *, struct oracle_element a,
                                  struct oracle_element b);
/* False if `a` is no square. */
bool element_sqrt(const struct oracle_field *, struct oracle_element a,
                  struct oracle_element *root);

#endif
