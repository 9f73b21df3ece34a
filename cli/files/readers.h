/* One function for each layout of file. Each gets `items` with what was selected, and completes it.
 * None allocates memory for a size that a header merely claims. */
#ifndef WMSM_CLI_READERS_H
#define WMSM_CLI_READERS_H

#include "files/items.h"

typedef bool reader(struct items *items, struct failure *failure);

/* sections.c: every format that the library parses */
reader read_sections;

/* text.c: numbers whose base is found from the file, is 16, or is 10 */
reader read_text, read_hex_text, read_decimal_text;

/* ethereum.c */
reader read_blob, read_call_data;

/* vectors.c: a count, then the items */
reader read_arkworks_vector, read_compressed_arkworks_vector, read_snarkvm_vector, read_noir_srs;

#endif
