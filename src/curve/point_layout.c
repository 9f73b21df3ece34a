#include "curve/point_layout.h"

#include <string.h>

#include "base/error.h"

#define refuse(error, ...) fail(error, WMSM_ERROR_ARGUMENT, "encoding: " __VA_ARGS__)

enum { MAX_MONTGOMERY_BITS = 1024 };

/* The top `bits` bits of one byte, and what each of their values says. */
struct flag_scheme {
    uint8_t bits;
    uint8_t tags[8];
};

static const struct flag_scheme no_flags = {0, {TAG_FINITE}};
static const struct flag_scheme sign_only = {1, {TAG_FINITE, TAG_SIGNED}};
static const struct flag_scheme top_bit = {1, {TAG_FINITE, TAG_INFINITY_LOOSE}};
static const struct flag_scheme zcash = {3, {[0] = TAG_FINITE, [2] = TAG_INFINITY}};
static const struct flag_scheme zcash_compressed = {
    3, {[4] = TAG_FINITE, [5] = TAG_SIGNED, [6] = TAG_INFINITY}};
static const struct flag_scheme arkworks = {2, {TAG_FINITE, TAG_INFINITY, TAG_SIGNED}};
static const struct flag_scheme halo2curves_old = {2, {TAG_FINITE, TAG_SIGNED, TAG_INFINITY}};
static const struct flag_scheme snarkvm = {2, {TAG_FINITE, TAG_INFINITY_LOOSE}};
static const struct flag_scheme gnark_short = {2, {TAG_FINITE}};
static const struct flag_scheme gnark_short_compressed = {
    2, {[1] = TAG_INFINITY, [2] = TAG_FINITE, [3] = TAG_SIGNED}};

/* The high bits of an element that no value uses. */
static unsigned spare_bits(const struct group *group, const wmsm_encoding *encoding) {
    return 8 * group->element_bytes - natural_bits(&group->constants()->p) - encoding->unreduced;
}

static bool has_halo2curves_flags(const wmsm_encoding *encoding) {
    return encoding->flags == WMSM_FLAGS_HALO2CURVES ||
           encoding->flags == WMSM_FLAGS_HALO2CURVES_OLD;
}

static const struct flag_scheme *flag_scheme(const struct group *group,
                                             const wmsm_encoding *encoding) {
    const bool compressed = encoding->compressed;
    if (group->shape == SHAPE_EDWARDS) return compressed ? &sign_only : &no_flags;
    switch (encoding->flags) {
    case WMSM_FLAGS_GNARK:
        if (spare_bits(group, encoding) < zcash.bits)
            return compressed ? &gnark_short_compressed : &gnark_short;
        return compressed ? &zcash_compressed : &zcash;
    case WMSM_FLAGS_ZCASH: return compressed ? &zcash_compressed : &zcash;
    case WMSM_FLAGS_ARKWORKS: return &arkworks;
    case WMSM_FLAGS_SNARKVM: return compressed ? &arkworks : &snarkvm;
    case WMSM_FLAGS_HALO2CURVES: return compressed ? &arkworks : &no_flags;
    case WMSM_FLAGS_HALO2CURVES_OLD: return compressed ? &halo2curves_old : &no_flags;
    case WMSM_FLAGS_BARRETENBERG: return compressed ? &sign_only : &no_flags;
    default: return encoding->infinity == WMSM_INFINITY_TOP_BIT ? &top_bit : &no_flags;
    }
}

static wmsm_status check_values(const struct group *group, const wmsm_encoding *encoding,
                                wmsm_error *error) {
    const struct {
        const char *name;
        uint32_t value, most;
    } fields[] = {
        {"byte_order", encoding->byte_order, WMSM_BIG_ENDIAN},
        {"montgomery_bits", encoding->montgomery_bits, MAX_MONTGOMERY_BITS},
        {"element_bytes", encoding->element_bytes, WMSM_MAX_POINT_BYTES},
        {"fp2_order", encoding->fp2_order, WMSM_C1_FIRST},
        {"infinity", encoding->infinity, WMSM_INFINITY_BOOL},
        {"flags", encoding->flags, WMSM_FLAGS_HALO2CURVES_OLD},
        {"compressed", encoding->compressed, 1},
        {"unreduced", encoding->unreduced, 1},
    };
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (fields[i].value > fields[i].most)
            return refuse(error, "%s is %u, but the largest valid value is %u", fields[i].name,
                          fields[i].value, fields[i].most);
    if (encoding->element_bytes && encoding->element_bytes < group->element_bytes)
        return refuse(error, "element_bytes is %u, but an element of %s takes %u",
                      encoding->element_bytes, group->name, group->element_bytes);
    const bool has_flags = encoding->flags != WMSM_FLAGS_NONE;
    if (encoding->compressed && !has_flags)
        return refuse(error, "compressed points need flag bits for their sign");
    if (has_flags && encoding->infinity >= WMSM_INFINITY_TOP_BIT)
        return refuse(error, "flag bits cannot be combined with a top bit or a bool for infinity");
    if (has_flags && encoding->element_bytes > group->element_bytes)
        return refuse(error, "flag bits cannot be combined with padded elements");
    if ((encoding->flags == WMSM_FLAGS_ZCASH || has_halo2curves_flags(encoding)) &&
        group->shape == SHAPE_EDWARDS)
        return refuse(error, "these flag bits are not defined on the Edwards curve %s",
                      group->name);
    if (encoding->flags == WMSM_FLAGS_SNARKVM && encoding->compressed &&
        group->shape == SHAPE_EDWARDS)
        return refuse(error,
                      "snarkVM's compressed Edwards points, which keep x, are not supported");
    return WMSM_OK;
}

static void place_elements(const struct group *group, const wmsm_encoding *encoding,
                           struct point_layout *layout) {
    const bool edwards = group->shape == SHAPE_EDWARDS;
    for (unsigned coordinate = 0; coordinate < 2; coordinate++) {
        if (layout->compressed && coordinate != edwards) continue;
        for (unsigned i = 0; i < group->degree; i++) {
            const unsigned part = encoding->fp2_order == WMSM_C1_FIRST ? group->degree - 1 - i : i;
            layout->offsets[coordinate][part] =
                layout->bytes + (layout->big_endian ? layout->padding : 0);
            layout->bytes += group->element_bytes + layout->padding;
        }
    }
}

static wmsm_status place_flags(const struct group *group, const wmsm_encoding *encoding,
                               struct point_layout *layout, wmsm_error *error) {
    const struct flag_scheme *scheme = flag_scheme(group, encoding);
    memcpy(layout->tags, scheme->tags, sizeof layout->tags);
    if (encoding->infinity == WMSM_INFINITY_BOOL && group->shape != SHAPE_EDWARDS) {
        layout->flag_offset = layout->bytes++;
        layout->flag_mask = 0xFF;
        layout->tags[1] = TAG_INFINITY_LOOSE;
        return WMSM_OK;
    }
    if (scheme->bits == 0) return WMSM_OK;

    const bool may_add_byte =
        encoding->flags == WMSM_FLAGS_ARKWORKS || encoding->flags == WMSM_FLAGS_SNARKVM;
    const bool in_last_element = may_add_byte || has_halo2curves_flags(encoding);
    const uint32_t width = group->element_bytes + layout->padding;
    layout->flag_shift = (uint8_t)(8 - scheme->bits);
    layout->flag_mask = (uint8_t)(0xFF << layout->flag_shift);
    layout->flag_offset = (in_last_element ? layout->bytes - width : 0) +
                          (layout->big_endian ? layout->padding : group->element_bytes - 1);
    if (scheme->bits <= spare_bits(group, encoding)) return WMSM_OK;
    if (!may_add_byte)
        return refuse(error, "the flags take %u bits, but an element of %s has only %u unused",
                      scheme->bits, group->name, spare_bits(group, encoding));
    layout->flag_offset = layout->bytes++; /* arkworks gives the flags a byte of their own */
    layout->flag_mask = 0xFF;
    return WMSM_OK;
}

static bool is_big_endian(const struct group *group, const wmsm_encoding *encoding) {
    if (encoding->flags == WMSM_FLAGS_ZCASH) return true;
    if (encoding->flags == WMSM_FLAGS_GNARK && group->shape == SHAPE_EDWARDS) return false;
    return encoding->byte_order == WMSM_BIG_ENDIAN;
}

wmsm_status point_layout_resolve(const struct group *group, const wmsm_encoding *encoding,
                                 struct point_layout *layout, wmsm_error *error) {
    TRY(check_values(group, encoding, error));
    const bool has_infinity = group->shape != SHAPE_EDWARDS;
    *layout = (struct point_layout){
        .padding = encoding->element_bytes ? encoding->element_bytes - group->element_bytes : 0,
        .big_endian = is_big_endian(group, encoding),
        .compressed = encoding->compressed,
        .sign_is_parity =
            encoding->flags == WMSM_FLAGS_BARRETENBERG || has_halo2curves_flags(encoding),
        .unreduced = encoding->unreduced,
        .montgomery_bits = encoding->montgomery_bits,
        .fill_is_infinity = has_infinity && encoding->infinity <= WMSM_INFINITY_ONES,
        .fill = encoding->infinity == WMSM_INFINITY_ONES ? 0xFF : 0,
    };
    place_elements(group, encoding, layout);
    TRY(place_flags(group, encoding, layout, error));
    if (has_infinity && !layout->fill_is_infinity && point_layout_flags(layout, TAG_INFINITY) < 0 &&
        point_layout_flags(layout, TAG_INFINITY_LOOSE) < 0)
        return refuse(error,
                      "the infinity rule is a flag, but these flag bits have no infinity flag");
    if (layout->bytes > WMSM_MAX_POINT_BYTES)
        return refuse(error, "a point would take %u bytes, but the limit is %d", layout->bytes,
                      WMSM_MAX_POINT_BYTES);
    layout->stride = encoding->point_stride ? encoding->point_stride : layout->bytes;
    if (layout->stride < layout->bytes)
        return refuse(error, "point_stride is %u, but a point of %s takes %u bytes", layout->stride,
                      group->name, layout->bytes);
    return WMSM_OK;
}

struct point_layout point_layout_of_host(const struct group *group) {
    const wmsm_encoding encoding = {.montgomery_bits = group->montgomery_bits};
    struct point_layout layout = {0};
    point_layout_resolve(group, &encoding, &layout, NULL);
    return layout;
}

int point_layout_flags(const struct point_layout *layout, enum point_tag tag) {
    for (unsigned value = 0; value < COUNT_OF(layout->tags); value++)
        if (layout->tags[value] == tag) return (int)(value << layout->flag_shift);
    return -1;
}
