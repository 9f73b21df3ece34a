/* What a context holds, and who may touch which part.
 *
 * It counts its users: the caller's handle, and every job and resource that the caller has not
 * destroyed. The last to go frees it, so they may be destroyed in any order. */
#ifndef WMSM_RUNTIME_CONTEXT_H
#define WMSM_RUNTIME_CONTEXT_H

#include "runtime/adapter.h"
#include "runtime/queue.h"
#include "runtime/records.h"
#include "runtime/router.h"

struct wmsm_context {
    struct queue queue;
    atomic_uint users;

    /* Fixed at creation. The options' pointers are not kept. */
    wmsm_options options;
    wmsm_tuning tuning;

    /* Guards what is known of the adapters, which any thread may ask for at any time. */
    struct monitor facts;
    struct platform *platform; /* NULL until first needed; then it never changes */
    struct records records;

    /* The rest belongs to the thread that has the queue's turn. */
    struct pool *pool;
    struct router router;
    bool
        cpu_can_serve; /* a job that fails on the GPU goes to the CPU, here or in the npm package */
    uint32_t adapter_count; /* 0 until context_find_adapters has checked them */
    struct adapter adapters[];
};

/* The options and the tuning have been checked. */
wmsm_status context_create(const wmsm_options *options, const wmsm_tuning *tuning,
                           wmsm_context **context, wmsm_error *error);
void context_retain(wmsm_context *context);
void context_release(wmsm_context *context);

/* What `adapter_count` can come to: the length for an array with one entry for each adapter. */
static inline uint32_t context_most_adapters(const wmsm_context *context) {
    return context->options.adapter_count ? context->options.adapter_count : 1;
}

/* Lists the adapters at its first call, which can take a good part of a second. */
wmsm_status context_platform(wmsm_context *context, struct platform **platform, wmsm_error *error);
bool context_has_platform(wmsm_context *context);
/* One of the platform's list; it refuses an index past the last. */
wmsm_status context_listed_adapter(wmsm_context *context, uint32_t index,
                                   const wmsm_adapter **adapter, wmsm_error *error);

/* With the turn: sets `adapter_count`. WMSM_ERROR_NO_GPU if no adapter may be used. */
wmsm_status context_find_adapters(wmsm_context *context, wmsm_error *error);

#endif
