/* A double at the device seam. It passes work on to a real device, counts it, and fails on demand.
 * It answers late wherever a browser may. The real device and its compiled kernels outlive each
 * context, so that hundreds of contexts stay quick. The linker puts it in place, with --wrap. */
#ifndef WMSM_TESTS_FAULTS_DOUBLE_H
#define WMSM_TESTS_FAULTS_DOUBLE_H

#include "api/problem.h"

#include "device/device.h"

enum fault {
    FAULT_NONE,
    /* Failures that the device owns up to. */
    FAULT_OPEN,
    FAULT_BUFFER,
    FAULT_BUFFER_LATE,
    FAULT_COMPILE,
    FAULT_WRITE,
    FAULT_SUBMIT,
    FAULT_MAP,
    FAULT_LOSS, /* at any of the calls above */
    /* Silent ones. */
    FAULT_DROP_DISPATCH,
    FAULT_DROP_READBACK, /* a copy into a read-back buffer */
    FAULT_DROP_SUBMISSION,
    FAULT_KILL, /* every dispatch from this one to the end of its submission */
    FAULT_ZEROS,
    FAULT_JUNK,
    /* Of the host. */
    FAULT_MALLOC,
};

struct double_plan {
    enum fault fault;
    unsigned chance;    /* which one to take, from 0 */
    bool persistent;    /* and all that follow */
    bool software;      /* the adapter is a real GPU unless this is set */
    uint32_t vendor_id; /* in place of the real adapter's, unless 0 */
    uint64_t memory;    /* that the GPU has; 0 for plenty */
    double cpu_ms;      /* in place of the CPU's own forecast, unless 0 */
    /* If any is set, the clock stands still but for so long at each dispatch of that accumulator.
     */
    double accumulator_ms[WMSM_ACCUMULATOR_COOP + 1];
    /* A miscompile: `wrong` takes the place of `right` in each module that has `marker`, which may
     * be NULL, once those have been dispatched `honest_dispatches` times. */
    const char *marker, *right, *wrong;
    unsigned honest_dispatches;
};

struct double_tally {
    unsigned chances, strikes;
    unsigned suspect_dispatches; /* of the kernels that have a miscompile, honest or not */
    unsigned platforms, opens, buffers, kernels, submissions, dispatches;
    uint64_t bytes, peak_bytes;
    struct device_request request; /* the last */
};

/* Tests may change both between jobs. */
extern struct double_plan plan;
extern struct double_tally tally;

/* Between contexts: a new plan, and a tally of zero. */
void double_reset(struct double_plan fresh);
/* Counts chances from now on. */
void double_arm(enum fault fault, unsigned chance);
/* After the last context is destroyed: nothing leaked, and the seam's contract was kept. */
void double_assert_clean(void);
int double_tear_down(void **state);

/* For the double's own files. */
bool double_strikes(enum fault fault);
/* The library's blocks on the heap. What the real seam holds is left out, as the double keeps it.
 */
long heap_blocks(void);
void heap_enter_seam(void);
void heap_leave_seam(void);
void *heap_untracked(size_t bytes);
void heap_free_untracked(void *block);

#endif
