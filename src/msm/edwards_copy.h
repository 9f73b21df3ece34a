/* When resident bases get a second copy, in their curve's Edwards form. Sums over it need fewer
 * multiplications. But it costs a compile and memory, so only a set that stays in use gets one, no
 * job waits for the compile, and it gives way to bases that need its room. */
#ifndef WMSM_MSM_EDWARDS_COPY_H
#define WMSM_MSM_EDWARDS_COPY_H

#include "msm/gpu/to_edwards.h"

/* It starts zeroed. */
struct edwards_copy {
    struct resident resident;
    struct gpu_bases bases; /* none until it is made */
    bool is_wanted;         /* a job has used the set */
    bool is_converting;     /* the running task is the conversion, and not the self-test */
    bool is_given_up;       /* it failed, or had to give way */
};

/* Before each job on `bases`: makes the copy if it is due. Only the loss of the device is an error.
 * `*running` is as for selftest_require. */
wmsm_status edwards_copy_update(struct edwards_copy *copy, struct gpu *gpu,
                                const struct variant *variant, const struct gpu_bases *bases,
                                struct task **running, wmsm_error *error);

/* Whether a job of that variant sums over the copy. */
bool edwards_copy_serves(const struct edwards_copy *copy, const struct variant *variant);

void edwards_copy_release(struct edwards_copy *copy);

/* Releases all of them on the GPU, for good. False if there was none. */
bool edwards_copies_give_way(struct gpu *gpu);

#endif
