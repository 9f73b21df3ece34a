/* Keys, setups and witnesses, which the library parses: see <wmsm/files.h>. */
#ifndef WMSM_CLI_SECTIONS_H
#define WMSM_CLI_SECTIONS_H

#include "files/items.h"

struct recognition {
    wmsm_format format; /* even if the file is damaged */
    /* With WMSM_FORMAT_UNKNOWN: what else the file is, such as an archive; or empty. */
    char description[sizeof((wmsm_file_info *)0)->description];
};

struct recognition recognise(const struct file *file);

/* If the file is an archive, a Git LFS pointer or the like, that replaces the failure's message. */
void explain_foreign_file(const struct file *file, struct failure *failure);

/* Parses `items->file` into `items->parsed`. */
bool sections_open(struct items *items, wmsm_format format, wmsm_file_info *info,
                   struct failure *failure);

#endif
