/* The sections of a file of any known format. */
#ifndef WMSM_FORMATS_CATALOG_H
#define WMSM_FORMATS_CATALOG_H

#include "curve/group.h"
#include "formats/reader.h"

/* A .ptau that is prepared for phase 2 has the most. */
enum { MAX_SECTIONS = 9 };

struct catalog {
    const char *description;
    uint32_t count;
    wmsm_section sections[MAX_SECTIONS];
    wmsm_encoding encodings[MAX_SECTIONS];
};

/* Adds a section in the encoding `preset`, which must suit `group`. The caller may then set the
 * members that are particular to its format. */
wmsm_section *catalog_add(struct catalog *catalog, const char *name, const struct group *group,
                          const char *preset, uint64_t offset, uint64_t count);

/* The size of a point in a preset that suits `group`. */
size_t preset_point_bytes(const char *preset, const struct group *group);

/* How many of the first few `count` points at `bytes` decode and lie in the subgroup, before one
 * does not; 0 if the first is infinity. Files without a magic are told apart by this. */
enum { SAMPLED_POINTS = 32 };
size_t count_valid_points(const char *preset, const struct group *group, const uint8_t *bytes,
                          size_t size, uint64_t count);

#endif
