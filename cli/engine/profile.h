/* Where the tuning profile is kept. `option` is the value of --profile, or NULL. */
#ifndef WMSM_CLI_PROFILE_H
#define WMSM_CLI_PROFILE_H

#include "files/drafts.h"

#include <wmsm/wmsm.h>

#define PROFILE_PATH_BYTES 4096

/* False if the profile is turned off, or there is no home folder to keep it in. */
bool profile_path(const char *option, char path[PROFILE_PATH_BYTES]);

/* A profile that cannot be used is ignored with a warning. */
void profile_load(wmsm_context *context, const char *option);
/* The same for a profile that is about to be added to, whatever machines it is for. */
void profile_merge(wmsm_context *context, const char *path);

/* Makes the profile's folder, and opens it for writing. The former file will be kept as PATH.old,
 * since it may be damaged, or belong to a newer release. */
struct draft *profile_draft(struct drafts *drafts, const char *path, struct failure *failure);
bool profile_write(wmsm_context *context, struct draft *draft, struct failure *failure);

#endif
