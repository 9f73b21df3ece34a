#include "neighbours.h"

#include "base/system.h"

#include <mpi.h>

struct neighbours neighbours_find(void) {
    MPI_Comm machine;
    int index, count;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &index);
    MPI_Comm_size(machine, &count);
    MPI_Comm_free(&machine);
    return (struct neighbours){(uint32_t)index, (uint32_t)count};
}

static bool list_real_adapters(struct list *adapters, struct failure *failure) {
    wmsm_context *context;
    wmsm_error error;
    if (!succeeded(wmsm_context_create(NULL, &context, &error), &error, failure)) return false;
    wmsm_adapter adapter = WMSM_INIT(wmsm_adapter);
    for (uint32_t i = 0;
         i < MAX_LIST && wmsm_adapter_describe(context, i, &adapter, NULL) == WMSM_OK; i++)
        if (!adapter.software) adapters->items[adapters->count++] = i;
    wmsm_context_destroy(context);
    return true;
}

bool neighbours_divide(struct neighbours neighbours, struct engine *engine,
                       struct failure *failure) {
    if (neighbours.count == 1) return true;
    if (!engine->threads)
        engine->threads = (core_count() + neighbours.count - 1) / neighbours.count;
    if (engine->device == WMSM_DEVICE_CPU) return true;

    /* Adapters go to ranks round-robin. If there are more ranks than adapters, they share. */
    struct list all = engine->adapters, *own = &engine->adapters;
    bool named = all.count > 0;
    if (!named && !list_real_adapters(&all, failure)) return false;
    if (all.count == 0) return true;
    *own = (struct list){0};
    for (uint32_t i = neighbours.index % all.count; i < all.count; i += neighbours.count)
        if (named || own->count == 0) own->items[own->count++] = all.items[i];
    return true;
}
