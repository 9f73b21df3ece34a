/* Recognises a file by its first bytes, so that a wrong file is named for what it is. */
#ifndef WMSM_FORMATS_MAGIC_H
#define WMSM_FORMATS_MAGIC_H

#include "formats/reader.h"

/* Enough of a file's start for every signature. */
enum { LONGEST_SIGNATURE = 32 };

/* What the file is, in words that follow "it is"; NULL if it has no known signature. */
const char *describe_signature(const uint8_t *bytes, size_t size);

/* Fails unless the file starts with `magic`, which is also its extension, such as "zkey". */
wmsm_status expect_magic(struct reader *reader, const char *magic, wmsm_error *error);

#endif
