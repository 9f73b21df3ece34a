#include <wmsm/encoding.h>

#include "api/curves.h"
#include "api/sized.h"
#include "msm/known.h"

wmsm_status wmsm_known_points(wmsm_curve curve, uint64_t seed, uint64_t first, size_t count,
                              const wmsm_encoding *encoding, void *points, wmsm_error *error) {
    const struct group *group;
    struct point_layout layout;
    if (count > 0) REQUIRE(points, error);
    TRY(curve_resolve(curve, &group, error));
    TRY(encoding_resolve(group, encoding, &layout, NULL, error));
    return known_points(group, seed, first, count, &layout, points, error);
}

wmsm_status wmsm_known_sum(wmsm_curve curve, uint64_t seed, uint64_t first, size_t count,
                           const wmsm_encoding *encoding, const void *scalars, void *sum,
                           wmsm_error *error) {
    const struct msm_terms terms = {.first_base = first, .count = count, .scalars = scalars};
    struct msm_batch batch = {.msms = &terms, .count = 1};
    struct point_layout layout;
    if (count > 0) REQUIRE(scalars, error);
    REQUIRE(sum, error);
    TRY(curve_resolve(curve, &batch.group, error));
    TRY(encoding_resolve(batch.group, encoding, &layout, &batch.layout, error));

    group_point total;
    uint64_t point[MAX_POINT_WORDS];
    TRY(known_sum(&batch, seed, &total, error));
    batch.group->to_host_point(&total, point);
    points_encode(batch.group, &layout, point, 1, sum);
    return WMSM_OK;
}
