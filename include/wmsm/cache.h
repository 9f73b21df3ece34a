/* Reuse of loaded bases, for provers that hand over the same points with every MSM.
 *
 *     wmsm_cache_load -> wmsm_compute -> wmsm_bases_destroy, for each MSM
 *
 * A cache keeps a copy of each set of points beside its bases. A set serves a later load only if
 * every byte of every point agrees, so the caller may move, change or free its points at will. A
 * set also serves its own prefixes.
 *
 * When the budget is full, a new set is loaded without being kept. If it comes again, it takes the
 * place of sets that have gone unused meanwhile. So of a cycle of sets that is too large, all that
 * fit stay.
 *
 * The rules of <wmsm/wmsm.h> for jobs and threads hold here too. */
#ifndef WMSM_CACHE_H
#define WMSM_CACHE_H

#include <wmsm/wmsm.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct wmsm_cache wmsm_cache;

/* `max_bytes` bounds the host memory that it holds: for each set, the points as they were given and
 * as they were decoded. 0 means 2 GiB, or 512 MiB where addresses have 32 bits. It keeps at most 64
 * sets, and none of under 4 KiB. On a GPU they count towards wmsm_options.max_memory. */
WMSM_API wmsm_status wmsm_cache_create(wmsm_context *context, uint64_t max_bytes,
                                       wmsm_cache **cache, wmsm_error *error);
/* Bases that it has given out stay usable, after either of these. */
WMSM_API void wmsm_cache_clear(wmsm_cache *cache);
WMSM_API void wmsm_cache_destroy(wmsm_cache *cache);

/* Like wmsm_bases_load, but `*bases` may be a set that was loaded before with the same settings,
 * and may then hold more points after those asked for. Destroy it as any other. */
WMSM_API wmsm_status wmsm_cache_load(wmsm_cache *cache, const wmsm_points *points,
                                     wmsm_bases **bases, wmsm_error *error);
/* Like wmsm_bases_load_start, but it compares or copies the points before it returns. */
WMSM_API wmsm_status wmsm_cache_load_start(wmsm_cache *cache, const wmsm_points *points,
                                           wmsm_bases **bases, wmsm_job **job, wmsm_error *error);

typedef struct wmsm_cache_info {
    uint32_t size;
    uint32_t sets;      /* that it holds now */
    uint64_t bytes;     /* that they count for */
    uint64_t max_bytes; /* the budget */
    uint64_t hits;      /* loads that it has served from a set */
    uint64_t misses;    /* all other loads */
} wmsm_cache_info;

WMSM_API wmsm_status wmsm_cache_describe(wmsm_cache *cache, wmsm_cache_info *info,
                                         wmsm_error *error);

#ifdef __cplusplus
}
#endif
#endif
