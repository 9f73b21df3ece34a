/* Ranks on one machine divide its GPUs and its cores. */
#ifndef WMSM_MPI_NEIGHBOURS_H
#define WMSM_MPI_NEIGHBOURS_H

#include "engine/engine.h"

/* This rank's place among those on its machine. */
struct neighbours {
    uint32_t index, count;
};

/* Collective: every rank must call it. */
struct neighbours neighbours_find(void);

/* Narrows `engine` to this rank's part of the machine. */
bool neighbours_divide(struct neighbours neighbours, struct engine *engine,
                       struct failure *failure);

#endif
