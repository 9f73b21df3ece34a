#include "support/oracle_field.h"

#include <stdlib.h>
#include <string.h>

typedef struct oracle_element element;
typedef const struct oracle_field *field;

mpz_srcptr element_part(mpz_t view, const element *a, unsigned part) {
    return mpz_roinit_n(view, a->c[part], ORACLE_LIMBS);
}

/* A view that lasts until the end of the enclosing block. */
#define PART(a, part) element_part((mpz_t){{0}}, &(a), part)

element element_of(field f, mpz_srcptr c0, mpz_srcptr c1) {
    element out = {0};
    const mpz_srcptr parts[2] = {c0, f->degree == 2 ? c1 : NULL};
    mpz_t reduced;
    mpz_init(reduced);
    for (unsigned i = 0; i < 2 && parts[i]; i++) {
        mpz_mod(reduced, parts[i], f->p);
        mpz_export(out.c[i], NULL, -1, sizeof(mp_limb_t), 0, 0, reduced);
    }
    mpz_clear(reduced);
    return out;
}

/* Reduces the two integers into an element, and clears them. */
static element element_take(field f, mpz_t c0, mpz_t c1) {
    const element out = element_of(f, c0, c1);
    mpz_clears(c0, c1, NULL);
    return out;
}

element element_small(field f, long value) {
    mpz_t c0, c1;
    mpz_inits(c0, c1, NULL);
    mpz_set_si(c0, value);
    return element_take(f, c0, c1);
}

element element_random(field f, struct random *random) {
    mpz_t c0, c1;
    mpz_inits(c0, c1, NULL);
    random_integer(random, c0, f->p);
    random_integer(random, c1, f->p);
    return element_take(f, c0, c1);
}

bool element_equal(element a, element b) { return memcmp(&a, &b, sizeof a) == 0; }

bool element_is_zero(element a) { return element_equal(a, (element){0}); }

bool element_is_large(field f, element a) {
    const element negated = element_sub(f, (element){0}, a);
    const unsigned part = mpz_cmp_ui(PART(a, 1), 0) != 0;
    return mpz_cmp(PART(a, part), PART(negated, part)) > 0;
}

element element_add(field f, element a, element b) {
    mpz_t c0, c1;
    mpz_inits(c0, c1, NULL);
    mpz_add(c0, PART(a, 0), PART(b, 0));
    mpz_add(c1, PART(a, 1), PART(b, 1));
    return element_take(f, c0, c1);
}

element element_sub(field f, element a, element b) {
    mpz_t c0, c1;
    mpz_inits(c0, c1, NULL);
    mpz_sub(c0, PART(a, 0), PART(b, 0));
    mpz_sub(c1, PART(a, 1), PART(b, 1));
    return element_take(f, c0, c1);
}

element element_mul(field f, element a, element b) {
    mpz_t c0, c1;
    mpz_inits(c0, c1, NULL);
    if (f->degree == 2) {
        mpz_mul(c0, PART(a, 1), PART(b, 1));
        mpz_mul_si(c0, c0, f->u_squared);
        mpz_mul(c1, PART(a, 0), PART(b, 1));
        mpz_addmul(c1, PART(a, 1), PART(b, 0));
    }
    mpz_addmul(c0, PART(a, 0), PART(b, 0));
    return element_take(f, c0, c1);
}

/* 1 / b is its conjugate over its norm, which lies in Fp. */
element element_div(field f, element a, element b) {
    mpz_t c0, c1;
    mpz_inits(c0, c1, NULL);
    mpz_mul(c0, PART(b, 1), PART(b, 1));
    mpz_mul_si(c0, c0, -f->u_squared);
    mpz_addmul(c0, PART(b, 0), PART(b, 0));
    if (!mpz_invert(c0, c0, f->p)) abort(); /* division by zero: a mistake in the test */
    mpz_submul(c1, c0, PART(b, 1));
    mpz_mul(c0, c0, PART(b, 0));
    return element_mul(f, a, element_take(f, c0, c1));
}

static element element_pow(field f, element a, const mpz_t exponent) {
    element power = element_small(f, 1);
    for (size_t bit = mpz_sizeinbase(exponent, 2); bit-- > 0;) {
        power = element_mul(f, power, power);
        if (mpz_tstbit(exponent, bit)) power = element_mul(f, power, a);
    }
    return power;
}

/* The k for which `a` has order 2^k. */
static mp_bitcnt_t log_order(field f, element a) {
    mp_bitcnt_t k = 0;
    for (; !element_equal(a, element_small(f, 1)); k++) a = element_mul(f, a, a);
    return k;
}

/* Tonelli and Shanks, in a multiplicative group of order odd * 2^twos. */
bool element_sqrt(field f, element a, element *root) {
    *root = a;
    if (element_is_zero(a)) return true;

    mpz_t odd;
    mpz_init(odd);
    mpz_pow_ui(odd, f->p, f->degree);
    mpz_sub_ui(odd, odd, 1);
    const mp_bitcnt_t twos = mpz_scan1(odd, 0);
    mpz_fdiv_q_2exp(odd, odd, twos);

    struct random random = {1};
    element unity; /* of order 2^twos */
    do unity = element_pow(f, element_random(f, &random), odd);
    while (element_is_zero(unity) || log_order(f, unity) != twos);

    element excess = element_pow(f, a, odd); /* root^2 / a */
    mpz_cdiv_q_2exp(odd, odd, 1);
    *root = element_pow(f, a, odd);
    mpz_clear(odd);

    for (mp_bitcnt_t k; (k = log_order(f, excess)) != 0;) {
        if (k == twos) return false;
        element step = unity;
        for (mp_bitcnt_t i = k + 1; i < twos; i++) step = element_mul(f, step, step);
        *root = element_mul(f, *root, step);
        excess = element_mul(f, excess, element_mul(f, step, step));
    }
    return true;
}
