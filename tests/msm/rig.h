/* The GPU path with no API around it: it takes any group, and no self-test stands in the way of a
 * kernel that was broken on purpose. */
#ifndef WMSM_TESTS_MSM_RIG_H
#define WMSM_TESTS_MSM_RIG_H

#include "msm/gpu/sum.h"
#include "support/oracle.h"
#include "support/testing.h"

struct rig {
    const struct group *group;
    const struct oracle *oracle;
    wmsm_tuning tuning; /* of the calls that follow */
    struct platform *platform;
    struct device *device;
    struct gpu *gpu;
};

/* On the best adapter. The caller has set the first three fields. */
void rig_open(struct rig *);
void rig_close(struct rig *);

/* Forgets the kernels, and until the next call compiles the one named `kernel` with `wrong` in
 * place of `right`. NULL ends the sabotage. No bases may be resident. */
void rig_sabotage(struct rig *, const char *kernel, const char *right, const char *wrong);

/* Bytes in `encoding`, or in "le" if that is NULL. */
struct point_source rig_points(const struct rig *, const wmsm_encoding *encoding,
                               const uint8_t *bytes, size_t count);

/* Both fill in the variant; a sum's scalars are plain, and `sums` has room for its batch. */
wmsm_status rig_load(struct rig *, struct gpu_load, struct gpu_bases *, wmsm_error *);
wmsm_status rig_sum(struct rig *, struct gpu_msm, struct oracle_point *sums, wmsm_error *);

#endif
