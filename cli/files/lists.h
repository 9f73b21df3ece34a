/* Brings any text into one form, an item on each line, so that one parser of numbers serves all. */
#ifndef WMSM_CLI_LISTS_H
#define WMSM_CLI_LISTS_H

#include "files/characters.h"

/* Decodes the file. If it is JSON, each element of its list becomes a line, and `is_list` is set.
 * Ethereum's KZG setup as JSON becomes trusted_setup.txt. Release `text` either way. */
bool text_open(const struct file *file, struct decoded_text *text, struct failure *failure);

#endif
