/* What a caller keeps in a context between jobs: bases, vectors and keys. A resource is freed when
 * the caller has destroyed it and the last job that uses it has ended. */
#ifndef WMSM_RUNTIME_RESOURCE_H
#define WMSM_RUNTIME_RESOURCE_H

#include "runtime/context.h"

/* The head of each resource's own struct. */
struct resource {
    struct garbage garbage;
    wmsm_context *context;
    atomic_uint users; /* the caller's handles, and the jobs that have not ended */
    /* Runs on any thread, while none has the turn, so it may free what is on the GPUs. It must not
     * call into the queue, as releasing another resource would. */
    void (*free)(struct resource *);
};

/* With one handle, the caller's. */
void resource_init(struct resource *resource, wmsm_context *context,
                   void (*free)(struct resource *));
/* Another handle, and the end of one. A handle keeps the context alive too. */
void resource_share(struct resource *resource);
void resource_destroy(struct resource *resource);

/* The same for a job, which keeps the context alive by itself. */
void resource_retain(struct resource *resource);
void resource_release(struct resource *resource);

#endif
