/* A family's choice of variant is only a first guess. So a context that stays in use tries the
 * others on the caller's own jobs, and adds the fastest to its profile. */
#ifndef WMSM_MSM_AUTOTUNE_H
#define WMSM_MSM_AUTOTUNE_H

#include "msm/selection.h"

/* Jobs are compared only if these agree. */
struct job_shape {
    uint64_t terms; /* 0: the job is not timed */
    uint32_t msms;
};

/* One job's part in the measuring. Its owner sets `shape` and zeroes the rest. */
struct measurement {
    struct job_shape shape;
    struct autotuner *tuner; /* NULL if the job has no part */
    bool is_trial;           /* it runs a candidate, and not the best so far */
    wmsm_tuning tuning;      /* of that candidate */
    double began_ms;
};

/* Decides whether the job tries a candidate, which then has compiled and passed its self-test. It
 * never waits for a compile. `may_reload` says that the bases can be loaded in another layout.
 * `*running` is as for selftest_require. */
wmsm_status autotune_steer(wmsm_context *context, struct adapter *adapter, const struct wish *wish,
                           bool may_reload, struct measurement *measurement, struct task **running,
                           wmsm_error *error);

/* The job's work on the GPU took `ms`, of which these MSMs are about that `share`. It adds to the
 * report's note. A trial that is never observed counts as failed. */
void autotune_observe(const struct measurement *measurement, double ms, double share,
                      wmsm_job *job);

/* After a trial ended with `status`: whether the job should run again, on the best so far. */
bool autotune_should_retry(const struct measurement *measurement, wmsm_status status);

/* Where the first candidate is likely to win, starts its compile beside those of the first choice.
 */
void autotune_precompile(wmsm_context *context, struct adapter *adapter, const struct wish *wish,
                         uint64_t bases);

#endif
