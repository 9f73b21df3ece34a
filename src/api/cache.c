/* Loading bases through a cache. */
#include "msm/cache.h"

#include "api/arguments.h"
#include "api/bases.h"
#include "api/job.h"

wmsm_status wmsm_cache_create(wmsm_context *context, uint64_t max_bytes, wmsm_cache **cache,
                              wmsm_error *error) {
    REQUIRE(cache, error);
    *cache = NULL;
    REQUIRE(context, error);
    return cache_create(context, max_bytes, cache, error);
}

void wmsm_cache_clear(wmsm_cache *cache) {
    if (cache) cache_clear(cache);
}

void wmsm_cache_destroy(wmsm_cache *cache) {
    if (cache) cache_destroy(cache);
}

wmsm_status wmsm_cache_describe(wmsm_cache *cache, wmsm_cache_info *info, wmsm_error *error) {
    REQUIRE(cache, error);
    const wmsm_cache_info whole = cache_describe(cache);
    return SIZED_WRITE(wmsm_cache_info, info, &whole, error);
}

static wmsm_status query_of(const struct load_request *request, struct cache_query *query,
                            wmsm_error *error) {
    const wmsm_points *points = &request->points;
    *query = (struct cache_query){.settings = {.curve = points->curve,
                                               .check = points->check,
                                               .in_subgroup = points->in_subgroup,
                                               .precompute = points->precompute,
                                               .tuning = request->tuning},
                                  .points = request->load.source};
    wmsm_encoding *encoding = &query->settings.encoding;
    TRY(SIZED_READ(wmsm_encoding, encoding, points->encoding, error));
    encoding->scalar_bytes = encoding->scalar_stride = encoding->scalar_montgomery_bits = 0;
    encoding->scalar_range = WMSM_SCALARS_ANY;
    return WMSM_OK;
}

/* Sets `*job` to a load that is not queued yet, or to NULL if the cache has the bases. */
static wmsm_status find_or_create(wmsm_cache *cache, const wmsm_points *points, wmsm_bases **bases,
                                  wmsm_job **job, wmsm_error *error) {
    REQUIRE(cache, error);
    struct load_request request;
    struct cache_query query;
    TRY(load_request_read(&request, points, error));
    TRY(query_of(&request, &query, error));

    *job = NULL;
    *bases = cache_find(cache, &query);
    if (*bases) return WMSM_OK;
    TRY(load_create(cache_context(cache), &request, bases, job, error));
    cache_offer(cache, &query, *bases);
    return WMSM_OK;
}

wmsm_status wmsm_cache_load(wmsm_cache *cache, const wmsm_points *points, wmsm_bases **bases,
                            wmsm_error *error) {
    REQUIRE(bases, error);
    *bases = NULL;
    wmsm_job *job;
    TRY(find_or_create(cache, points, bases, &job, error));
    return job ? load_complete(job, bases, error) : WMSM_OK;
}

static wmsm_status note_hit(wmsm_job *job, wmsm_error *error) {
    (void)error;
    job_note(job, "the cache had these points");
    return WMSM_OK;
}

wmsm_status wmsm_cache_load_start(wmsm_cache *cache, const wmsm_points *points, wmsm_bases **bases,
                                  wmsm_job **job, wmsm_error *error) {
    static const struct operation hit = {.cpu_step = note_hit};
    if (bases) *bases = NULL;
    if (job) *job = NULL;
    REQUIRE(bases, error);
    REQUIRE(job, error);
    TRY(find_or_create(cache, points, bases, job, error));
    if (!*job) *job = job_create(cache_context(cache), &hit, sizeof **job);
    if (*job) return job_launch(WMSM_OK, job);
    wmsm_bases_destroy(*bases);
    *bases = NULL;
    return fail_memory(error);
}
