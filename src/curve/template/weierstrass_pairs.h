/* Template: many independent additions on y^2 = x^3 + b. Cells are affine, and all the slopes share
 * one inversion, which leaves 5 multiplications and a squaring for each sum. A slope is rise / run,
 * the run being the difference of the x coordinates. In Fp2 the runs are first moved into Fp, where
 * sharing is cheaper. */
typedef affine cell;

struct slope {
    fe rise, run;
    fp runs; /* the product of the runs so far, this one included */
};

_Static_assert(sizeof(struct slope) <= SCRATCH_CELLS * sizeof(cell), "a slope outgrows its room");

/* False if the sum is the identity. */
static inline bool pair_slope(const struct pair *pair, struct slope *slope) {
    const affine *a = pair->a.point, *b = pair->b.point;
    /* An index, not a branch: the signs are as good as random. */
    fe minus_y;
    const fe *const y[2] = {&b->y, &minus_y};
    fe_negate(&minus_y, &b->y);
    fe_sub(&slope->rise, y[pair->a.negated != pair->b.negated], &a->y);
    fe_sub(&slope->run, &b->x, &a->x);
    if (!fe_is_zero(&slope->run)) return true;
    if (!fe_is_zero(&slope->rise) || fe_is_zero(&a->y)) return false;
    fe_sqr(&slope->run, &a->x);
    fe_add(&slope->rise, &slope->run, &slope->run);
    fe_add(&slope->rise, &slope->rise, &slope->run);
    fe_add(&slope->run, &a->y, &a->y); /* the tangent: 3 x^2 / 2 y */
    return true;
}

static inline void prefetch_affine(const void *a) {
    for (size_t offset = 0; offset < sizeof(affine); offset += 64)
        __builtin_prefetch((const char *)a + offset);
    __builtin_prefetch((const char *)a + sizeof(affine) - 1);
}

static void cells_add_pairs(struct pair *pairs, size_t count, void *scratch) {
    enum { LOOK_AHEAD = 6 };
    struct slope *slopes = scratch;
    const fp *runs = &fp_one;
    for (size_t i = 0; i < count; i++) {
        if (i + LOOK_AHEAD < count) {
            prefetch_affine(pairs[i + LOOK_AHEAD].a.point);
            prefetch_affine(pairs[i + LOOK_AHEAD].b.point);
        }
        if (!pair_slope(&pairs[i], &slopes[i])) {
            pairs[i].sum = NULL;
            slopes[i].run = fe_one;
        }
        fe_rationalize(&slopes[i].rise, &slopes[i].run);
        fp_mul(&slopes[i].runs, runs, fe_part(&slopes[i].run, 0));
        runs = &slopes[i].runs;
    }
    fp runs_inverse;
    fp_invert(&runs_inverse, runs);
    for (size_t i = count; i-- > 0;) {
        if (i >= LOOK_AHEAD && pairs[i - LOOK_AHEAD].sum) {
            prefetch_affine(pairs[i - LOOK_AHEAD].a.point);
            prefetch_affine(pairs[i - LOOK_AHEAD].sum);
            __builtin_prefetch(pairs[i - LOOK_AHEAD].b.point);
        }
        const affine *a = pairs[i].a.point, *b = pairs[i].b.point;
        affine *sum = pairs[i].sum;
        if (!sum) continue;
        fe slope, t;
        fp run_inverse;
        fp_mul(&run_inverse, i ? &slopes[i - 1].runs : &fp_one, &runs_inverse);
        fe_scale(&slope, &slopes[i].rise, &run_inverse);
        fe_sqr(&t, &slope);
        fe_sub(&t, &t, &a->x);
        fe_sub(&sum->x, &t, &b->x);
        fe_sub(&t, &a->x, &sum->x);
        fp_mul(&runs_inverse, &runs_inverse, fe_part(&slopes[i].run, 0));
        fe_mul(&t, &t, &slope);
        fe_sub(&sum->y, &t, &a->y);
    }
}

static void cells_to_affine(const void *cells, size_t count, void *host_points) {
    memcpy(host_points, cells, count * sizeof(cell));
}
