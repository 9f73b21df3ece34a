/* A job is one operation in a context's queue. Each operation has a struct of its own that starts
 * with a wmsm_job and holds all its state; the runtime knows it only by `struct operation`. */
#ifndef WMSM_RUNTIME_JOB_H
#define WMSM_RUNTIME_JOB_H

#include "runtime/resource.h"

/* What an operation says of itself before a device is chosen. */
struct demand {
    /* WMSM_DEVICE_AUTO leaves the choice to the forecasts. Otherwise the job goes to that device
     * whenever the context allows, for `reason`, which may be NULL. */
    wmsm_device device;
    const char *reason;
    bool one_adapter; /* it runs on the context's first adapter, not on all side by side */
    struct work work; /* read only if both the context and `device` are AUTO */
};

/* The runtime calls these in this order, with the queue's turn. Any may be NULL. A step that gives
 * WMSM_PENDING is called again, after a wait for the device if it is `gpu_step`. */
struct operation {
    /* On the host, before a device is chosen. */
    wmsm_status (*begin)(wmsm_job *, struct demand *, wmsm_error *);

    /* Under WMSM_DEVICE_AUTO: what the whole job would cost on this adapter alone, which may not be
     * open. The runtime adds the cost of opening. A failure keeps the job on the CPU, and its
     * message says why. NULL if `begin` always names a device. */
    wmsm_status (*gpu_forecast)(wmsm_job *, struct adapter *, struct prospect *, wmsm_error *);
    /* Starts the compiles that the job would need on an open adapter. The job goes to the CPU. */
    void (*gpu_precompile)(wmsm_job *, struct adapter *);

    /* Does all that can be done now on one open adapter, and sets its progress from 0 to 1. The
     * job's adapters take turns until each has given WMSM_OK, or one has failed. */
    wmsm_status (*gpu_step)(wmsm_job *, struct adapter *, double *progress, wmsm_error *);
    /* On the host, once every adapter is done. It fills the report beyond `device` and `adapter`.
     */
    wmsm_status (*gpu_finish)(wmsm_job *, wmsm_error *);
    /* Drops the job's tasks and borrowed buffers, however the work on the GPU has ended. */
    void (*gpu_stop)(wmsm_job *);

    /* The whole job on the pool: in place of the GPU, or after it has failed. If this is NULL, a
     * failure of the GPU is the job's. */
    wmsm_status (*cpu_step)(wmsm_job *, wmsm_error *);

    /* After the last step of a job that had a turn. It may add to `job->error`. */
    void (*end)(wmsm_job *, wmsm_status);
    /* Frees what the struct points to: on any thread and without the turn, whether or not it ran.
     */
    void (*release)(wmsm_job *);
};

enum job_phase { JOB_BEGINNING, JOB_ON_GPU, JOB_FINISHING, JOB_ON_CPU };

struct wmsm_job {
    struct queue_entry entry;
    const struct operation *operation;
    wmsm_context *context;
    struct resource **held; /* until the job ends */
    size_t held_count, held_capacity;

    /* Written with the turn, and readable by any thread once the job has ended. */
    wmsm_error error;
    wmsm_report report;
    double began_ms;

    /* For runner.c. Bit i of a set stands for the adapter at position i. */
    enum job_phase phase;
    struct route route;
    double routed_ms;
    uint32_t adapter_count; /* that the job runs on: the context's first ones */
    uint64_t done, waiting, refused;

    /* The progress of `entry.control` is mapped onto the range from `floor` to `reserve` short of
     * the end. */
    atomic_uint floor, reserve, shown;
};

/* A zeroed struct of `size` bytes that starts with a job; NULL if memory is out. */
void *job_create(wmsm_context *context, const struct operation *operation, size_t size);
/* Frees a job that is not in the queue. */
void job_free(wmsm_job *job);
/* The end of making a job: sets `*made` if `status` is WMSM_OK, and frees the job if not. */
wmsm_status job_hand_out(wmsm_job *job, wmsm_status status, wmsm_job **made);

/* Keeps a resource alive until the job ends. It refuses one of another context; `what` names it. */
wmsm_status job_hold(wmsm_job *job, struct resource *resource, const char *what, wmsm_error *error);
void job_let_go(wmsm_job *job);

/* For work on the pool: cancellation and progress. */
static inline struct control *job_control(wmsm_job *job) { return &job->entry.control; }

void job_set_progress(wmsm_job *job, double share);
/* Starts a new task, whose progress is scaled into the part of the job that remains. */
void job_restart_progress(wmsm_job *job);
/* The same, but it fills only that share of what is left. */
void job_share_progress(wmsm_job *job, double share);
/* From 0 to 1; it never falls. Safe on any thread. */
double job_progress(wmsm_job *job);

/* Adds a sentence to the report's note. */
void job_note(wmsm_job *job, const char *format, ...) PRINTF_LIKE(2);

#endif
