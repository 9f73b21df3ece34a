/* Converts points from a caller's encoding to host points (see group.h), and back. */
#ifndef WMSM_CURVE_POINT_CODEC_H
#define WMSM_CURVE_POINT_CODEC_H

#include "curve/point_layout.h"

struct point_source {
    const struct group *group;
    struct point_layout layout;
    const uint8_t *bytes;
    uint64_t count;
};

/* Decodes and checks points first .. first + count - 1 into `host_points`, which may be NULL.
 * WMSM_ERROR_POINT names the first bad one by its index in the source, and the cause. */
wmsm_status points_decode(const struct point_source *source, uint64_t first, size_t count,
                          wmsm_check check, void *host_points, wmsm_error *error);

void points_encode(const struct group *group, const struct point_layout *layout,
                   const void *host_points, size_t count, uint8_t *bytes);

#endif
