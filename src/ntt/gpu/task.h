/* A batch of transforms as a task of its own, from and to the host or a vector on the GPU. */
#ifndef WMSM_NTT_GPU_TASK_H
#define WMSM_NTT_GPU_TASK_H

#include "gpu/task.h"
#include "gpu/transfer.h"
#include "ntt/ntt.h"

struct ntt_work {
    struct transform transform;
    wmsm_field layout;
    uint64_t segment_items;
    uint64_t batch;
    uint64_t first; /* the index of the batch's first value, for `source` and `sink` */

    const struct gpu_vector *input; /* only read; or NULL, and then: */
    struct item_source source;      /* of values below p */
    struct gpu_vector *
        *output; /* receives a new vector if the task ends well; or NULL, and then: */
    struct item_sink sink;
};

/* What the budget must leave for the work, its tables aside. */
uint64_t ntt_work_bytes(const struct ntt_work *work);

/* It copies `work`, and asks for no self-test. */
wmsm_status ntt_task_start(struct gpu *gpu, const struct ntt_work *work, struct task **task,
                           wmsm_error *error);

#endif
