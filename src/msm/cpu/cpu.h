/* MSMs on the host's cores. The calls block; those that watch `control` may end as cancelled. */
#ifndef WMSM_MSM_CPU_CPU_H
#define WMSM_MSM_CPU_CPU_H

#include "base/control.h"
#include "base/pool.h"
#include "curve/point_codec.h"
#include "msm/batch.h"

/* Decodes and checks the whole source, like points_decode, on all threads. */
wmsm_status cpu_load(struct pool *pool, const struct point_source *source, wmsm_check check,
                     void *host_points, struct control *control, wmsm_error *error);

/* Writes one sum for each MSM. `*window` is the digit width, or 0 to have it chosen; it comes back
 * as the width used. */
wmsm_status cpu_msm(struct pool *pool, const struct msm_batch *batch, const void *host_points,
                    unsigned *window, group_point *sums, struct control *control,
                    wmsm_error *error);

/* The fraction `from` .. `to` of one MSM's work, within 0 .. 1. `cuts` is roughly how many such
 * stretches the MSM is divided into, which affects the choice of windows. */
struct stretch {
    double from, to;
    unsigned cuts;
};

/* For workers that share no memory: one stretch of the batch's only MSM, on the calling thread.
 * Stretches that tile 0 .. 1, with equal `cuts` and `*window`, add up to the MSM. */
wmsm_status cpu_msm_stretch(const struct msm_batch *batch, const void *host_points,
                            const struct stretch *stretch, unsigned *window, group_point *sum,
                            wmsm_error *error);

/* A rough forecast of cpu_msm's time, to choose a device by. */
double cpu_forecast_ms(unsigned threads, const struct msm_batch *batch, double density);

#endif
