#include "msm/jobs/workload.h"

#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "msm/known.h"

enum { SEED = 1, POINTS_PER_TASK = 1 << 13 };

struct generation {
    const struct point_source *points;
    const struct control *control;
    atomic_bool failed;
};

static void generate_points(void *argument, size_t task, unsigned worker) {
    (void)worker;
    struct generation *generation = argument;
    const struct point_source *points = generation->points;
    if (atomic_load(&generation->control->cancelled)) return;
    const size_t first = task * POINTS_PER_TASK;
    const size_t count = MIN((size_t)points->count - first, POINTS_PER_TASK);
    uint8_t *out = (uint8_t *)points->bytes + first * points->layout.stride;
    if (known_points(points->group, SEED, first, count, &points->layout, out, NULL) != WMSM_OK)
        atomic_store(&generation->failed, true);
}

/* Uniform scalars below r, like a prover's. */
static void generate_scalars(const struct group *group, uint8_t *scalars, size_t count) {
    const unsigned spare_bits = SCALAR_BITS + 1 - natural_bits(&group->constants()->r);
    uint64_t state = SEED;
    for (size_t i = 0; i < count * SCALAR_BYTES; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        scalars[i] =
            (uint8_t)(state >> 56 >> (i % SCALAR_BYTES == SCALAR_BYTES - 1 ? spare_bits : 0));
    }
}

wmsm_status workload_create(struct workload *workload, const struct group *group, size_t count,
                            struct pool *pool, const struct control *control, wmsm_error *error) {
    struct point_source *points = &workload->points;
    *points = (struct point_source){.group = group, .count = count};
    workload->batch = (struct msm_batch){
        .group = group, .in_subgroup = group->prime_order, .msms = &workload->terms, .count = 1};
    const wmsm_encoding plain = WMSM_INIT(wmsm_encoding);
    TRY(point_layout_resolve(group, &plain, &points->layout, error));
    TRY(scalar_layout_resolve(&plain, &workload->batch.layout, error));

    points->bytes = calloc(count, points->layout.stride);
    workload->scalars = calloc(count, SCALAR_BYTES);
    if (!points->bytes || !workload->scalars) return fail_memory(error);
    workload->terms = (struct msm_terms){.count = count, .scalars = workload->scalars};

    struct generation generation = {.points = points, .control = control};
    pool_run(pool, generate_points, &generation, (size_t)divide_up(count, POINTS_PER_TASK));
    TRY(check_cancelled(control, error));
    if (atomic_load(&generation.failed)) return fail_memory(error);
    generate_scalars(group, workload->scalars, count);

    group_point sum;
    TRY(known_sum(&workload->batch, SEED, &sum, error));
    group->to_host_point(&sum, workload->sum);
    return WMSM_OK;
}

void workload_free(struct workload *workload) {
    free((void *)workload->points.bytes);
    free(workload->scalars);
}

bool workload_sums_to(const struct workload *workload, const group_point *sum) {
    const struct group *group = workload->points.group;
    uint64_t point[MAX_POINT_WORDS];
    group->to_host_point(sum, point);
    return memcmp(point, workload->sum, group_host_point_bytes(group)) == 0;
}
