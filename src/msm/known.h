/* Sequences of points whose discrete logarithms are known, for groups with r above 2^64. */
#ifndef WMSM_MSM_KNOWN_H
#define WMSM_MSM_KNOWN_H

#include "curve/point_codec.h"
#include "msm/batch.h"

/* Writes points first .. first + count - 1 of the sequence `seed`. */
wmsm_status known_points(const struct group *group, uint64_t seed, uint64_t first, size_t count,
                         const struct point_layout *layout, uint8_t *bytes, wmsm_error *error);

/* The sum of the batch's first MSM, whose bases are that sequence. */
wmsm_status known_sum(const struct msm_batch *batch, uint64_t seed, group_point *sum,
                      wmsm_error *error);

#endif
