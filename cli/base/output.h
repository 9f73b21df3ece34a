/* Commands build their result as JSON, then print it as it is or read it into a table. */
#ifndef WMSM_CLI_OUTPUT_H
#define WMSM_CLI_OUTPUT_H

#include "base/failure.h"

#include <jansson.h>

void print_json(const json_t *value);

/* Members of an object; "" or 0 if absent or null. */
const char *text_at(const json_t *object, const char *key);
double number_at(const json_t *object, const char *key);

/* Null stands for "does not apply": an empty text, a count of 0. */
json_t *text_or_null(const char *text);
json_t *count_or_null(uint64_t count);

static inline double mebibytes(double bytes) { return bytes / (1 << 20); }

/* A Markdown table is an array of rows of strings; the first row is its header. */
void table_row(json_t *table);
PRINTF_LIKE(2, 3) void table_cell(json_t *table, const char *format, ...);
/* Starts a table with the cells of "a|b|c". */
json_t *table_create(const char *header);
/* Prints it with aligned columns, and releases it. */
void table_print(json_t *table);

#endif
