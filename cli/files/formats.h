/* Every format by name: the layouts that have a reader, then each of the library's presets as a
 * raw array, then each again as "hex:PRESET", the same bytes in hex text. */
#ifndef WMSM_CLI_FORMATS_H
#define WMSM_CLI_FORMATS_H

#include "files/items.h"

#define FORMAT_NAME_BYTES 48
#define HEX_PREFIX "hex:"

/* False past the last. */
bool format_name(uint32_t index, char name[FORMAT_NAME_BYTES]);

/* Call items_release whether or not it succeeds. `items` borrows from `selection`'s members. */
bool items_read(const struct item_selection *selection, struct items *items,
                struct failure *failure);
/* The same, but it prints no warning. */
bool items_try(const struct item_selection *selection, struct items *items,
               struct failure *failure);

#endif
