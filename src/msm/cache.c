/* Sets are compared with a copy, not hashed: that is as fast as memory, and nothing can collide.
 *
 * Eviction. Provers go round a cycle of sets. If that is slightly too large, dropping the least
 * recently used set drops each just before its turn. So a set stays for as long as it is in use,
 * and the newcomer is turned away. Time is counted in such refusals: a set that has sat through
 * several of them unused has fallen out of use. */
#include "msm/cache.h"

#include <stdlib.h>
#include <string.h>

#include "base/integer.h"

enum {
    MOST_SETS = 64, /* a miss looks at each */
    LEAST_BYTES =
        4096,         /* a smaller set loads in microseconds, and would take a large one's place */
    MOST_THREADS = 8, /* enough to saturate the memory bus */
    TASK_POINTS = 1 << 13,
    GLANCE_POINTS = 16,
};

struct cached_set {
    struct cache_settings settings;
    wmsm_bases *bases;
    uint8_t *points; /* as given, but packed: a stride's gaps may hold anything */
    uint64_t cost;   /* in bytes */
    uint64_t used_at;
};

struct wmsm_cache {
    wmsm_context *context;
    uint64_t max_bytes;

    struct monitor monitor;            /* guards the rest */
    struct pool *pool;                 /* the context's own belongs to whichever job is running */
    struct cached_set sets[MOST_SETS]; /* the least recently used first */
    uint32_t set_count;
    uint64_t bytes, refusals, hits, misses;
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

static uint64_t count_of(const struct cached_set *set) { return set->bases->set.count; }

/* Whether the shorter of the two is a prefix of the other. */
static bool overlaps(wmsm_cache *cache, const struct cached_set *set,
                     const struct cache_query *query) {
    if (memcmp(&set->settings, &query->settings, sizeof set->settings) != 0) return false;
    struct cache_sweep sweep = {.source = &query->points,
                                .packed = set->points,
                                .count = MIN(count_of(set), query->points.count)};
    /* Most sets differ at one end or the other, and need wake no worker. */
    const uint64_t glance = MIN(sweep.count, GLANCE_POINTS);
    if (!range_agrees(&sweep, 0, glance) || !range_agrees(&sweep, sweep.count - glance, glance))
        return false;
    run_sweep(cache, compare_range, &sweep);
    return !atomic_load(&sweep.differs);
}

static struct cached_set take_out(wmsm_cache *cache, uint32_t index) {
    const struct cached_set set = cache->sets[index];
    cache->set_count--;
    memmove(&cache->sets[index], &cache->sets[index + 1], (cache->set_count - index) * sizeof set);
    cache->bytes -= set.cost;
    return set;
}

static void put_last(wmsm_cache *cache, struct cached_set set) {
    set.used_at = cache->refusals;
    cache->sets[cache->set_count++] = set;
    cache->bytes += set.cost;
}

static void evict(wmsm_cache *cache, uint32_t index) {
    const struct cached_set set = take_out(cache, index);
    resource_destroy(&set.bases->resource);
    free(set.points);
}

/* A load holds its bases until it ends, so those that only we hold will not be loaded any more. */
static void evict_failed_loads(wmsm_cache *cache) {
    for (uint32_t i = cache->set_count; i-- > 0;) {
        wmsm_bases *bases = cache->sets[i].bases;
        if (atomic_load(&bases->resource.users) == 1 && !atomic_load(&bases->loaded))
            evict(cache, i);
    }
}

static bool is_too_small(const struct cache_query *query) {
    return query->points.count * query->points.layout.bytes < LEAST_BYTES;
}

/* A load that is under way is not served: its caller may yet cancel it. */
static wmsm_bases *find(wmsm_cache *cache, const struct cache_query *query) {
    for (uint32_t i = cache->set_count; i-- > 0;) {
        const struct cached_set *set = &cache->sets[i];
        wmsm_bases *bases = set->bases;
        if (count_of(set) < query->points.count || !atomic_load(&bases->loaded) ||
            !overlaps(cache, set, query))
            continue;
        put_last(cache, take_out(cache, i));
        resource_share(&bases->resource);
        return bases;
    }
    return NULL;
}

wmsm_bases *cache_find(wmsm_cache *cache, const struct cache_query *query) {
    monitor_enter(&cache->monitor);
    wmsm_bases *bases = is_too_small(query) ? NULL : find(cache, query);
    cache->hits += bases != NULL;
    cache->misses += bases == NULL;
    monitor_leave(&cache->monitor);
    return bases;
}

/* The more sets there are, the more a cycle may have that do not fit. */
static bool is_out_of_use(const wmsm_cache *cache, const struct cached_set *set) {
    return cache->refusals - set->used_at > 4 + cache->set_count / 4;
}

/* Evicts the query's prefixes, and then what is out of use, but only if that makes room. */
static bool make_room(wmsm_cache *cache, const struct cache_query *query, uint64_t cost) {
    bool goes[MOST_SETS] = {0};
    uint64_t bytes = cache->bytes + cost;
    uint32_t count = cache->set_count + 1;
    for (uint32_t i = 0; i < cache->set_count; i++) {
        const struct cached_set *set = &cache->sets[i];
        if (!overlaps(cache, set, query)) continue;
        if (count_of(set) >= query->points.count) return false; /* another thread was first */
        goes[i] = true;
        bytes -= set->cost, count--;
    }
    for (uint32_t i = 0; bytes > cache->max_bytes || count > MOST_SETS; i++) {
        if (i == cache->set_count || !is_out_of_use(cache, &cache->sets[i])) {
            cache->refusals++;
            return false;
        }
        if (goes[i]) continue;
        goes[i] = true;
        bytes -= cache->sets[i].cost, count--;
    }
    for (uint32_t i = cache->set_count; i-- > 0;)
        if (goes[i]) evict(cache, i);
    return true;
}

/* Without memory for the copy, the load goes on as if there were no cache. */
static void keep(wmsm_cache *cache, const struct cache_query *query, wmsm_bases *bases,
                 uint64_t cost) {
    struct cache_sweep sweep = {.source = &query->points, .count = query->points.count};
    sweep.packed = malloc((size_t)sweep.count * query->points.layout.bytes);
    if (!sweep.packed) return;
    run_sweep(cache, copy_range, &sweep);
    bases->keeps_host_copy = true;
    resource_share(&bases->resource);
    put_last(cache, (struct cached_set){query->settings, bases, sweep.packed, cost, 0});
}

void cache_offer(wmsm_cache *cache, const struct cache_query *query, wmsm_bases *bases) {
    const struct point_source *points = &query->points;
    const uint64_t cost =
        points->count * (points->layout.bytes + group_host_point_bytes(points->group));
    if (is_too_small(query) || cost > cache->max_bytes) return;
    monitor_enter(&cache->monitor);
    evict_failed_loads(cache);
    if (make_room(cache, query, cost)) keep(cache, query, bases, cost);
    monitor_leave(&cache->monitor);
}

wmsm_cache_info cache_describe(wmsm_cache *cache) {
    monitor_enter(&cache->monitor);
    evict_failed_loads(cache);
    const wmsm_cache_info info = {.size = sizeof info,
                                  .sets = cache->set_count,
                                  .bytes = cache->bytes,
                                  .max_bytes = cache->max_bytes,
                                  .hits = cache->hits,
                                  .misses = cache->misses};
    monitor_leave(&cache->monitor);
    return info;
}

void cache_clear(wmsm_cache *cache) {
    monitor_enter(&cache->monitor);
    while (cache->set_count) evict(cache, cache->set_count - 1);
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
    cache->max_bytes = max_bytes ? MIN(max_bytes, SIZE_MAX) : default_bytes;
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
