#include "msm/montgomery.h"

#include "base/integer.h"

/* Dividing one sum by R takes as long as converting this many scalars, on a curve whose coordinates
 * have four words. */
enum { SCALARS_A_DIVISION = 4096 };

/* Short scalars have full length in Montgomery form, so each would cost the GPU more additions. */
static const double LEAST_DENSITY = 0.97;

/* The time to multiply two coordinates, relative to coordinates of four words. */
static double product_cost(const struct group *group) {
    const double length = (double)group->element_bytes / SCALAR_BYTES;
    return length * length * (group->degree == 2 ? 3 : 1);
}

bool montgomery_sum_pays(const struct msm_batch *batch, double density, unsigned threads) {
    if (!batch->layout.montgomery_bits || !batch->in_subgroup) return false;
    if (density < LEAST_DENSITY) return false;
    uint64_t terms = 0;
    for (uint32_t msm = 0; msm < batch->count; msm++) {
        if (batch->msms[msm].owner) return false; /* a vector is plain, whatever the layout */
        terms += batch->msms[msm].count;
    }
    const double divisions = (double)divide_up(batch->count, threads);
    return (double)terms / threads >= divisions * SCALARS_A_DIVISION * product_cost(batch->group);
}

struct division {
    const struct group *group;
    natural factor; /* 1 / R modulo r */
    group_point *sums;
};

static void divide_sum(void *argument, size_t msm, unsigned worker) {
    (void)worker;
    const struct division *division = argument;
    const struct group *group = division->group;
    uint64_t point[MAX_POINT_WORDS];
    group->to_host_point(&division->sums[msm], point);
    if (!group_is_infinity(group, point))
        group_multiply(group, &division->sums[msm], point, &division->factor);
}

/* 1 / R is the scalar whose Montgomery form is 1. */
static natural inverse_of_radix(const struct msm_batch *batch) {
    const struct scalar_layout layout = {
        .bytes = 1, .stride = 1, .montgomery_bits = batch->layout.montgomery_bits};
    const struct scalar_source one = {
        .order = &batch->group->constants()->r, .layout = layout, .bytes = &(const uint8_t){1}};
    uint64_t words[SCALAR_WORDS];
    (void)scalars_decode(&one, 0, 1, words);
    return natural_from_words(words, SCALAR_WORDS);
}

void montgomery_divide_sums(struct pool *pool, const struct msm_batch *batch, group_point *sums) {
    struct division division = {batch->group, inverse_of_radix(batch), sums};
    pool_run(pool, divide_sum, &division, batch->count);
}
