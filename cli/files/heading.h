/* The first line of a CSV file, which names its columns. */
#ifndef WMSM_CLI_HEADING_H
#define WMSM_CLI_HEADING_H

#include "files/items.h"
#include "files/lines.h"

#define MAX_COLUMNS 32
#define UNUSED_COLUMN SIZE_MAX

struct heading {
    size_t columns;             /* 0 unless it names every value that an item needs */
    size_t values;              /* how many of them belong to the item */
    size_t places[MAX_COLUMNS]; /* by column: which value of the item it holds */
};

/* If the first line holds only names and other lines follow, moves past it and returns true. */
bool heading_read(struct lines *lines, enum kind kind, uint32_t degree, struct heading *heading);

/* Which value of an item a column holds, or UNUSED_COLUMN. */
static inline size_t heading_place(const struct heading *heading, size_t column) {
    if (heading->columns == 0) return column;
    return column < heading->columns ? heading->places[column] : UNUSED_COLUMN;
}

#endif
