/* Sets are compared with a copy, not hashed: that is as fast as memory, and nothing can collide.
 * msm/residency.h decides which of them stay. */
#include "msm/cache.h"

#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "msm/residency.h"

enum {
    MOST_THREADS = 8, /* enough to saturate the memory bus */
    TASK_POINTS = 1 << 13,
    GLANCE_POINTS = 16,
};

struct cached_set {
    struct cache_settings settings;
    wmsm_bases *bases; /* NULL in a free slot */
    uint8_t *points;   /* as given, but packed: a stride's gaps may hold anything */
};

struct wmsm_cache {
    wmsm_context *context;

    struct monitor monitor; /* guards the rest */
    struct pool *pool;      /* the context's own belongs to whichever job is running */
    struct residency residency;
    struct cached_set sets[RESIDENCY_SLOTS];
    uint64_t hits, misses;
};

/* The `user` of a candidate. */
struct cache_lookup {
    wmsm_cache *cache;
    const struct cache_query *query;
};

/* A caller's points beside a packed copy, in ranges of TASK_POINTS. */
struct cache_sweep {
    const struct point_source *source;
    uint8_t *packed;
    uint64_t count;
    atomic_bool differs;
};

static bool range_agrees(const struct cache_sweep *sweep, uint64_t first, uint64_t count) {
    const size_t bytes = sweep->source->layout.bytes, stride = sweep->source->layout.stride;
    const uint8_t *given = sweep->source->bytes + first * stride;
    const uint8_t *packed = sweep->packed + first * bytes;
    if (stride == bytes) return memcmp(given, packed, (size_t)count * bytes) == 0;
    for (size_t i = 0; i < count; i++)
        if (memcmp(given + i * stride, packed + i * bytes, bytes) != 0) return false;
    return true;
}

static void compare_range(void *argument, size_t task, unsigned worker) {
    (void)worker;
    struct cache_sweep *sweep = argument;
    const uint64_t first = (uint64_t)task * TASK_POINTS;
    if (!atomic_load(&sweep->differs) &&
        !range_agrees(sweep, first, MIN(sweep->count - first, TASK_POINTS)))
        atomic_store(&sweep->differs, true);
}

static void copy_range(void *argument, size_t task, unsigned worker) {
    (void)worker;
    const struct cache_sweep *sweep = argument;
    const size_t bytes = sweep->source->layout.bytes, stride = sweep->source->layout.stride;
    const size_t first = task * TASK_POINTS, end = (size_t)MIN(sweep->count, first + TASK_POINTS);
    for (size_t i = first; i < end; i++)
        memcpy(sweep->packed + i * bytes, sweep->source->bytes + i * stride, bytes);
}

static void run_sweep(wmsm_cache *cache, pool_task run, struct cache_sweep *sweep) {
    pool_run(cache->pool, run, sweep, (size_t)(round_up(sweep->count, TASK_POINTS) / TASK_POINTS));
}

static bool overlaps(void *user, unsigned slot) {
    const struct cache_lookup *lookup = user;
    const struct cache_query *query = lookup->query;
    const struct cached_set *set = &lookup->cache->sets[slot];
    if (memcmp(&set->settings, &query->settings, sizeof set->settings) != 0) return false;
    struct cache_sweep sweep = {.source = &query->points,
                                .packed = set->points,
                                .count = MIN(set->bases->set.count, query->points.count)};
    /* Most sets differ at one end or the other, and need wake no worker. */
    const uint64_t glance = MIN(sweep.count, GLANCE_POINTS);
    if (!range_agrees(&sweep, 0, glance) || !range_agrees(&sweep, sweep.count - glance, glance))
        return false;
    run_sweep(lookup->cache, compare_range, &sweep);
    return !atomic_load(&sweep.differs);
}

/* A load that is under way is not served: its caller may yet cancel it. */
static bool is_loaded_and_overlaps(void *user, unsigned slot) {
    const struct cache_lookup *lookup = user;
    return atomic_load(&lookup->cache->sets[slot].bases->loaded) && overlaps(user, slot);
}

static uint8_t byte_at(void *user, uint64_t offset) {
    const struct point_source *points = &((const struct cache_lookup *)user)->query->points;
    const size_t bytes = points->layout.bytes;
    return points->bytes[offset / bytes * points->layout.stride + offset % bytes];
}

static struct candidate candidate_of(struct cache_lookup *lookup) {
    const struct point_source *points = &lookup->query->points;
    const uint64_t bytes = points->count * points->layout.bytes;
    return (struct candidate){.bytes = bytes,
                              .cost = bytes + points->count * group_host_point_bytes(points->group),
                              .overlaps = overlaps,
                              .byte_at = byte_at,
                              .user = lookup};
}

static void free_set(struct cached_set *set) {
    if (set->bases) resource_destroy(&set->bases->resource);
    free(set->points);
    *set = (struct cached_set){0};
}

static void evict(wmsm_cache *cache, unsigned slot) {
    residency_remove(&cache->residency, slot);
    free_set(&cache->sets[slot]);
}

/* A load holds its bases until it ends, so those that only we hold will not be loaded any more. */
static void evict_failed_loads(wmsm_cache *cache) {
    for (unsigned slot = 0; slot < RESIDENCY_SLOTS; slot++) {
        wmsm_bases *bases = cache->sets[slot].bases;
        if (bases && atomic_load(&bases->resource.users) == 1 && !atomic_load(&bases->loaded))
            evict(cache, slot);
    }
}

wmsm_bases *cache_find(wmsm_cache *cache, const struct cache_query *query) {
    struct cache_lookup lookup = {cache, query};
    struct candidate candidate = candidate_of(&lookup);
    candidate.overlaps = is_loaded_and_overlaps;
    monitor_enter(&cache->monitor);
    const int slot = residency_find(&cache->residency, &candidate);
    wmsm_bases *bases = slot == RESIDENCY_NONE ? NULL : cache->sets[slot].bases;
    if (bases) resource_share(&bases->resource);
    cache->hits += bases != NULL;
    cache->misses += bases == NULL;
    monitor_leave(&cache->monitor);
    return bases;
}

/* Without memory for the copy, the load goes on as if there were no cache. */
static void keep(wmsm_cache *cache, unsigned slot, const struct cache_query *query,
                 wmsm_bases *bases) {
    struct cache_sweep sweep = {.source = &query->points, .count = query->points.count};
    sweep.packed = malloc((size_t)sweep.count * query->points.layout.bytes);
    if (!sweep.packed) {
        evict(cache, slot);
        return;
    }
    run_sweep(cache, copy_range, &sweep);
    bases->keeps_host_copy = true;
    resource_share(&bases->resource);
    cache->sets[slot] = (struct cached_set){query->settings, bases, sweep.packed};
}

void cache_offer(wmsm_cache *cache, const struct cache_query *query, wmsm_bases *bases) {
    struct cache_lookup lookup = {cache, query};
    const struct candidate candidate = candidate_of(&lookup);
    uint64_t evicted;
    monitor_enter(&cache->monitor);
    evict_failed_loads(cache);
    const int slot = residency_admit(&cache->residency, &candidate, &evicted);
    for (unsigned i = 0; i < RESIDENCY_SLOTS; i++)
        if (evicted >> i & 1) free_set(&cache->sets[i]);
    if (slot != RESIDENCY_NONE) keep(cache, (unsigned)slot, query, bases);
    monitor_leave(&cache->monitor);
}

wmsm_cache_info cache_describe(wmsm_cache *cache) {
    monitor_enter(&cache->monitor);
    evict_failed_loads(cache);
    const wmsm_cache_info info = {.size = sizeof info,
                                  .sets = residency_count(&cache->residency),
                                  .bytes = residency_cost(&cache->residency),
                                  .max_bytes = cache->residency.max_cost,
                                  .hits = cache->hits,
                                  .misses = cache->misses};
    monitor_leave(&cache->monitor);
    return info;
}

void cache_clear(wmsm_cache *cache) {
    monitor_enter(&cache->monitor);
    for (unsigned slot = 0; slot < RESIDENCY_SLOTS; slot++) evict(cache, slot);
    monitor_leave(&cache->monitor);
}

wmsm_context *cache_context(const wmsm_cache *cache) { return cache->context; }

wmsm_status cache_create(wmsm_context *context, uint64_t max_bytes, wmsm_cache **created,
                         wmsm_error *error) {
    const uint64_t default_bytes = (uint64_t)1 << (sizeof(size_t) > 4 ? 31 : 29);
    wmsm_cache *cache = calloc(1, sizeof *cache);
    if (!cache || !monitor_init(&cache->monitor)) {
        free(cache);
        return fail_memory(error);
    }
    context_retain(context);
    cache->context = context;
    cache->residency.max_cost = max_bytes ? MIN(max_bytes, SIZE_MAX) : default_bytes;
    const unsigned threads = MIN(pool_size(context->pool), MOST_THREADS);
    const wmsm_status status = pool_create(threads, &cache->pool, error);
    if (status == WMSM_OK)
        *created = cache;
    else
        cache_destroy(cache);
    return status;
}

void cache_destroy(wmsm_cache *cache) {
    cache_clear(cache);
    pool_destroy(cache->pool);
    monitor_destroy(&cache->monitor);
    context_release(cache->context);
    free(cache);
}
