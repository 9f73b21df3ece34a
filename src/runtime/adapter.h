/* One of the adapters that a context spreads its jobs over, with the device opened on it. Only the
 * thread that has the queue's turn touches it. */
#ifndef WMSM_RUNTIME_ADAPTER_H
#define WMSM_RUNTIME_ADAPTER_H

#include "gpu/gpu.h"

enum { MAX_ADAPTERS = 64 };

struct adapter {
    uint32_t index;    /* in the platform's list */
    uint32_t position; /* in the context's; operations index their own state by it */
    wmsm_adapter info; /* under the context's limits */
    const struct family *family;

    struct device *device; /* NULL until a job needs it, and again after its loss */
    struct gpu *gpu;
    bool open;
};

/* WMSM_PENDING while the device opens. After a failure the adapter is closed. */
wmsm_status adapter_open(struct adapter *adapter, struct platform *platform,
                         const wmsm_options *options, struct pool *pool, wmsm_error *error);
/* All that was resident on it is lost. No task may be left. */
void adapter_close(struct adapter *adapter);

/* Appends its name to a list of names. */
void adapter_append_name(const struct adapter *adapter, char *names, size_t size);

#endif
