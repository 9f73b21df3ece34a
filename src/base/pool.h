/* A pool of worker threads. Without threads (WMSM_NO_THREADS) the caller runs every task. */
#ifndef WMSM_BASE_POOL_H
#define WMSM_BASE_POOL_H

#include <wmsm/core.h>

struct pool;

/* `worker` is below pool_size, and no two running tasks share one: it indexes scratch memory. */
typedef void (*pool_task)(void *argument, size_t task, unsigned worker);

/* `threads` counts the caller; 0 means one for each core. Workers start at their first use. */
wmsm_status pool_create(unsigned threads, struct pool **pool, wmsm_error *error);
void pool_destroy(struct pool *pool);

/* The number of threads, the caller included. A NULL pool has size 1. */
unsigned pool_size(const struct pool *pool);

/* Runs tasks 0 .. count - 1, on the caller too, and returns when all are done. One call at a time.
 */
void pool_run(struct pool *pool, pool_task run, void *argument, size_t count);

/* Wakes the workers for a run that is expected within `ms`. */
void pool_stand_by(struct pool *pool, double ms);

#endif
