/* The policy of WMSM_DEVICE_AUTO: whether a job goes to the CPU or to the GPU, when a GPU is
 * started, and when it is given up. It is arithmetic on forecasts and touches no device, so the
 * library's runtime and the npm package share it. */
#ifndef WMSM_RUNTIME_ROUTER_H
#define WMSM_RUNTIME_ROUTER_H

#include "base/error.h"
#include "gpu/family.h"
#include "runtime/corrections.h"

/* Zeroed, it has seen nothing. */
struct router {
    struct corrections corrections;
    double regret_ms; /* what jobs have lost on the CPU since it last paid for a GPU's start */
    unsigned failures_in_a_row;
    wmsm_error given_up; /* why the GPU is out of use; its status is WMSM_OK until then */
};

/* A job, as far as its forecasts go. Neither is corrected yet. */
struct work {
    struct work_class class;
    double cpu_ms;
};

/* What the job would cost on the GPU. Each of the last three is 0 once it has been paid. */
struct prospect {
    double warm_ms; /* the job itself */
    double opening_ms, compiling_ms, upload_ms;
    bool compiling; /* the compiles are under way already */
};

struct route {
    bool to_gpu;
    bool starts_gpu; /* open the GPU and start its compiles now, while the CPU serves */
    bool wants_gpu;  /* the npm package does that after ROUTER_IDLE_MS without a job */
    struct work_class class;
    double forecast_ms; /* uncorrected; 0 if the job's time would say nothing of the next one's */
    char note[128];     /* why the job runs on this device */
};

/* A program that runs one job and exits does not pause for so long. */
enum { ROUTER_IDLE_MS = 1000 };

/* Of a cold GPU of this family, for kernels whose arithmetic costs `cost` times BN254's. */
double router_opening_ms(const struct family *family);
double router_compiling_ms(const struct family *family, double cost);
double router_upload_ms(double bytes);

/* The first question, before the adapters are listed or any is asked about the job. If it gives
 * true, `route` is settled: the GPU was given up, or too little is at stake to look for one. */
bool router_rules_out_gpu(struct router *router, const struct work *work, bool adapters_are_listed,
                          struct route *route);
/* Chooses by the forecasts, once router_rules_out_gpu has given false. */
void router_choose(struct router *router, const struct work *work, const struct prospect *gpu,
                   struct route *route);

/* The job ended well where it was sent, `ms` after the choice. */
void router_succeeded(struct router *router, const struct route *route, double ms);

/* Work on the GPU failed with `error`. True if the CPU should take the job over; false if the fault
 * is the caller's. `lost` says that the device is gone, or did not open. */
bool router_failed(struct router *router, const wmsm_error *error, bool lost);

#endif
