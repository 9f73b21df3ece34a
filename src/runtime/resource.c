#include "runtime/resource.h"

static void free_resource(struct garbage *garbage) {
    struct resource *resource = (struct resource *)garbage;
    resource->free(resource);
}

void resource_init(struct resource *resource, wmsm_context *context,
                   void (*free)(struct resource *)) {
    *resource = (struct resource){.garbage.free = free_resource, .context = context, .free = free};
    resource_share(resource);
}

void resource_share(struct resource *resource) {
    context_retain(resource->context);
    resource_retain(resource);
}

void resource_destroy(struct resource *resource) {
    wmsm_context *context = resource->context;
    resource_release(resource);
    context_release(context);
}

void resource_retain(struct resource *resource) { atomic_fetch_add(&resource->users, 1); }

void resource_release(struct resource *resource) {
    if (atomic_fetch_sub(&resource->users, 1) == 1)
        queue_discard(&resource->context->queue, &resource->garbage);
}
