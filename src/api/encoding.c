#include <wmsm/encoding.h>

#include "api/curves.h"
#include "api/sized.h"
#include "curve/presets.h"

/* Points pass through the stack this many at a time. */
enum { BLOCK = 32, BLOCK_WORDS = BLOCK * MAX_POINT_WORDS };

const char *wmsm_encoding_name(uint32_t index) { return preset_name(index); }

wmsm_status wmsm_encoding_preset(const char *name, wmsm_curve curve, wmsm_encoding *encoding,
                                 wmsm_error *error) {
    const struct group *group;
    wmsm_encoding whole;
    REQUIRE(name, error);
    REQUIRE(encoding, error);
    TRY(curve_resolve(curve, &group, error));
    TRY(preset_find(name, group, &whole, error));
    return SIZED_WRITE(wmsm_encoding, encoding, &whole, error);
}

wmsm_status wmsm_encoding_sizes(wmsm_curve curve, const wmsm_encoding *encoding,
                                size_t *point_bytes, size_t *scalar_bytes, wmsm_error *error) {
    const struct group *group;
    struct point_layout points;
    struct scalar_layout scalars;
    TRY(curve_resolve(curve, &group, error));
    TRY(encoding_resolve(group, encoding, &points, &scalars, error));
    if (point_bytes) *point_bytes = points.bytes;
    if (scalar_bytes) *scalar_bytes = scalars.bytes;
    return WMSM_OK;
}

static wmsm_status source_of(wmsm_curve curve, const wmsm_encoding *encoding, const void *points,
                             size_t count, struct point_source *source, wmsm_error *error) {
    *source = (struct point_source){.bytes = points, .count = count};
    if (count > 0) REQUIRE(points, error);
    TRY(curve_resolve(curve, &source->group, error));
    return encoding_resolve(source->group, encoding, &source->layout, NULL, error);
}

static wmsm_status decode_block(const struct point_source *source, size_t first, size_t count,
                                wmsm_check check, uint64_t *block, wmsm_error *error) {
    const wmsm_status status = points_decode(source, first, count, check, block, error);
    if (status != WMSM_OK) preset_suggest(source, error);
    return status;
}

wmsm_status wmsm_points_convert(wmsm_curve curve, const wmsm_encoding *from, const void *points,
                                size_t count, wmsm_check check, const wmsm_encoding *to, void *out,
                                wmsm_error *error) {
    struct point_source source;
    struct point_layout target;
    TRY(source_of(curve, from, points, count, &source, error));
    TRY(encoding_resolve(source.group, to, &target, NULL, error));
    if ((uint32_t)check > WMSM_CHECK_NONE)
        return fail(error, WMSM_ERROR_ARGUMENT, "unknown check %d", (int)check);
    for (size_t first = 0; first < count; first += BLOCK) {
        uint64_t block[BLOCK_WORDS];
        const size_t size = MIN(count - first, BLOCK);
        TRY(decode_block(&source, first, size, check, block, error));
        if (out)
            points_encode(source.group, &target, block, size,
                          (uint8_t *)out + first * target.stride);
    }
    return WMSM_OK;
}

wmsm_status wmsm_points_sum(wmsm_curve curve, const wmsm_encoding *encoding, const void *points,
                            size_t count, void *sum, wmsm_error *error) {
    struct point_source source;
    REQUIRE(sum, error);
    TRY(source_of(curve, encoding, points, count, &source, error));
    const struct group *group = source.group;
    uint64_t point[MAX_POINT_WORDS];
    group_point total;
    group->set_identity(&total);
    for (size_t i = 0; i < count; i++) {
        TRY(decode_block(&source, i, 1, WMSM_CHECK_CURVE, point, error));
        if (!group_is_infinity(group, point))
            group->add_operand(&total, (struct operand){.point = point});
    }
    group->to_host_point(&total, point);
    points_encode(group, &source.layout, point, 1, sum);
    return WMSM_OK;
}
