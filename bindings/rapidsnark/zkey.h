/* A key as the interface names it: bytes, or a path. */
#ifndef WMSM_RAPIDSNARK_ZKEY_H
#define WMSM_RAPIDSNARK_ZKEY_H

#include "base/failure.h"

#include <wmsm/files.h>

/* It points to itself, so it must not be moved. */
struct zkey_input {
    const char *name; /* for messages */
    wmsm_source source;
    int descriptor; /* of a path */
};

bool zkey_input_from_bytes(struct zkey_input *input, const void *zkey_buffer,
                           unsigned long long size, struct failure *failure);

/* The file is read a piece at a time, so that the key does not lie in memory twice. Close it if
 * this succeeds. */
bool zkey_input_open(struct zkey_input *input, const char *zkey_file_path, struct failure *failure);
void zkey_input_close(struct zkey_input *input);

#endif
