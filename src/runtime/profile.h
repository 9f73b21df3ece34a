/* A context's tuning profile: what has been tuned or imported. Safe on any thread. */
#ifndef WMSM_RUNTIME_PROFILE_H
#define WMSM_RUNTIME_PROFILE_H

#include "runtime/context.h"

/* What was tuned for this adapter and curve under the context's limits, if anything. */
bool profile_find(wmsm_context *context, const wmsm_adapter *adapter, const char *curve,
                  struct record *record);
wmsm_status profile_add(wmsm_context *context, const struct record *records, size_t count,
                        wmsm_error *error);

wmsm_status profile_export(wmsm_context *context, char **text, wmsm_error *error);
wmsm_status profile_import(wmsm_context *context, const char *text, size_t length,
                           bool may_be_stale, wmsm_error *error);

#endif
