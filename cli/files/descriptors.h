/* Reads and writes that also work on a pipe that our parent has made non-blocking. That mode is
 * shared with the parent, so it is not ours to change. */
#ifndef WMSM_CLI_DESCRIPTORS_H
#define WMSM_CLI_DESCRIPTORS_H

#include <stdbool.h>
#include <sys/types.h>

/* Whether a read or a write that failed with this errno only came too early. */
bool worth_retrying(int cause);

/* Whether input, or its end, comes within `wait_ms`; -1 is no limit. A named pipe has neither until
 * it has had a writer, although a read would report its end. */
bool input_arrives(int descriptor, int wait_ms);

/* As read(), but it waits for the first byte in either mode. */
ssize_t read_some(int descriptor, void *out, size_t size);

/* False, with errno set, unless all of it was written. */
bool write_all(int descriptor, const void *bytes, size_t size);

#endif
