/* A set of bases lives on the host, on the GPUs, or on both. A GPU takes its copy from the host's
 * when a job first needs it. */
#ifndef WMSM_MSM_BASES_H
#define WMSM_MSM_BASES_H

#include "msm/autotune.h"
#include "msm/gpu/sum.h"
#include "msm/placement.h"

/* Only the thread that has the queue's turn touches the last two members. */
struct base_set {
    wmsm_context *context;
    const struct group *group;
    uint64_t count;
    bool in_subgroup;
    uint32_t copies;
    const void *host_points;      /* may be NULL if every GPU holds them */
    struct placement *placements; /* one for each adapter */
};

/* Frees the copies on the GPUs. */
void base_set_evict(struct base_set *bases);

/* How far one job has come in making a set usable on one adapter. It starts zeroed. Its owner drops
 * `placing.task` if it gives up. */
struct readiness {
    enum { STEERING, SELECTING, PLACING, COPYING, READY } stage;
    struct measurement measurement; /* the owner sets its shape, if the job may be timed */
    struct selection selection;
    struct placing placing;
};

/* After the job failed on that adapter with `status`. If only the variant on trial may be at fault,
 * it readies the job to start again without, and gives true. */
bool readiness_retry(struct readiness *readiness, wmsm_status status);

/* What a job over the set asks of the selection. */
struct wish base_set_wish(const struct base_set *bases, const struct adapter *adapter,
                          const wmsm_tuning *tuning);

/* A caller's points, for a set that has no copy on the host yet. */
struct first_load {
    struct point_source source;
    wmsm_check check;
};

/* Selects a variant that passes its self-test, and makes the bases usable with it: resident, or
 * else to be streamed. `first` is NULL except while the set loads. */
wmsm_status base_set_make_ready(struct base_set *bases, struct adapter *adapter,
                                const wmsm_tuning *tuning, const struct first_load *first,
                                struct readiness *readiness, wmsm_error *error);

/* The MSMs of `batch` over bases that are ready on that adapter. */
struct gpu_msm base_set_msm(const struct base_set *bases, const struct adapter *adapter,
                            const struct readiness *readiness, const struct msm_batch *batch,
                            struct scalar_sample sample);

/* Says in the job's report if a GPU streams the bases, or holds fewer copies than were asked for.
 */
void base_set_report(const struct base_set *bases, wmsm_job *job);

/* The caller's handle on a set. Under WMSM_DEVICE_GPU the host has a copy only if some GPU has no
 * room; otherwise it always has one. */
struct wmsm_bases {
    struct resource resource;
    struct base_set set;
    wmsm_tuning tuning;   /* already merged with the context's */
    wmsm_error failure;   /* of its load, written with the turn; its status is WMSM_OK if loaded */
    atomic_bool loaded;   /* the same, for any thread */
    bool keeps_host_copy; /* set before the load: it must outlast a GPU's loss or lack of room */
    struct placement placements[];
};

/* A set that is still to be loaded; NULL if memory is out. `points` and `tuning` are checked. */
wmsm_bases *bases_create(wmsm_context *context, const struct group *group,
                         const wmsm_points *points, const wmsm_tuning *tuning);
/* Frees its points, on the host and on the GPUs. */
void bases_unload(wmsm_bases *bases);

#endif
