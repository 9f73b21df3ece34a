/* Loaded bases, found again by the bytes that they were loaded from. Any thread may make any of
 * these calls at any time; none needs the queue's turn. */
#ifndef WMSM_MSM_CACHE_H
#define WMSM_MSM_CACHE_H

#include <wmsm/cache.h>

#include "msm/bases.h"

/* All but the points that two loads must agree on. It has no padding, so memcmp compares it. */
struct cache_settings {
    wmsm_curve curve;
    wmsm_check check;
    uint32_t in_subgroup, precompute;
    wmsm_encoding encoding; /* with the scalars' fields zeroed */
    wmsm_tuning tuning;
};

struct cache_query {
    struct cache_settings settings;
    struct point_source points;
};

/* `max_bytes` may be 0, for the default. */
wmsm_status cache_create(wmsm_context *context, uint64_t max_bytes, wmsm_cache **created,
                         wmsm_error *error);
void cache_destroy(wmsm_cache *cache);
void cache_clear(wmsm_cache *cache);
wmsm_context *cache_context(const wmsm_cache *cache);
wmsm_cache_info cache_describe(wmsm_cache *cache);

/* A new handle on loaded bases that start with the query's points, or NULL. */
wmsm_bases *cache_find(wmsm_cache *cache, const struct cache_query *query);

/* Keeps `bases` if there is room, with a handle of its own. Their job must not have started yet.
 * They are served once it has succeeded. */
void cache_offer(wmsm_cache *cache, const struct cache_query *query, wmsm_bases *bases);

#endif
