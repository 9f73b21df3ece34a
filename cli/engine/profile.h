/* Where the tuning profile is kept. `option` is the value of --profile, or NULL. */
#ifndef WMSM_CLI_PROFILE_H
#define WMSM_CLI_PROFILE_H

#include "base/failure.h"

#include <wmsm/wmsm.h>

#define PROFILE_PATH_BYTES 4096

/* False if there is to be no profile. */
bool profile_path(const char *option, char path[PROFILE_PATH_BYTES]);

/* A profile that cannot be used costs a warning and nothing more. */
void profile_load(wmsm_context *context, const char *option);

/* Keeps what was there as PATH.old: it may be another driver's, or a newer release's. */
bool profile_save(wmsm_context *context, const char *path, struct failure *failure);

#endif
