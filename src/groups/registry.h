#ifndef WMSM_GROUPS_REGISTRY_H
#define WMSM_GROUPS_REGISTRY_H

#include "math/group.h"

/* The group with the fastest arithmetic that this processor runs; NULL for an unknown id. */
const struct group *group_find(wmsm_curve id);

#endif
