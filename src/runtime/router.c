/* A job goes where it is forecast to end first. A cold GPU has a start to pay for, and we cannot
 * know how many jobs will follow. So unless one job repays the whole start, the CPU serves, and we
 * add up what that loses: the regret. When the regret equals the cost of opening the GPU, we open
 * it, and the CPU goes on serving while the kernels compile. Uploading resident data, and the first
 * trial of a GPU that seems too slow, are paid for from the regret in the same way. */
#include "runtime/router.h"

#include <math.h>
#include <stdio.h>

/* The least that any GPU takes to start, and to answer a call. */
static const double LEAST_START_MS = 300, LEAST_CALL_MS = 1;

/* Of a family's start_ms; the rest is compiling. */
static const double OPENING_SHARE = 0.4;

/* A family's figures are for its slowest GPUs. Its fastest are this many times as fast. */
static const double FAMILY_SPREAD = 20;

static const double UPLOAD_BYTES_PER_MS = 8e6;

enum { MAX_FAILURES_IN_A_ROW = 3 };

double router_opening_ms(const struct family *family) { return OPENING_SHARE * family->start_ms; }

double router_compiling_ms(const struct family *family, double cost) {
    return (1 - OPENING_SHARE) * family->start_ms * sqrt(cost);
}

double router_upload_ms(double bytes) { return bytes / UPLOAD_BYTES_PER_MS; }

static double route_to_cpu(const struct router *router, const struct work *work,
                           struct route *route) {
    *route = (struct route){.class = work->class, .forecast_ms = work->cpu_ms};
    return corrections_apply(&router->corrections, ON_CPU, work->class, work->cpu_ms);
}

bool router_rules_out_gpu(struct router *router, const struct work *work, bool adapters_are_listed,
                          struct route *route) {
    const double cpu_ms = route_to_cpu(router, work, route);
    if (router->given_up.status != WMSM_OK) {
        (void)snprintf(route->note, sizeof route->note, "%.*s", (int)sizeof route->note - 1,
                       router->given_up.message);
        return true;
    }
    if (adapters_are_listed || cpu_ms + router->regret_ms >= LEAST_START_MS) return false;
    route->wants_gpu = cpu_ms > LEAST_CALL_MS;
    router->regret_ms += fmax(cpu_ms - LEAST_CALL_MS, 0);
    (void)snprintf(route->note, sizeof route->note,
                   "forecast at %.1f ms on the CPU, which is less than starting a GPU", cpu_ms);
    return true;
}

void router_choose(struct router *router, const struct work *work, const struct prospect *gpu,
                   struct route *route) {
    const double cpu_ms = route_to_cpu(router, work, route);
    const double warm_ms =
        corrections_apply(&router->corrections, ON_GPU, work->class, gpu->warm_ms);
    const double start_ms = gpu->opening_ms + gpu->compiling_ms + gpu->upload_ms;
    const bool timed = corrections_have(&router->corrections, ON_GPU, work->class);
    const double gain_ms = cpu_ms - warm_ms;
    const double hoped_ms = timed ? gain_ms : cpu_ms - warm_ms / FAMILY_SPREAD;

    const bool cold = gpu->opening_ms + gpu->compiling_ms > 0;
    route->to_gpu = hoped_ms > 0 && gain_ms + (cold ? 0 : router->regret_ms) >= start_ms;
    if (route->to_gpu) {
        route->forecast_ms = start_ms == 0 ? gpu->warm_ms : 0;
        if (start_ms > 0 || gain_ms < 0) router->regret_ms = 0;
    } else if (hoped_ms > 0) {
        route->wants_gpu = cold && !gpu->compiling;
        route->starts_gpu =
            route->wants_gpu && router->regret_ms >= fmax(gpu->opening_ms, LEAST_START_MS);
        if (!gpu->compiling) router->regret_ms += hoped_ms;
    }
    /* Compiles compete for the cores. */
    if (route->starts_gpu || gpu->compiling) route->forecast_ms = 0;

    const int length =
        snprintf(route->note, sizeof route->note,
                 "forecast at %.1f ms on the CPU and %.1f ms on the GPU", cpu_ms, warm_ms);
    if (length < 0 || (size_t)length >= sizeof route->note) return;
    char *rest = route->note + length;
    const size_t room = sizeof route->note - (size_t)length;
    if (!route->to_gpu && (route->starts_gpu || gpu->compiling))
        (void)snprintf(rest, room, "; the CPU serves while the GPU compiles");
    else if (start_ms >= 0.5)
        (void)snprintf(rest, room, "; the GPU needed %.0f ms to start", start_ms);
}

void router_succeeded(struct router *router, const struct route *route, double ms) {
    if (route->to_gpu) router->failures_in_a_row = 0;
    corrections_observe(&router->corrections, route->to_gpu ? ON_GPU : ON_CPU, route->class,
                        route->forecast_ms, ms);
}

/* To lose a GPU again and again does harm: a browser then bars the site from it. */
bool router_failed(struct router *router, const wmsm_error *error, bool lost) {
    switch (error->status) {
    case WMSM_ERROR_NO_GPU: router->given_up = *error; return true;
    case WMSM_ERROR_DEVICE:
        if (lost || ++router->failures_in_a_row >= MAX_FAILURES_IN_A_ROW)
            error_describe(&router->given_up, WMSM_ERROR_DEVICE, "the GPU is out of use: it %s: %s",
                           lost ? "was lost in an earlier job" : "failed several jobs in a row",
                           error->message);
        return true;
    /* A job that does not fit says nothing of the next one. */
    case WMSM_ERROR_MEMORY:
    case WMSM_ERROR_LIMIT: return true;
    default: return false;
    }
}
