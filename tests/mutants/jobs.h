/* Jobs as users give them, larger than any self-test's and on other data. They go through the
 * public interface, so each first runs the self-tests that it needs. */
#ifndef WMSM_TESTS_MUTANTS_JOBS_H
#define WMSM_TESTS_MUTANTS_JOBS_H

#include <stdbool.h>

#include <wmsm/wmsm.h>

struct suite {
    const char *name;
    const char *operation; /* whose self-test must catch its mutants */
    const char *kernels;   /* those that its jobs put to the test, separated by spaces */
    uint64_t max_memory;
    size_t output_bytes;
    /* Makes the inputs, and returns how many jobs there are. */
    size_t (*set_up)(wmsm_curve curve);
    const char *(*job_name)(size_t job);
    /* On every honest device it gives the same output, or the same error for bad input. */
    wmsm_status (*run)(wmsm_context *context, size_t job, void *output, wmsm_error *error);
    void (*tear_down)(void);
};

extern const struct suite sums_suite, bins_suite, loads_suite, edwards_suite, transforms_suite,
    proofs_suite;

#endif
