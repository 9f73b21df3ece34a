/* Template: points of -x^2 + y^2 = 1 + d x^2 y^2, in the extended coordinates of Hisil, Wong,
 * Carter and Dawson. One formula adds any two points if d is no square, and otherwise any two of
 * odd order. */

/* (x / z, y / z) with t = x y / z. */
typedef struct __attribute__((may_alias)) point {
    fe x, y, z, t;
} point;

/* Cells are projective: affine sums would cost more, even with shared inversions. */
typedef point cell;

static void point_set_identity(point *a) { *a = (point){fe_zero, fe_one, fe_one, fe_zero}; }

static bool point_is_identity(const point *a) {
    return fe_is_zero(&a->x) && fe_equal(&a->y, &a->z);
}

/* The point (e / g, h / f). */
static void point_from_ratios(point *a, const fe *e, const fe *f, const fe *g, const fe *h) {
    fe_mul(&a->x, e, f);
    fe_mul(&a->y, g, h);
    fe_mul(&a->z, f, g);
    fe_mul(&a->t, e, h);
}

static void point_double_times(point *a, unsigned times) {
    for (; times > 0; times--) {
        fe xx, yy, e, f, g, h;
        fe_sqr(&xx, &a->x);
        fe_sqr(&yy, &a->y);
        fe_mul(&e, &a->x, &a->y);
        fe_add(&e, &e, &e);
        fe_sub(&g, &yy, &xx);
        fe_add(&h, &yy, &xx);
        fe_sqr(&f, &a->z);
        fe_add(&f, &f, &f);
        fe_sub(&f, &f, &g);
        point_from_ratios(a, &e, &f, &g, &h);
    }
}

/* sum = a + b, or a - b; `zz` is the product of their z. */
static void point_combine(point *sum, const point *a, const point *b, const fe *zz, bool subtract) {
    fe b_sides[2], sides[2], tt, e, h;
    fe_sub(&b_sides[0], &b->y, &b->x);
    fe_add(&b_sides[1], &b->y, &b->x);
    fe_sub(&sides[0], &a->y, &a->x);
    fe_add(&sides[1], &a->y, &a->x);
    fe_mul(&sides[0], &sides[0], &b_sides[subtract]);
    fe_mul(&sides[1], &sides[1], &b_sides[!subtract]);
    fe_sub(&e, &sides[1], &sides[0]); /* 2 (x1 y2 + y1 x2) */
    fe_add(&h, &sides[1], &sides[0]); /* 2 (y1 y2 + x1 x2) */
    fe_mul(&tt, &a->t, &b->t);
    fe_mul(&tt, &tt, &curve_coefficient);
    fe_sub(&sides[0], zz, &tt);
    fe_add(&sides[1], zz, &tt);
    fe_add(&sides[0], &sides[0], &sides[0]);
    fe_add(&sides[1], &sides[1], &sides[1]);
    point_from_ratios(sum, &e, &sides[subtract], &sides[!subtract], &h);
}

static void point_add(point *a, const point *b) {
    fe zz;
    fe_mul(&zz, &a->z, &b->z);
    point_combine(a, a, b, &zz, false);
}

/* The operand, sign aside; a host point is extended into `room`. */
static const point *operand_point(struct operand operand, point *room) {
    if (operand.is_cell) return operand.point;
    const affine *a = operand.point;
    *room = (point){a->x, a->y, fe_one, fe_zero};
    fe_mul(&room->t, &a->x, &a->y);
    return room;
}

static void point_add_to(point *sum, const point *a, struct operand operand) {
    point room;
    const point *b = operand_point(operand, &room);
    fe zz = a->z;
    if (operand.is_cell) fe_mul(&zz, &zz, &b->z);
    point_combine(sum, a, b, &zz, operand.negated);
}

static void point_add_operand(point *a, struct operand b) { point_add_to(a, a, b); }

static void cells_add_pairs(struct pair *pairs, size_t count, void *scratch) {
    for (size_t i = 0; i < count; i++) {
        struct operand b = pairs[i].b;
        b.negated = b.negated != pairs[i].a.negated;
        point_add_to(pairs[i].sum, operand_point(pairs[i].a, scratch), b);
    }
}

/* Each x first holds the product of the earlier z, so that they share one inversion. */
static void cells_to_affine(const void *cells, size_t count, void *host_points) {
    const point *from = cells;
    affine *to = host_points;
    fe product = fe_one;
    for (size_t i = 0; i < count; i++) {
        to[i].x = product;
        fe_mul(&product, &product, &from[i].z);
    }
    fe_invert(&product, &product);
    for (size_t i = count; i-- > 0;) {
        fe inverse;
        fe_mul(&inverse, &to[i].x, &product);
        fe_mul(&product, &product, &from[i].z);
        fe_mul(&to[i].x, &from[i].x, &inverse);
        fe_mul(&to[i].y, &from[i].y, &inverse);
    }
}

static affine point_to_affine(const point *a) {
    affine result;
    cells_to_affine(a, 1, &result);
    return result;
}

/* y^2 - x^2 = z^2 + d t^2. */
static bool point_fits_equation(const point *a) {
    fe left, right, square;
    fe_sqr(&left, &a->y);
    fe_sqr(&square, &a->x);
    fe_sub(&left, &left, &square);
    fe_sqr(&right, &a->t);
    fe_mul(&right, &right, &curve_coefficient);
    fe_sqr(&square, &a->z);
    fe_add(&right, &right, &square);
    return fe_equal(&left, &right);
}

static bool point_is_valid(const point *a) {
    fe xy, zt;
    fe_mul(&xy, &a->x, &a->y);
    fe_mul(&zt, &a->z, &a->t);
    return !fe_is_zero(&a->z) && fe_equal(&xy, &zt) && point_fits_equation(a);
}

static bool affine_is_on_curve(const void *host_point) {
    point room;
    return point_fits_equation(operand_point((struct operand){.point = host_point}, &room));
}

/* x^2 = (y^2 - 1) / (d y^2 + 1). */
static bool affine_decompress(void *host_point) {
    affine *a = host_point;
    fe square, divisor;
    fe_sqr(&square, &a->y);
    fe_mul(&divisor, &square, &curve_coefficient);
    fe_add(&divisor, &divisor, &fe_one);
    fe_invert(&divisor, &divisor);
    fe_sub(&square, &square, &fe_one);
    fe_mul(&square, &square, &divisor);
    return fe_sqrt(&a->x, &square);
}

static bool affine_is_in_subgroup(const void *host_point) {
    group_point multiple;
    group_multiply(&GROUP, &multiple, host_point, &constants.r);
    return point_is_identity((const point *)&multiple);
}
