/* The self-test's loads that a GPU must refuse. Each has one bad point, with one flaw. */
#ifndef WMSM_MSM_GPU_BAD_POINTS_H
#define WMSM_MSM_GPU_BAD_POINTS_H

#include "msm/gpu/load.h"

/* The flaws before FIRST_LOADER_FLAW are for the kernel that every load needs. */
enum { FIRST_LOADER_FLAW = 6, FLAWS = 11 };

/* The bad point is the last, in an upper lane of the second workgroup of the second chunk. */
enum { BAD_LOAD_CHUNK = 104, BAD_LOAD_POINTS = 2 * BAD_LOAD_CHUNK };

/* It points into itself, so it must not move. */
struct bad_points {
    const char *flaw; /* "off the curve"; NULL if the group or the loaders have no such flaw */
    struct gpu_load load;
    uint8_t bytes[BAD_LOAD_POINTS * WMSM_MAX_POINT_BYTES];
};

wmsm_status bad_points_init(struct bad_points *bad, const struct variant *variant,
                            loader_set loaders, unsigned index, wmsm_error *error);

/* A point of the curve outside the subgroup. The group's order must not be prime. */
wmsm_status find_outsider(const struct group *group, uint64_t *host_point, wmsm_error *error);

#endif
