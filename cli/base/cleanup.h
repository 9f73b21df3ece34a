/* Unfinished files that must go if the process is ended by a signal or runs out of memory. */
#ifndef WMSM_CLI_CLEANUP_H
#define WMSM_CLI_CLEANUP_H

#define MAX_UNFINISHED_FILES 8

/* Handles each fatal signal that is neither ignored nor handled already. The process still dies of
 * the signal, so that its parent sees why. */
void cleanup_install(void);

/* `path` must stay valid until it is forgotten. */
void cleanup_add(const char *path);
void cleanup_forget(const char *path);

/* Removes the files now. Safe in a signal handler. */
void cleanup_run(void);

#endif
