#include "curve/fixed_base.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"

enum { WORDS = 4 };

/* Room for one call of add_pairs. On a Weierstrass curve a cell is a host point. */
struct batch {
    struct pair pairs[FIXED_BASE_BATCH];
    uint64_t scratch[FIXED_BASE_BATCH * SCRATCH_CELLS * MAX_POINT_WORDS];
    uint64_t partial_sums[2][FIXED_BASE_BATCH][MAX_POINT_WORDS];
    struct operand sums[FIXED_BASE_BATCH]; /* a NULL point is the identity */
    uint32_t owners[FIXED_BASE_BATCH];     /* of the pairs, as indices of `sums` */
};

/* Of one window. */
static size_t entries_of(const struct fixed_base *base) { return ((size_t)1 << base->width) / 2; }

static uint8_t *entry(const struct fixed_base *base, unsigned window, size_t multiple) {
    const size_t index = window * entries_of(base) + multiple - 1;
    return base->table + index * group_host_point_bytes(base->group);
}

/* Booth's recoding: a window lends its top bit to the next, so it needs no carry from below. A
 * digit of zero gives a NULL point. */
static struct operand digit_operand(const struct fixed_base *base, const uint64_t *k,
                                    unsigned window) {
    const unsigned width = base->width, from = window * width;
    const uint64_t bits = (from ? words_field(k, WORDS, from - 1) : k[0] << 1) % (2U << width);
    const bool negated = bits >> width;
    const size_t rounded = (size_t)(bits + 1) / 2;
    const size_t magnitude = negated ? ((size_t)1 << width) - rounded : rounded;
    return (struct operand){magnitude ? entry(base, window, magnitude) : NULL, false, negated};
}

struct table_filling {
    const struct fixed_base *base;
    struct batch *batches; /* by worker */
};

/* From a window's first entry. Each round adds the highest entry so far to those up to it. */
static void fill_window(void *argument, size_t window, unsigned worker) {
    const struct table_filling *filling = argument;
    const struct fixed_base *base = filling->base;
    struct batch *batch = &filling->batches[worker];
    for (size_t known = 1, count; known < entries_of(base); known += count) {
        count = MIN(known, FIXED_BASE_BATCH);
        for (size_t i = 0; i < count; i++)
            batch->pairs[i] = (struct pair){.a.point = entry(base, (unsigned)window, known),
                                            .b.point = entry(base, (unsigned)window, i + 1),
                                            .sum = entry(base, (unsigned)window, known + i + 1)};
        base->group->add_pairs(batch->pairs, count, batch->scratch);
    }
}

size_t fixed_base_bytes(const struct fixed_base *base) {
    return base->windows * entries_of(base) * group_host_point_bytes(base->group);
}

wmsm_status fixed_base_create(struct fixed_base *base, struct pool *pool, const struct group *group,
                              const void *point, unsigned width, wmsm_error *error) {
    *base = (struct fixed_base){group, width, (unsigned)divide_up(64 * WORDS, width), NULL};
    struct table_filling filling = {base, malloc(pool_size(pool) * sizeof(struct batch))};
    if (!filling.batches) return fail_memory(error);
    base->table = malloc(fixed_base_bytes(base));
    if (base->table) {
        group_point power;
        group->set_identity(&power);
        group->add_operand(&power, (struct operand){.point = point});
        for (unsigned window = 0; window < base->windows; window++) {
            group->to_host_point(&power, entry(base, window, 1));
            group->double_times(&power, width);
        }
        pool_run(pool, fill_window, &filling, base->windows);
    }
    free(filling.batches);
    return base->table ? WMSM_OK : fail_memory(error);
}

void fixed_base_release(struct fixed_base *base) {
    free(base->table);
    base->table = NULL;
}

void fixed_base_add(const struct fixed_base *base, group_point *sum, const uint64_t *k) {
    for (unsigned window = 0; window < base->windows; window++) {
        const struct operand operand = digit_operand(base, k, window);
        if (operand.point) base->group->add_operand(sum, operand);
    }
}

static void add_window(const struct fixed_base *base, struct batch *batch, const uint64_t *scalars,
                       size_t count, unsigned window) {
    size_t pair_count = 0;
    for (size_t i = 0; i < count; i++) {
        const struct operand operand = digit_operand(base, scalars + i * WORDS, window);
        const struct operand sum = batch->sums[i];
        if (!sum.point) batch->sums[i] = operand;
        if (!sum.point || !operand.point) continue;
        /* A result may not overwrite its operand, so each sum alternates between two places. */
        void *place = batch->partial_sums[sum.point == batch->partial_sums[0][i]][i];
        batch->owners[pair_count] = (uint32_t)i;
        batch->pairs[pair_count++] = (struct pair){sum, operand, place};
    }
    base->group->add_pairs(batch->pairs, pair_count, batch->scratch);
    for (size_t i = 0; i < pair_count; i++)
        batch->sums[batch->owners[i]].point = batch->pairs[i].sum;
}

wmsm_status fixed_base_multiply(const struct fixed_base *base, const uint64_t *scalars,
                                size_t count, void *host_points, wmsm_error *error) {
    const struct group *group = base->group;
    const size_t bytes = group_host_point_bytes(group);
    struct batch *batch = malloc(sizeof *batch);
    if (!batch) return fail_memory(error);
    memset(batch->sums, 0, sizeof batch->sums);
    for (unsigned window = 0; window < base->windows; window++)
        add_window(base, batch, scalars, count, window);

    for (size_t i = 0; i < count; i++) {
        uint64_t point[MAX_POINT_WORDS] = {0};
        if (batch->sums[i].point) memcpy(point, batch->sums[i].point, bytes);
        if (batch->sums[i].negated) group_negate_host_point(group, point);
        memcpy((uint8_t *)host_points + i * bytes, point, bytes);
    }
    free(batch);
    return WMSM_OK;
}
