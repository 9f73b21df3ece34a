/* Checks of arguments that several calls share. */
#ifndef WMSM_API_ARGUMENTS_H
#define WMSM_API_ARGUMENTS_H

#include <wmsm/tuning.h>

#include "api/curves.h"
#include "api/sized.h"

/* WMSM_ERROR_ARGUMENT for a field past its last meaningful value. */
wmsm_status at_most(const char *field, uint32_t value, uint32_t most, wmsm_error *error);
/* WMSM_ERROR_LIMIT for more `things` than a stated limit. */
wmsm_status within_limit(const char *things, uint64_t count, uint64_t limit, wmsm_error *error);

/* Refuses values that no adapter supports, and fills in an implied accumulator. */
wmsm_status tuning_read(wmsm_tuning *tuning, const wmsm_tuning *given, wmsm_error *error);

#endif
