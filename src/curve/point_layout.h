/* An encoding, resolved for one group into offsets and a table. The host's decoder and the GPU's
 * read this same description, so neither knows any producer by name. */
#ifndef WMSM_CURVE_POINT_LAYOUT_H
#define WMSM_CURVE_POINT_LAYOUT_H

#include <wmsm/encoding.h>

#include "curve/group.h"

/* What the flag bits of a point say. */
enum point_tag {
    TAG_INVALID = 0,
    TAG_FINITE = 1,         /* finite; if compressed, the omitted coordinate is even or small */
    TAG_SIGNED = 2,         /* finite; if compressed, the omitted coordinate is odd or large */
    TAG_INFINITY = 3,       /* every element must be zero */
    TAG_INFINITY_LOOSE = 4, /* the elements are ignored */
};

struct point_layout {
    uint32_t bytes, stride;
    /* Where x.c0, x.c1, y.c0 and y.c1 start, each `element_bytes` of the group long. A compressed
     * point has x alone, or y alone on an Edwards curve. */
    uint32_t offsets[2][2];
    uint32_t padding; /* zero bytes beyond the high end of each element */
    bool big_endian;
    bool compressed;
    bool sign_is_parity; /* the sign means odd, or else above (p - 1) / 2; see has_sign */
    bool unreduced;
    uint32_t montgomery_bits;

    /* The flags are bytes[flag_offset] & flag_mask: some of the top three bits, or the whole of a
     * byte outside the elements. They are cleared before the elements are read. The tag is
     * tags[flags >> flag_shift], and invalid past the table. With no mask it is tags[0]. */
    uint32_t flag_offset;
    uint8_t flag_mask, flag_shift;
    uint8_t tags[8];
    /* If set, a point whose bytes all equal `fill` is infinity, whatever its flags would say. */
    bool fill_is_infinity;
    uint8_t fill;
};

/* `encoding` is the library's own copy, with every field present; it is not NULL. */
wmsm_status point_layout_resolve(const struct group *group, const wmsm_encoding *encoding,
                                 struct point_layout *layout, wmsm_error *error);

/* The layout of the group's host points. */
struct point_layout point_layout_of_host(const struct group *group);

/* The flag bits that give `tag`, or -1 if none do. */
int point_layout_flags(const struct point_layout *layout, enum point_tag tag);

#endif
