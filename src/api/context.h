/* What a context holds, and who may touch which part. */
#ifndef WMSM_API_CONTEXT_H
#define WMSM_API_CONTEXT_H

#include "api/forecast.h"
#include "api/lane.h"
#include "api/queue.h"
#include "api/records.h"

struct wmsm_context {
    /* Fixed at creation. The options' pointers are not kept. */
    wmsm_options options;
    wmsm_tuning tuning;

    struct queue queue;

    /* What is known of the adapters, which any thread may ask at any time. */
    struct monitor facts;
    struct platform *platform; /* NULL until first needed; then it never changes */
    struct records records;

    /* The rest belongs to the thread that has the queue's turn. */
    struct pool *pool;
    struct forecast forecast;
    uint32_t lane_count; /* 0 until lanes_find has checked them against the platform */
    struct lane lanes[];
};

/* Lists the adapters at its first call, which can take a good part of a second. */
wmsm_status context_platform(wmsm_context *context, struct platform **platform, wmsm_error *error);
bool context_has_platform(wmsm_context *context);

/* Refuses an index past the last. */
wmsm_status context_adapter(wmsm_context *context, uint32_t index, const wmsm_adapter **adapter,
                            wmsm_error *error);

/* What was tuned for this adapter and group under the context's limits, if anything. */
bool context_find_record(wmsm_context *context, const wmsm_adapter *adapter,
                         const struct group *group, struct record *record);
wmsm_status context_keep_records(wmsm_context *context, const struct record *records, size_t count,
                                 wmsm_error *error);

#endif
