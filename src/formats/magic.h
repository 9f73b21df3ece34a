/* Recognises a file by its first bytes, so that a wrong file is named for what it is. */
#ifndef WMSM_FORMATS_MAGIC_H
#define WMSM_FORMATS_MAGIC_H

#include "formats/reader.h"

/* Fails unless the file starts with `magic`, which is also its extension, such as "zkey". */
wmsm_status expect_magic(struct reader *reader, const char *magic, wmsm_error *error);

#endif
