/* Template: points of y^2 = x^3 + b. Every function is right for equal and opposite points and for
 * those of order 2. */

/* (x / zz, y / zzz) with zz^3 = zzz^2; the identity has zz = 0. */
typedef struct __attribute__((may_alias)) point {
    fe x, y, zz, zzz;
} point;

static void point_set_identity(point *a) { *a = (point){fe_zero, fe_zero, fe_zero, fe_zero}; }

static bool point_is_identity(const point *a) { return fe_is_zero(&a->zz); }

static void point_double(point *a) {
    fe square, cube, s, slope, t;
    fe_add(&t, &a->y, &a->y);
    fe_sqr(&square, &t); /* 0 for a point of order 2, and so is the new zz */
    fe_mul(&cube, &square, &t);
    fe_mul(&s, &a->x, &square); /* 4 x y^2 */
    fe_sqr(&t, &a->x);
    fe_add(&slope, &t, &t);
    fe_add(&slope, &slope, &t); /* 3 x^2 */
    fe_sqr(&a->x, &slope);
    fe_sub(&a->x, &a->x, &s);
    fe_sub(&a->x, &a->x, &s); /* slope^2 - 2 s */
    fe_mul(&t, &cube, &a->y);
    fe_sub(&s, &s, &a->x);
    fe_mul(&s, &s, &slope);
    fe_sub(&a->y, &s, &t); /* slope (s - x) - 8 y^4 */
    fe_mul(&a->zz, &a->zz, &square);
    fe_mul(&a->zzz, &a->zzz, &cube);
}

/* The same on (x / z^2, y / z^3), in 7 multiplications rather than 9. */
static void jacobian_double(fe *x, fe *y, fe *z) {
    fe twice_yy, s, slope, t;
    fe_add(&t, y, y);
    fe_mul(z, z, &t);
    fe_sqr(&twice_yy, y);
    fe_add(&twice_yy, &twice_yy, &twice_yy);
    fe_mul(&s, x, &twice_yy);
    fe_add(&s, &s, &s); /* 4 x y^2 */
    fe_sqr(&t, x);
    fe_add(&slope, &t, &t);
    fe_add(&slope, &slope, &t); /* 3 x^2 */
    fe_sqr(x, &slope);
    fe_sub(x, x, &s);
    fe_sub(x, x, &s); /* slope^2 - 2 s */
    fe_sqr(&t, &twice_yy);
    fe_add(&t, &t, &t);
    fe_sub(&s, &s, x);
    fe_mul(&s, &s, &slope);
    fe_sub(y, &s, &t); /* slope (s - x) - 8 y^4 */
}

static void point_double_times(point *a, unsigned times) {
    if (point_is_identity(a)) return;
    if (times < 3) { /* too few to repay the 4 multiplications of going to Jacobian and back */
        for (; times > 0; times--) point_double(a);
        return;
    }
    fe z = a->zz;
    fe_mul(&a->x, &a->x, &a->zz);
    fe_mul(&a->y, &a->y, &a->zzz);
    for (; times > 0; times--) jacobian_double(&a->x, &a->y, &z);
    fe_sqr(&a->zz, &z);
    fe_mul(&a->zzz, &a->zz, &z);
}

/* a += (x, y), which has the denominators of `a`. */
static void point_add_aligned(point *a, const fe *x, const fe *y) {
    fe run, rise, square, cube, q;
    fe_sub(&run, x, &a->x);
    fe_sub(&rise, y, &a->y);
    if (fe_is_zero(&run) && fe_is_zero(&rise)) {
        point_double(a);
        return;
    }
    fe_sqr(&square, &run); /* 0 for opposite points, and so is the new zz */
    fe_mul(&cube, &square, &run);
    fe_mul(&q, &a->x, &square);
    fe_sqr(&a->x, &rise);
    fe_sub(&a->x, &a->x, &cube);
    fe_sub(&a->x, &a->x, &q);
    fe_sub(&a->x, &a->x, &q); /* rise^2 - run^3 - 2 q */
    fe_sub(&q, &q, &a->x);
    fe_mul(&q, &q, &rise);
    fe_mul(&a->y, &a->y, &cube);
    fe_sub(&a->y, &q, &a->y); /* rise (q - x) - y run^3 */
    fe_mul(&a->zz, &a->zz, &square);
    fe_mul(&a->zzz, &a->zzz, &cube);
}

static void point_add(point *a, const point *b) {
    if (point_is_identity(b)) return;
    if (point_is_identity(a)) {
        *a = *b;
        return;
    }
    fe x, y;
    fe_mul(&x, &b->x, &a->zz);
    fe_mul(&y, &b->y, &a->zzz);
    fe_mul(&a->x, &a->x, &b->zz);
    fe_mul(&a->y, &a->y, &b->zzz);
    fe_mul(&a->zz, &a->zz, &b->zz);
    fe_mul(&a->zzz, &a->zzz, &b->zzz);
    point_add_aligned(a, &x, &y);
}

static void point_add_operand(point *a, struct operand operand) {
    affine b = *(const affine *)operand.point;
    if (operand.negated) fe_negate(&b.y, &b.y);
    if (point_is_identity(a)) {
        *a = (point){b.x, b.y, fe_one, fe_one};
        return;
    }
    fe_mul(&b.x, &b.x, &a->zz);
    fe_mul(&b.y, &b.y, &a->zzz);
    point_add_aligned(a, &b.x, &b.y);
}

/* x^3 + b. */
static fe curve_right_side(const fe *x, const fe *b) {
    fe side;
    fe_sqr(&side, x);
    fe_mul(&side, &side, x);
    fe_add(&side, &side, b);
    return side;
}

/* zz^3 = zzz^2 and y^2 = x^3 + b zzz^2. */
static bool point_is_valid(const point *a) {
    if (point_is_identity(a)) return true;
    fe left, right = curve_right_side(&a->zz, &fe_zero);
    fe_sqr(&left, &a->zzz);
    if (!fe_equal(&left, &right)) return false;
    fe_mul(&left, &left, &curve_coefficient);
    right = curve_right_side(&a->x, &left);
    fe_sqr(&left, &a->y);
    return fe_equal(&left, &right);
}

/* The identity gives zeros, as the inverse of 0 is 0. */
static affine point_to_affine(const point *a) {
    affine result;
    fe inverse;
    fe_mul(&inverse, &a->zz, &a->zzz);
    fe_invert(&inverse, &inverse);
    fe_mul(&result.x, &a->x, &a->zzz);
    fe_mul(&result.x, &result.x, &inverse);
    fe_mul(&result.y, &a->y, &a->zz);
    fe_mul(&result.y, &result.y, &inverse);
    return result;
}

static bool affine_is_on_curve(const void *host_point) {
    const affine *a = host_point;
    const fe right = curve_right_side(&a->x, &curve_coefficient);
    fe left;
    fe_sqr(&left, &a->y);
    return fe_equal(&left, &right);
}

static bool affine_decompress(void *host_point) {
    affine *a = host_point;
    const fe square = curve_right_side(&a->x, &curve_coefficient);
    return fe_sqrt(&a->y, &square);
}

static fp curve_beta; /* set by curve_derive */

static void affine_endomorphism(void *image, const void *host_point) {
    affine a = *(const affine *)host_point;
    for (unsigned i = 0; i < FE_DEGREE; i++)
        fp_mul(fe_part(&a.x, i), fe_part(&a.x, i), &curve_beta);
    *(affine *)image = a;
}

/* a + b phi has degree r, so its kernel is the prime subgroup and nothing else. That takes half the
 * doublings of a multiplication by r. */
static bool affine_is_in_subgroup(const void *host_point) {
    affine image;
    group_point sum, other;
    affine_endomorphism(&image, host_point);
    group_multiply(&GROUP, &sum, host_point, &constants.lattice[0]);
    group_multiply(&GROUP, &other, &image, &constants.lattice[1]);
    point_add((point *)&sum, (const point *)&other);
    return point_is_identity((const point *)&sum);
}

static void curve_derive(void) {
    const natural *a = &constants.lattice[0], *b = &constants.lattice[1];
    const natural difference = natural_sub(a, b);
    constants.lattice_ratios[0] = natural_ratio(&difference, 320, &constants.r);
    constants.lattice_ratios[1] = natural_ratio(b, 320, &constants.r);

    /* The cube roots of 1 are (-1 +- sqrt(-3)) / 2; the lattice goes with one of them. */
    fp half, root;
    fp_add(&half, &fp_one, &fp_one);
    fp_add(&root, &half, &fp_one);
    fp_sub(&root, &fp_zero, &root);
    fp_sqrt(&root, &root);
    fp_sub(&root, &root, &fp_one);
    fp_invert(&half, &half);
    fp_mul(&curve_beta, &root, &half);
    const affine generator = {fe_from_naturals(constants.generator_x),
                              fe_from_naturals(constants.generator_y)};
    if (!affine_is_in_subgroup(&generator)) fp_sqr(&curve_beta, &curve_beta);
    constants.beta = fp_to_natural(&curve_beta);
}
