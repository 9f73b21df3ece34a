/* Long work: a progress bar on a terminal, and Ctrl-C. */
#ifndef WMSM_CLI_PROGRESS_H
#define WMSM_CLI_PROGRESS_H

#include "base/failure.h"

#include <wmsm/wmsm.h>

/* Draws on stderr if that is a terminal, at most ten times a second; quick work shows nothing. */
void progress_show(const char *label, double fraction);
void progress_clear(void);

/* Between these two, Ctrl-C is only noted, so that work can stop cleanly. A second
 * Ctrl-C ends the process. One that the work has not seen sets `failure` at the end. */
void interrupts_defer(void);
void interrupts_restore(struct failure *failure);
/* True, with a failure set, if Ctrl-C has been pressed. */
bool interrupted(struct failure *failure);

/* Waits for `job` with a bar, cancels it on Ctrl-C, and destroys it. `report` may be NULL. */
wmsm_status job_finish(wmsm_job *job, const char *label, wmsm_report *report, wmsm_error *error);

#endif
