/* A file of any known format: finds out which, and hands it to that format's parser. */
#ifndef WMSM_FORMATS_FILE_H
#define WMSM_FORMATS_FILE_H

#include "formats/kzg_setup.h"
#include "formats/snarkjs.h"

struct wmsm_file {
    struct reader reader;
    wmsm_format format;
    wmsm_curve preferred;

    wmsm_error outcome; /* WMSM_PENDING until the file has been listed or refused */
    struct catalog catalog;

    struct snarkjs_survey snarkjs;
    struct kzg_setup kzg_setup;
};

/* NULL for WMSM_FORMAT_UNKNOWN and past the last. */
const char *file_format_name(wmsm_format format);

/* Fills the catalog. Once it has not returned WMSM_PENDING, it only repeats its answer. */
wmsm_status file_list(struct wmsm_file *file, wmsm_error *error);
void file_release(struct wmsm_file *file);

#endif
