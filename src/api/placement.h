/* One set of bases on one lane. */
#ifndef WMSM_API_PLACEMENT_H
#define WMSM_API_PLACEMENT_H

#include "api/lane.h"

struct placement {
    struct gpu_bases *resident; /* NULL if they must be streamed */
    wmsm_field field;
    uint32_t copies;
    bool streamed;     /* they did not fit when last tried */
    bool crowded_out;  /* the device itself ran out of memory, so they are not tried again */
    struct lane *lane; /* while resident, it is in this lane's list */
    struct placement *next;
};

/* Makes the bases resident in the variant's field layout, with one copy of each point if more do
 * not fit. If that does not fit either, it gives WMSM_OK and leaves them to be streamed. Kernels
 * that the load is first to use are tested first, and the variant may fail that. */
wmsm_status placement_fill(struct placement *placement, struct lane *lane,
                           const struct gpu_load *load, wmsm_error *error);
void placement_release(struct placement *placement);

#endif
