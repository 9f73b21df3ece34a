/* JSON input, read by Jansson.
 *
 * Jansson's integers have 64 bits, so every number, and also true, false and null, comes back as a
 * string of its characters. Lists as Python, Rust, Go and JavaScript print them are taken too. */
#ifndef WMSM_CLI_JSON_H
#define WMSM_CLI_JSON_H

#include "files/characters.h"

#include <jansson.h>

/* Whether UTF-8 text is an object or a list, as opposed to one item on each line. */
bool is_json(const struct file *text);

/* An array of the top-level values of UTF-8 text: there may be one on each line. NULL after a
 * failure, which names the place. */
json_t *json_read_values(const struct file *text, struct failure *failure);

/* The one value of the file at `path`, or NULL. */
json_t *json_read_path(const char *path, struct failure *failure);

#endif
