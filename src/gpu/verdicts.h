/* Which kernels have passed or failed their self-test on a device. */
#ifndef WMSM_GPU_VERDICTS_H
#define WMSM_GPU_VERDICTS_H

#include <wmsm/tuning.h>

/* Names a set of kernels that are tested together. What is not used is zero. */
struct kernel_set {
    const char *operation; /* static text */
    const void *subject;   /* the field or group */
    wmsm_field layout;
    uint32_t options[5]; /* the operation's own */
};

struct verdict {
    struct verdict *next;
    struct kernel_set set;
    unsigned extras;    /* optional kernels that have passed too, as the operation's own bits */
    uint64_t room;      /* the fewest bytes that the memory budget left for any of its tests */
    wmsm_error failure; /* its status is WMSM_OK for a pass */
};

/* NULL if the set has not been tested. */
struct verdict *verdicts_find(struct verdict *verdicts, const struct kernel_set *set);

/* Why the set failed, or NULL if it has not. The text lasts until the verdict is forgotten. */
const char *verdicts_refusal(struct verdict *verdicts, const struct kernel_set *set);

/* Forgets the verdict on one set, or with NULL on all. */
void verdicts_forget(struct verdict **verdicts, const struct kernel_set *set);

#endif
