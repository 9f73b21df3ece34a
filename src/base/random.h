#ifndef WMSM_BASE_RANDOM_H
#define WMSM_BASE_RANDOM_H

#include <wmsm/core.h>

/* At most 256 bytes from the system's secure generator. There is no fallback: a failure is
 * WMSM_ERROR_RANDOM. */
wmsm_status system_random(void *bytes, size_t count, wmsm_error *error);

#endif
