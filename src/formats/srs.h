/* The setups of halo2 and gnark. They have no magic and name neither their curve nor their
 * encoding, so each possible one is tried on the first points. */
#ifndef WMSM_FORMATS_SRS_H
#define WMSM_FORMATS_SRS_H

#include "formats/catalog.h"

/* Covers the sampled points even in a gnark dump, where they follow 48 KiB of verifying key. */
enum { SRS_START_BYTES = 1 << 16 };

/* What is known of the file. */
struct srs_evidence {
    const uint8_t *start; /* its first SRS_START_BYTES, or all of it */
    size_t start_size;
    uint64_t length;
    wmsm_curve preferred; /* breaks a tie; may be 0 */
};

/* Whether the file is of that format beyond reasonable doubt, though it may be cut short. */
bool is_halo2_srs(const struct srs_evidence *file);
bool is_gnark_srs(const struct srs_evidence *file);

wmsm_status halo2_srs_list(const struct srs_evidence *file, struct catalog *catalog,
                           wmsm_error *error);
wmsm_status gnark_srs_list(const struct srs_evidence *file, struct catalog *catalog,
                           wmsm_error *error);

#endif
