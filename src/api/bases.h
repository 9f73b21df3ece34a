/* A set of bases lives on the host, on the lanes, or on both. Under WMSM_DEVICE_GPU the host has
 * a copy only if some lane has no room; otherwise it always has one, and lanes take theirs from it
 * when a job first needs them. */
#ifndef WMSM_API_BASES_H
#define WMSM_API_BASES_H

#include "api/placement.h"

struct wmsm_bases {
    /* Fixed at the start of the load. */
    wmsm_context *context;
    const struct group *group;
    uint64_t count;
    bool in_subgroup;
    uint32_t copies;
    wmsm_tuning tuning; /* over the context's already */

    /* The queue's. */
    unsigned jobs; /* queued or running */
    wmsm_bases *next_discarded;

    /* The turn's. */
    wmsm_error failure; /* its status is WMSM_OK once the load has succeeded */
    void *host_points;
    struct placement placements[]; /* one for each lane */
};

/* With the turn, or while no thread has it. */
void bases_free(wmsm_bases *bases);

struct placement *bases_placement(wmsm_bases *bases, const struct lane *lane);
struct point_source bases_on_host(const wmsm_bases *bases);

/* Makes loaded bases usable with the lane's selected variant, as residents or else by streaming,
 * and ends the stage LANE_PLACING; after that it does nothing. */
wmsm_status bases_provide(wmsm_bases *bases, struct lane *lane, wmsm_error *error);

/* Says in the job's report if a lane streams the bases, or holds fewer copies than were asked. */
void bases_report(wmsm_job *job);

#endif
