/* The .wgsl files of this folder, which the build turns into a table. */
#ifndef WMSM_WGSL_EMBEDDED_H
#define WMSM_WGSL_EMBEDDED_H

struct embedded_file {
    const char *path; /* "kernels/merge.wgsl"; NULL ends the table */
    const char *text;
};

extern const struct embedded_file embedded_files[];

#endif
