/* The .wgsl files under src/, which the build turns into a table. */
#ifndef WMSM_BASE_EMBEDDED_H
#define WMSM_BASE_EMBEDDED_H

#include "base/text.h"

struct embedded_file {
    const char *path; /* "msm/kernels/merge.wgsl"; NULL ends the table */
    const char *text;
};

extern const struct embedded_file embedded_files[];

/* Appends the file src/<folder>/<name>.wgsl under a comment that names it. */
void embedded_print(struct text *out, const char *folder, const char *name);

#endif
