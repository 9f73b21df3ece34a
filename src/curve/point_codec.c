#include "curve/point_codec.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"

enum { CAUSE_BYTES = 128 };

/* A layout, and the constants that decoding or encoding under it needs. */
struct codec {
    const struct group *group;
    const struct point_layout *layout;
    unsigned words;      /* of an element */
    unsigned first, end; /* the elements that are stored, among x.c0 [x.c1] y.c0 [y.c1] */
    unsigned sign_first; /* the first element of the coordinate whose sign the flags give */
    uint64_t p[MAX_ELEMENT_WORDS];
    bool converts;        /* the stored Montgomery factor differs from the host's */
    field_element factor; /* if so, multiplying by this converts an element */
};

/* Converting an element multiplies it by 2^exponent mod p. */
static struct codec codec_of(const struct group *group, const struct point_layout *layout,
                             int exponent) {
    const bool edwards = group->shape == SHAPE_EDWARDS;
    const natural *p = &group->constants()->p;
    struct codec codec = {
        .group = group,
        .layout = layout,
        .words = group->element_bytes / 8,
        .first = layout->compressed && edwards ? group->degree : 0,
        .end = layout->compressed && !edwards ? group->degree : 2 * group->degree,
        .sign_first = edwards ? 0 : group->degree,
        .converts = exponent != 0,
    };
    natural_to_words(codec.p, codec.words, p);
    if (codec.converts) codec.factor = field_power_of_two(group->base_field, exponent);
    return codec;
}

static uint32_t element_offset(const struct codec *codec, unsigned element) {
    const unsigned degree = codec->group->degree;
    return codec->layout->offsets[element >= degree][element & (degree - 1)];
}

static const char *element_name(const struct codec *codec, unsigned element) {
    static const char *const names[2][4] = {{"x", "y"}, {"x.c0", "x.c1", "y.c0", "y.c1"}};
    return names[codec->group->degree - 1][element];
}

static void convert(const struct codec *codec, uint64_t *point) {
    uint64_t *stored = point + codec->first * codec->words;
    if (codec->converts)
        codec->group->base_field->scale(stored, stored, &codec->factor, codec->end - codec->first);
}

static bool is_filled(const uint8_t *bytes, size_t count, uint8_t fill) {
    for (size_t i = 0; i < count; i++)
        if (bytes[i] != fill) return false;
    return true;
}

/* In Fp2, parity is that of c0 and size that of c1; if that half is zero, the other decides. */
static bool has_sign(const struct codec *codec, const uint64_t *host_point) {
    static const uint64_t to_plain[MAX_ELEMENT_WORDS] = {1};
    const unsigned n = codec->words, degree = codec->group->degree;
    uint64_t parts[2 * MAX_ELEMENT_WORDS] = {0}, twice[MAX_ELEMENT_WORDS];
    memcpy(parts, host_point + codec->sign_first * n, sizeof *parts * degree * n);
    codec->group->base_field->scale(parts, parts, to_plain, degree);
    if (codec->layout->sign_is_parity) return parts[words_are_zero(parts, n) ? n : 0] & 1;
    const uint64_t *judged = words_are_zero(parts + n, n) ? parts : parts + n;
    words_add(twice, judged, judged, n);
    return !words_less(twice, codec->p, n);
}

/* Decoding. A step that fails returns false and writes the reason to `cause`. */

#define REJECT(...) (snprintf(cause, CAUSE_BYTES, __VA_ARGS__), false)

static bool read_element(const struct codec *codec, const uint8_t *bytes, unsigned element,
                         bool is_finite, uint64_t *value, char *cause) {
    const struct point_layout *layout = codec->layout;
    const unsigned n = codec->words;
    const uint32_t offset = element_offset(codec, element);
    if (layout->big_endian)
        words_from_big_endian(value, bytes + offset, n);
    else
        memcpy(value, bytes + offset, sizeof *value * n);
    if (layout->flag_offset - offset < 8 * n) value[n - 1] &= ~((uint64_t)layout->flag_mask << 56);

    const uint32_t padding_offset = layout->big_endian ? offset - layout->padding : offset + 8 * n;
    if (!is_filled(bytes + padding_offset, layout->padding, 0))
        return REJECT("the padding of %s is not zero", element_name(codec, element));
    if (!is_finite && !words_are_zero(value, n))
        return REJECT("it is flagged as infinity, but %s is not zero",
                      element_name(codec, element));
    if (layout->unreduced && !words_less(value, codec->p, n)) words_sub(value, value, codec->p, n);
    if (!words_less(value, codec->p, n))
        return REJECT("coordinate %s is not below %sthe modulus p", element_name(codec, element),
                      layout->unreduced ? "twice " : "");
    return true;
}

static bool decompress(const struct codec *codec, bool sign, uint64_t *point, char *cause) {
    const char missing = codec->sign_first ? 'y' : 'x', stored = codec->sign_first ? 'x' : 'y';
    if (!codec->group->decompress(point))
        return REJECT("not on the curve: no point has this %c", stored);
    if (has_sign(codec, point) == sign) return true;
    const unsigned n = codec->words, degree = codec->group->degree;
    uint64_t *part = point + codec->sign_first * n;
    if (words_are_zero(part, degree * n))
        return REJECT("the sign flag is set, but %c is zero", missing);
    for (unsigned i = 0; i < degree; i++, part += n)
        if (!words_are_zero(part, n)) words_sub(part, codec->p, part, n);
    return true;
}

/* `point` comes in as zeros, which is infinity. */
static bool decode(const struct codec *codec, const uint8_t *bytes, wmsm_check check,
                   uint64_t *point, char *cause) {
    const struct point_layout *layout = codec->layout;
    const struct group *group = codec->group;
    if (layout->fill_is_infinity && is_filled(bytes, layout->bytes, layout->fill)) return true;

    const unsigned flags = bytes[layout->flag_offset] & layout->flag_mask;
    const unsigned value = flags >> layout->flag_shift;
    const unsigned tag = value < COUNT_OF(layout->tags) ? layout->tags[value] : TAG_INVALID;
    if (tag == TAG_INVALID)
        return REJECT("the flag bits 0x%02x in byte %u are not valid for %s point", flags,
                      layout->flag_offset, layout->compressed ? "a compressed" : "an uncompressed");
    if (tag == TAG_INFINITY_LOOSE) return true;
    for (unsigned element = codec->first; element < codec->end; element++)
        if (!read_element(codec, bytes, element, tag != TAG_INFINITY,
                          point + element * codec->words, cause))
            return false;
    if (tag == TAG_INFINITY) return true;

    convert(codec, point);
    if (layout->compressed) {
        if (!decompress(codec, tag == TAG_SIGNED, point, cause)) return false;
    } else if (check != WMSM_CHECK_NONE && !group->is_on_curve(point)) {
        return REJECT("not on the curve");
    }
    if (check == WMSM_CHECK_SUBGROUP && !group->prime_order && !group->is_in_subgroup(point))
        return REJECT("on the curve, but not in the prime-order subgroup");
    return true;
}

wmsm_status points_decode(const struct point_source *source, uint64_t first, size_t count,
                          wmsm_check check, void *host_points, wmsm_error *error) {
    const struct group *group = source->group;
    const struct point_layout *layout = &source->layout;
    const struct codec codec =
        codec_of(group, layout, (int)group->montgomery_bits - (int)layout->montgomery_bits);
    const size_t host_bytes = group_host_point_bytes(group);
    for (size_t i = 0; i < count; i++) {
        uint64_t point[MAX_POINT_WORDS] = {0};
        char cause[CAUSE_BYTES];
        if (!decode(&codec, source->bytes + (first + i) * layout->stride, check, point, cause)) {
            error_describe(error, WMSM_ERROR_POINT, "point %" PRIu64 ": %s", first + i, cause);
            if (error) error->index = first + i;
            return WMSM_ERROR_POINT;
        }
        if (host_points) memcpy((uint8_t *)host_points + i * host_bytes, point, host_bytes);
    }
    return WMSM_OK;
}

/* Encoding */

static void encode_infinity(const struct point_layout *layout, uint8_t *bytes) {
    memset(bytes, layout->fill, layout->bytes);
    if (layout->fill_is_infinity) return;
    const int strict = point_layout_flags(layout, TAG_INFINITY);
    const int loose = point_layout_flags(layout, TAG_INFINITY_LOOSE);
    bytes[layout->flag_offset] = (uint8_t)MAX(strict, loose);
}

static void encode_finite(const struct codec *codec, uint64_t *point, uint8_t *bytes) {
    const struct point_layout *layout = codec->layout;
    const unsigned n = codec->words;
    int flags = layout->flag_mask ? point_layout_flags(layout, TAG_SIGNED) : 0;
    if (layout->flag_mask && (flags < 0 || !has_sign(codec, point)))
        flags = point_layout_flags(layout, TAG_FINITE);

    convert(codec, point);
    memset(bytes, 0, layout->bytes);
    for (unsigned element = codec->first; element < codec->end; element++) {
        uint8_t *place = bytes + element_offset(codec, element);
        if (layout->big_endian)
            words_to_big_endian(place, point + element * n, n);
        else
            memcpy(place, point + element * n, sizeof *point * n);
    }
    bytes[layout->flag_offset] |= (uint8_t)flags;
}

void points_encode(const struct group *group, const struct point_layout *layout,
                   const void *host_points, size_t count, uint8_t *bytes) {
    const struct codec codec =
        codec_of(group, layout, (int)layout->montgomery_bits - (int)group->montgomery_bits);
    const size_t host_bytes = group_host_point_bytes(group);
    for (size_t i = 0; i < count; i++) {
        uint64_t point[MAX_POINT_WORDS] = {0};
        memcpy(point, (const uint8_t *)host_points + i * host_bytes, host_bytes);
        if (group->shape != SHAPE_EDWARDS && group_is_infinity(group, point))
            encode_infinity(layout, bytes + i * layout->stride);
        else
            encode_finite(&codec, point, bytes + i * layout->stride);
    }
}
