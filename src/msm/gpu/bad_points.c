#include "msm/gpu/bad_points.h"

#include <string.h>

#include "base/error.h"
#include "base/integer.h"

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

/* The first value past the table of tags. */
static void overfill_bool(const struct point_source *source, uint8_t *point) {
    point[source->layout.flag_offset] = COUNT_OF(source->layout.tags);
}

static bool is_valid(const struct point_source *source, const uint8_t *point) {
    const struct point_source alone = {source->group, source->layout, point, 1};
    return points_decode(&alone, 0, 1, WMSM_CHECK_CURVE, NULL, NULL) == WMSM_OK;
}

/* These two take a compressed point. About half of all values are a coordinate of a point. */

static void leave_no_root(const struct point_source *source, uint8_t *point) {
    for (int tries = 0; tries < 256 && is_valid(source, point); tries++) point[0]++;
}

/* Only a small coordinate stays clear of the flag bits when p is added. */
static void add_modulus_to_small(const struct point_source *source, uint8_t *point) {
    const struct group *group = source->group;
    memset(point, 0, source->layout.bytes);
    for (uint8_t value = 1; value != 0; value++) {
        point[0] = value;
        if (is_valid(source, point)) break;
    }
    const natural small = natural_of(point[0]);
    const natural unreduced = natural_add(&small, &group->constants()->p);
    memcpy(point, unreduced.words, group->element_bytes);
}

enum form { PLAIN, PADDED, FLAGGED, WITH_BOOL, COMPRESSED };

static const struct flaw {
    const char *name;
    void (*spoil)(const struct point_source *, uint8_t *point); /* NULL: take an outsider */
    enum form form;
    bool marks_infinity; /* as no Edwards point can */
} flaws[FLAWS] = {
    {"off the curve", flip_a_bit, PLAIN, false},
    {"with a coordinate above p", add_modulus, PLAIN, false},
    {"with padding that is not zero", fill_padding, PADDED, false},
    {"with invalid flags", set_every_flag, FLAGGED, true},
    {"that is finite and flagged as infinity", flag_as_infinity, FLAGGED, true},
    {"with an invalid bool", overfill_bool, WITH_BOOL, true},
    {"that does not decompress", leave_no_root, COMPRESSED, false},
    {"with a coordinate above p", add_modulus_to_small, COMPRESSED, false},
    {"with invalid flags", set_every_flag, COMPRESSED, true},
    {"that is finite and flagged as infinity", flag_as_infinity, COMPRESSED, true},
    {"outside the subgroup", NULL, PLAIN, false},
};

static wmsm_status make_source(const struct group *group, enum form form,
                               struct point_source *source, wmsm_error *error) {
    const wmsm_encoding encoding = {
        .element_bytes = group->element_bytes + (form == PADDED ? 2 : 0),
        .infinity = form == WITH_BOOL ? WMSM_INFINITY_BOOL : WMSM_INFINITY_ZEROS,
        .flags = form == FLAGGED || form == COMPRESSED ? WMSM_FLAGS_ARKWORKS : WMSM_FLAGS_NONE,
        .compressed = form == COMPRESSED,
    };
    *source = (struct point_source){.group = group, .count = 1};
    return point_layout_resolve(group, &encoding, &source->layout, error);
}

/* Most points of such a curve are outsiders. */
wmsm_status find_outsider(const struct group *group, uint64_t *host_point, wmsm_error *error) {
    uint8_t point[WMSM_MAX_POINT_BYTES] = {0};
    struct point_source source;
    TRY(make_source(group, COMPRESSED, &source, error));
    source.bytes = point;
    for (point[0] = 2; point[0] != 0; point[0]++)
        if (points_decode(&source, 0, 1, WMSM_CHECK_CURVE, host_point, NULL) == WMSM_OK &&
            !group->is_in_subgroup(host_point))
            return WMSM_OK;
    return fail(error, WMSM_ERROR_ARGUMENT, "%s seems to have prime order", group->name);
}

static wmsm_status make_bad_point(const struct group *group, const struct flaw *flaw,
                                  struct point_source *source, uint8_t *point, wmsm_error *error) {
    uint64_t host_point[MAX_POINT_WORDS];
    group_generator(group, host_point);
    if (!flaw->spoil) TRY(find_outsider(group, host_point, error));
    TRY(make_source(group, flaw->form, source, error));
    points_encode(group, &source->layout, host_point, 1, point);
    if (flaw->spoil) flaw->spoil(source, point);
    return WMSM_OK;
}

static bool applies(const struct flaw *flaw, const struct group *group, loader_set loaders) {
    if (flaw->marks_infinity && group->shape == SHAPE_EDWARDS) return false;
    if (flaw->form == COMPRESSED) return loaders & LOADER_DECOMPRESS;
    return flaw->spoil || loaders & LOADER_SUBGROUP;
}

wmsm_status bad_points_init(struct bad_points *bad, const struct variant *variant,
                            loader_set loaders, unsigned index, wmsm_error *error) {
    const struct group *group = variant->group;
    const struct flaw *flaw = &flaws[index];
    bad->flaw = NULL;
    if (!applies(flaw, group, loaders)) return WMSM_OK;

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
        .check = flaw->spoil ? WMSM_CHECK_CURVE : WMSM_CHECK_SUBGROUP,
        .copies = 1,
        .chunk = BAD_LOAD_CHUNK,
    };
    return WMSM_OK;
}
