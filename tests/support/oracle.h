/* The tests' own elliptic curves: textbook affine formulas on GMP. It shares no code and no
 * constant with the library. An addition takes a few microseconds, a multiplication 1 to 4 ms. */
#ifndef WMSM_TESTS_SUPPORT_ORACLE_H
#define WMSM_TESTS_SUPPORT_ORACLE_H

#include <wmsm/core.h>

#include "support/oracle_field.h"

enum { ORACLE_CURVES = 10, ORACLE_SCALAR_BYTES = 32 };

/* Infinity is (0, 0), which is on none of the curves; the Edwards identity is (0, 1). */
struct oracle_point {
    struct oracle_element x, y;
};

/* y^2 = x^3 + b, or -x^2 + y^2 = 1 + b x^2 y^2. Numbers are decimal, or hex after 0x. */
struct oracle_parameters {
    const char *name, *p, *r;
    long u_squared; /* 0 for a curve over Fp */
    bool edwards, prime_order;
    const char *b[2], *x[2], *y[2];
};

struct oracle {
    const char *name;
    struct oracle_field field;
    mpz_t r;
    bool edwards, prime_order;
    size_t element_bytes, point_bytes; /* in the encoding "le" */
    struct oracle_element b;
    struct oracle_point generator, identity;
};

/* One of the library's ten groups. The first call must not race with another. */
const struct oracle *oracle_of(wmsm_curve curve);
/* Any other, such as a toy curve. */
void oracle_init(struct oracle *, const struct oracle_parameters *);
void oracle_clear(struct oracle *);

bool oracle_equal(struct oracle_point a, struct oracle_point b);
bool oracle_on_curve(const struct oracle *, struct oracle_point);
bool oracle_in_subgroup(const struct oracle *, struct oracle_point);

struct oracle_point oracle_negate(const struct oracle *, struct oracle_point);
struct oracle_point oracle_add(const struct oracle *, struct oracle_point, struct oracle_point);
/* By any integer, negative too; nothing is reduced mod r. */
struct oracle_point oracle_multiply(const struct oracle *, struct oracle_point, const mpz_t k);
/* One multiplication a term. Scalars are 32 bytes each, little-endian. */
struct oracle_point oracle_msm(const struct oracle *, const struct oracle_point *points,
                               const uint8_t *scalars, size_t count);

/* A point with this x, or this y on an Edwards curve: what a compressed point holds. */
bool oracle_lift(const struct oracle *, struct oracle_element kept, struct oracle_point *);

/* Distinct points of the subgroup, at the cost of two additions each. */
void oracle_random_points(const struct oracle *, struct random *, struct oracle_point *points,
                          size_t count);
/* On the curve and outside the subgroup; the cofactor must not be 1. */
struct oracle_point oracle_random_outsider(const struct oracle *, struct random *);

/* To and from the encoding "le", `point_bytes` each. */
void oracle_write(const struct oracle *, const struct oracle_point *, size_t count, uint8_t *bytes);
struct oracle_point oracle_read(const struct oracle *, const uint8_t *bytes);

#endif
