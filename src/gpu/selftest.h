/* Kernels pass a known-answer test on each device before their results are believed. */
#ifndef WMSM_GPU_SELFTEST_H
#define WMSM_GPU_SELFTEST_H

#include "gpu/gpu.h"
#include "gpu/task.h"

struct selftest {
    struct kernel_set set;
    unsigned extras; /* optional kernels that must be tested too */
    /* For the message: "wide with xyzz on bn254 failed". With no subject, the method stands alone.
     */
    const char *method, *subject_name;
    /* Starts the test: a task that ends with WMSM_ERROR_DEVICE if an answer is wrong. */
    wmsm_status (*start)(struct gpu *, const struct selftest *, struct task **, wmsm_error *);
    const void *argument; /* for `start`, which copies what it keeps */
};

/* WMSM_OK if the kernels have passed on this device. If they are untested, the test runs as
 * `*running`, which is the caller's to keep between steps, and to drop if it gives up.
 * WMSM_ERROR_DEVICE if the device is lost, or if a kernel of the set has ever failed its test or
 * its compile; verdicts_refusal tells the two apart. */
wmsm_status selftest_require(struct gpu *gpu, const struct selftest *test, struct task **running,
                             wmsm_error *error);

#endif
