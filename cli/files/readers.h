/* One function for each layout of file. Each gets `items` with what was selected, and completes it.
 * None allocates on a header's word alone. */
#ifndef WMSM_CLI_READERS_H
#define WMSM_CLI_READERS_H

#include "files/items.h"

typedef bool reader(struct items *items, struct failure *failure);

/* snarkjs.c */
reader read_snarkjs;

/* text.c: the base is found, taken to be 16, or taken to be 10 */
reader read_text, read_hex_text, read_decimal_text;

/* ethereum.c */
reader read_kzg_setup, read_blob, read_call_data;

/* vectors.c: a count, then the items */
reader read_arkworks_vector, read_compressed_arkworks_vector, read_snarkvm_vector, read_noir_srs;

#endif
