#include "support/oracle.h"

#include <stdlib.h>
#include <string.h>

typedef struct oracle_element element;
typedef struct oracle_point point;

/* Arithmetic in the field of the oracle `o` that is in scope. */
#define ADD(a, b) element_add(&o->field, a, b)
#define SUB(a, b) element_sub(&o->field, a, b)
#define MUL(a, b) element_mul(&o->field, a, b)
#define DIV(a, b) element_div(&o->field, a, b)
#define SMALL(value) element_small(&o->field, value)

static element parse(const struct oracle *o, const char *const text[2]) {
    mpz_t c0, c1;
    mpz_init_set_str(c0, text[0], 0);
    mpz_init_set_str(c1, text[1] ? text[1] : "0", 0);
    const element out = element_of(&o->field, c0, c1);
    mpz_clears(c0, c1, NULL);
    return out;
}

void oracle_init(struct oracle *o, const struct oracle_parameters *parameters) {
    *o = (struct oracle){
        .name = parameters->name,
        .field = {.degree = parameters->u_squared ? 2 : 1, .u_squared = parameters->u_squared},
        .edwards = parameters->edwards,
        .prime_order = parameters->prime_order,
    };
    mpz_init_set_str(o->field.p, parameters->p, 0);
    mpz_init_set_str(o->r, parameters->r, 0);
    o->element_bytes = mpz_sizeinbase(o->field.p, 2) > 256 ? 48 : 32;
    o->point_bytes = 2 * o->element_bytes * o->field.degree;
    o->b = parse(o, parameters->b);
    o->generator = (point){parse(o, parameters->x), parse(o, parameters->y)};
    o->identity.y = SMALL(o->edwards);
}

void oracle_clear(struct oracle *o) { mpz_clears(o->field.p, o->r, NULL); }

bool oracle_equal(point a, point b) { return element_equal(a.x, b.x) && element_equal(a.y, b.y); }

bool oracle_on_curve(const struct oracle *o, point a) {
    const element xx = MUL(a.x, a.x), yy = MUL(a.y, a.y);
    if (o->edwards) return element_equal(SUB(yy, xx), ADD(SMALL(1), MUL(o->b, MUL(xx, yy))));
    return oracle_equal(a, o->identity) || element_equal(yy, ADD(MUL(xx, a.x), o->b));
}

bool oracle_in_subgroup(const struct oracle *o, point a) {
    return oracle_on_curve(o, a) && oracle_equal(oracle_multiply(o, a, o->r), o->identity);
}

point oracle_negate(const struct oracle *o, point a) {
    return o->edwards ? (point){SUB(SMALL(0), a.x), a.y} : (point){a.x, SUB(SMALL(0), a.y)};
}

static point edwards_add(const struct oracle *o, point a, point b) {
    const element xx = MUL(a.x, b.x), yy = MUL(a.y, b.y), t = MUL(o->b, MUL(xx, yy));
    return (point){DIV(ADD(MUL(a.x, b.y), MUL(a.y, b.x)), ADD(SMALL(1), t)),
                   DIV(ADD(yy, xx), SUB(SMALL(1), t))};
}

static point weierstrass_add(const struct oracle *o, point a, point b) {
    if (oracle_equal(a, o->identity)) return b;
    if (oracle_equal(b, o->identity)) return a;
    const bool same_x = element_equal(a.x, b.x);
    if (same_x && element_is_zero(ADD(a.y, b.y))) return o->identity;

    const element slope = same_x ? DIV(MUL(SMALL(3), MUL(a.x, a.x)), ADD(a.y, a.y))
                                 : DIV(SUB(b.y, a.y), SUB(b.x, a.x));
    const element x = SUB(MUL(slope, slope), ADD(a.x, b.x));
    return (point){x, SUB(MUL(slope, SUB(a.x, x)), a.y)};
}

point oracle_add(const struct oracle *o, point a, point b) {
    return o->edwards ? edwards_add(o, a, b) : weierstrass_add(o, a, b);
}

point oracle_multiply(const struct oracle *o, point a, const mpz_t k) {
    mpz_t magnitude;
    mpz_init(magnitude);
    mpz_abs(magnitude, k);
    point sum = o->identity;
    for (size_t bit = mpz_sizeinbase(magnitude, 2); bit-- > 0;) {
        sum = oracle_add(o, sum, sum);
        if (mpz_tstbit(magnitude, bit)) sum = oracle_add(o, sum, a);
    }
    mpz_clear(magnitude);
    return mpz_sgn(k) < 0 ? oracle_negate(o, sum) : sum;
}

point oracle_msm(const struct oracle *o, const point *points, const uint8_t *scalars,
                 size_t count) {
    mpz_t k;
    mpz_init(k);
    point sum = o->identity;
    for (size_t i = 0; i < count; i++) {
        mpz_import(k, ORACLE_SCALAR_BYTES, -1, 1, 0, 0, scalars + i * ORACLE_SCALAR_BYTES);
        sum = oracle_add(o, sum, oracle_multiply(o, points[i], k));
    }
    mpz_clear(k);
    return sum;
}

bool oracle_lift(const struct oracle *o, element kept, point *out) {
    const element square = MUL(kept, kept);
    *out = (point){kept, kept};
    if (!o->edwards) return element_sqrt(&o->field, ADD(MUL(square, kept), o->b), &out->y);
    return element_sqrt(&o->field, DIV(SUB(square, SMALL(1)), ADD(MUL(o->b, square), SMALL(1))),
                        &out->x);
}

static point random_multiple(const struct oracle *o, struct random *random) {
    mpz_t k;
    mpz_init(k);
    random_integer(random, k, o->r);
    const point multiple = oracle_multiply(o, o->generator, k);
    mpz_clear(k);
    return multiple;
}

/* The step doubles: equal steps would make P1 + P4 = P2 + P3, and the like, all the time. */
void oracle_random_points(const struct oracle *o, struct random *random, point *points,
                          size_t count) {
    point next = random_multiple(o, random), step = random_multiple(o, random);
    for (size_t i = 0; i < count; i++) {
        points[i] = next;
        next = oracle_add(o, next, step);
        step = oracle_add(o, step, step);
    }
}

point oracle_random_outsider(const struct oracle *o, struct random *random) {
    if (o->prime_order) abort(); /* there is none: a mistake in the test */
    point a;
    while (!oracle_lift(o, element_random(&o->field, random), &a) || oracle_in_subgroup(o, a))
        continue;
    return a;
}

static void write_element(const struct oracle *o, element a, uint8_t *bytes) {
    mpz_t view;
    for (unsigned i = 0; i < o->field.degree; i++)
        mpz_export(bytes + i * o->element_bytes, NULL, -1, 1, 0, 0, element_part(view, &a, i));
}

void oracle_write(const struct oracle *o, const point *points, size_t count, uint8_t *bytes) {
    memset(bytes, 0, count * o->point_bytes);
    for (size_t i = 0; i < count; i++, bytes += o->point_bytes) {
        write_element(o, points[i].x, bytes);
        write_element(o, points[i].y, bytes + o->point_bytes / 2);
    }
}

static element read_element(const struct oracle *o, const uint8_t *bytes) {
    mpz_t parts[2];
    mpz_inits(parts[0], parts[1], NULL);
    for (unsigned i = 0; i < o->field.degree; i++)
        mpz_import(parts[i], o->element_bytes, -1, 1, 0, 0, bytes + i * o->element_bytes);
    const element out = element_of(&o->field, parts[0], parts[1]);
    mpz_clears(parts[0], parts[1], NULL);
    return out;
}

point oracle_read(const struct oracle *o, const uint8_t *bytes) {
    return (point){read_element(o, bytes), read_element(o, bytes + o->point_bytes / 2)};
}
