#ifndef WMSM_CURVE_REGISTRY_H
#define WMSM_CURVE_REGISTRY_H

#include "curve/group.h"

/* NULL for an unknown id. The first call for a group derives its constants. */
const struct group *group_find(wmsm_curve id);

/* The name alone, which derives nothing; NULL for an unknown id. */
const char *group_name(wmsm_curve id);

#endif
