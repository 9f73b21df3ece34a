#include "msm/gpu/bad_points.h"

#include <string.h>

#include "base/error.h"

/* Each of these spoils the encoding of a point of the subgroup. */

static void flip_a_bit(const struct point_source *source, uint8_t *point) {
    point[source->layout.offsets[0][0]] ^= 1;
}

/* To the last element, so that every turn of the decoder's loop counts. */
static void add_modulus(const struct point_source *source, uint8_t *point) {
    const struct group *group = source->group;
    uint8_t *element = point + source->layout.offsets[1][group->degree - 1];
    natural value = natural_of(0);
    memcpy(value.words, element, group->element_bytes);
    value = natural_add(&value, &group->constants()->p);
    memcpy(element, value.words, group->element_bytes);
}

static void fill_padding(const struct point_source *source, uint8_t *point) {
    point[source->layout.bytes - 1] = 1;
}

static void set_every_flag(const struct point_source *source, uint8_t *point) {
    point[source->layout.flag_offset] |= source->layout.flag_mask;
}

static void flag_as_infinity(const struct point_source *source, uint8_t *point) {
    const struct point_layout *layout = &source->layout;
    point[layout->flag_offset] &= (uint8_t)~layout->flag_mask;
    point[layout->flag_offset] |= (uint8_t)point_layout_flags(layout, TAG_INFINITY);
}

static bool is_valid(const struct point_source *source, const uint8_t *point, wmsm_check check) {
    const struct point_source alone = {source->group, source->layout, point, 1};
    return points_decode(&alone, 0, 1, check, NULL, NULL) == WMSM_OK;
}

/* The rest take a compressed point. About half of all values are a coordinate of a point, and most
 * points lie outside the subgroup. */

static void leave_no_root(const struct point_source *source, uint8_t *point) {
    for (int tries = 0; tries < 256 && is_valid(source, point, WMSM_CHECK_CURVE); tries++)
        point[0]++;
}

static void leave_subgroup(const struct point_source *source, uint8_t *point) {
    for (int tries = 0; tries < 256; tries++) {
        point[0]++;
        if (is_valid(source, point, WMSM_CHECK_CURVE) &&
            !is_valid(source, point, WMSM_CHECK_SUBGROUP))
            return;
    }
}

/* Only a small coordinate stays clear of the flag bits when p is added. */
static void add_modulus_to_small(const struct point_source *source, uint8_t *point) {
    const struct group *group = source->group;
    memset(point, 0, source->layout.bytes);
    for (uint8_t value = 1; value != 0; value++) {
        point[0] = value;
        if (is_valid(source, point, WMSM_CHECK_CURVE)) break;
    }
    const natural small = natural_of(point[0]);
    const natural unreduced = natural_add(&small, &group->constants()->p);
    memcpy(point, unreduced.words, group->element_bytes);
}

static const struct flaw {
    const char *name;
    void (*spoil)(const struct point_source *, uint8_t *point);
    loader_set loader; /* that finds it */
    uint32_t padding;
    bool in_flags; /* which an Edwards point does not have */
} flaws[FLAWS] = {
    {"off the curve", flip_a_bit, 0, 0, false},
    {"with a coordinate above p", add_modulus, 0, 0, false},
    {"with padding that is not zero", fill_padding, 0, 2, false},
    {"with invalid flags", set_every_flag, 0, 0, true},
    {"that is finite and flagged as infinity", flag_as_infinity, 0, 0, true},
    {"that does not decompress", leave_no_root, LOADER_DECOMPRESS, 0, false},
    {"with a coordinate above p", add_modulus_to_small, LOADER_DECOMPRESS, 0, false},
    {"with invalid flags", set_every_flag, LOADER_DECOMPRESS, 0, true},
    {"that is finite and flagged as infinity", flag_as_infinity, LOADER_DECOMPRESS, 0, true},
    {"outside the subgroup", leave_subgroup, LOADER_SUBGROUP, 0, false},
};

static wmsm_status make_source(const struct group *group, const struct flaw *flaw, bool compressed,
                               struct point_source *source, wmsm_error *error) {
    const wmsm_encoding encoding = {
        .element_bytes = group->element_bytes + flaw->padding,
        .flags = compressed || flaw->in_flags ? WMSM_FLAGS_ARKWORKS : WMSM_FLAGS_NONE,
        .compressed = compressed,
    };
    *source = (struct point_source){.group = group, .count = 1};
    return point_layout_resolve(group, &encoding, &source->layout, error);
}

/* An outsider is found in compressed form, but must load without the kernel that decompresses. */
static wmsm_status make_bad_point(const struct group *group, const struct flaw *flaw,
                                  struct point_source *source, uint8_t *point, wmsm_error *error) {
    uint64_t host_point[MAX_POINT_WORDS];
    group_generator(group, host_point);
    TRY(make_source(group, flaw, flaw->loader != 0, source, error));
    points_encode(group, &source->layout, host_point, 1, point);
    flaw->spoil(source, point);
    if (flaw->loader != LOADER_SUBGROUP) return WMSM_OK;

    source->bytes = point;
    TRY(points_decode(source, 0, 1, WMSM_CHECK_CURVE, host_point, error));
    TRY(make_source(group, flaw, false, source, error));
    points_encode(group, &source->layout, host_point, 1, point);
    return WMSM_OK;
}

wmsm_status bad_points_init(struct bad_points *bad, const struct variant *variant,
                            loader_set loaders, unsigned index, wmsm_error *error) {
    const struct group *group = variant->group;
    const struct flaw *flaw = &flaws[index];
    bad->flaw = NULL;
    if (flaw->loader & ~loaders || (flaw->in_flags && group->shape == SHAPE_EDWARDS))
        return WMSM_OK;

    struct point_source source;
    uint8_t point[WMSM_MAX_POINT_BYTES];
    TRY(make_bad_point(group, flaw, &source, point, error));
    const size_t bytes = source.layout.stride;
    uint64_t host_point[MAX_POINT_WORDS];
    group_point identity;
    group->set_identity(&identity);
    group->to_host_point(&identity, host_point);
    points_encode(group, &source.layout, host_point, 1, bad->bytes);
    for (size_t i = 1; i < BAD_LOAD_POINTS; i++)
        memcpy(bad->bytes + i * bytes, i + 1 < BAD_LOAD_POINTS ? bad->bytes : point, bytes);

    bad->flaw = flaw->name;
    bad->load = (struct gpu_load){
        .variant = *variant,
        .source = {group, source.layout, bad->bytes, BAD_LOAD_POINTS},
        .check = flaw->loader == LOADER_SUBGROUP ? WMSM_CHECK_SUBGROUP : WMSM_CHECK_CURVE,
        .copies = 1,
        .chunk = BAD_LOAD_CHUNK,
    };
    return WMSM_OK;
}
