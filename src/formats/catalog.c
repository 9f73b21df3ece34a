#include "formats/catalog.h"

#include <stdio.h>

#include "base/integer.h"
#include "curve/presets.h"

wmsm_section *catalog_add(struct catalog *catalog, const char *name, const struct group *group,
                          const char *preset, uint64_t offset, uint64_t count) {
    wmsm_section *section = &catalog->sections[catalog->count];
    wmsm_encoding *encoding = &catalog->encodings[catalog->count++];
    (void)preset_find(preset, group, encoding, NULL);
    *section = (wmsm_section){sizeof *section, group->id, .count = count, .offset = offset,
                              .encoding = encoding};
    snprintf(section->name, sizeof section->name, "%s", name);
    snprintf(section->preset, sizeof section->preset, "%s", preset);
    return section;
}

static struct point_layout preset_layout(const char *preset, const struct group *group) {
    wmsm_encoding encoding = {0};
    struct point_layout layout = {0};
    (void)preset_find(preset, group, &encoding, NULL);
    (void)point_layout_resolve(group, &encoding, &layout, NULL);
    return layout;
}

size_t preset_point_bytes(const char *preset, const struct group *group) {
    return preset_layout(preset, group).stride;
}

size_t count_valid_points(const char *preset, const struct group *group, const uint8_t *bytes,
                          size_t size, uint64_t count) {
    const struct point_source source = {group, preset_layout(preset, group), bytes, count};
    size_t valid = 0;
    while (valid < MIN(count, SAMPLED_POINTS) && (valid + 1) * source.layout.stride <= size) {
        uint64_t point[MAX_POINT_WORDS];
        if (points_decode(&source, valid, 1, WMSM_CHECK_SUBGROUP, point, NULL) != WMSM_OK ||
            (valid == 0 && group_is_infinity(group, point)))
            break;
        valid++;
    }
    return valid;
}
