/* The terms of a batch of MSMs. */
#ifndef WMSM_MSM_BATCH_H
#define WMSM_MSM_BATCH_H

#include <wmsm/wmsm.h>

#include "curve/group.h"
#include "field/scalars.h"

struct gpu_vector;

/* One MSM, or the part of it that one device takes. */
struct msm_terms {
    uint64_t first_base, first_scalar, count;
    const uint8_t *scalars; /* the first scalar, or NULL if `read` supplies them */
    wmsm_scalar_reader read;
    void *user;
    const struct gpu_vector *vector; /* for a GPU, in place of both: plain scalars that lie on it */
    wmsm_vector
        *owner; /* if they are a caller's vector; `scalars` is then plain, whatever the layout */
};

struct msm_batch {
    const struct group *group;
    struct scalar_layout layout;
    bool in_subgroup; /* every base has order r, so scalars may be reduced */
    bool is_secret;   /* scratch memory is wiped before it is freed */
    const struct msm_terms *msms;
    uint32_t count;
};

/* Writes the scalars of terms first .. first + count - 1 of one MSM, plain and little-endian,
 * SCALAR_BYTES each. It never reads `out`, which may be write-combined memory, and hands it
 * straight to a reader whose encoding is that already. Safe from several threads.
 * WMSM_ERROR_SCALAR names the MSM, the first bad scalar and the cause. */
wmsm_status scalars_read(const struct msm_batch *batch, uint32_t msm, uint64_t first, size_t count,
                         void *out, wmsm_error *error);

/* What a few hundred scalars at most say of a batch. It steers speed only. */
struct scalar_sample {
    /* The share of scalar bits that are significant, from 0 (all scalars are zero) to about 1
     * (uniform). Vectors on a GPU count as 1. */
    double density;
    unsigned uniform_bits; /* the length of the scalars if they look long and uniform, else 0 */
};

struct scalar_sample scalars_sample(const struct msm_batch *batch);

/* Of scalars that are known to be uniform below r. */
static inline struct scalar_sample uniform_sample(const struct group *group) {
    return (struct scalar_sample){1, natural_bits(&group->constants()->r)};
}

/* Whether scalars of this density take about as long to sum as uniform ones. */
static inline bool is_dense(double density) { return density > 0.9; }

/* Fills one entry of `part` for each MSM, so that together they have terms from .. to - 1 of the
 * whole batch. */
void batch_cut(const struct msm_batch *batch, uint64_t from, uint64_t to, struct msm_terms *part);

#endif
