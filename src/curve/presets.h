/* The named encodings. */
#ifndef WMSM_CURVE_PRESETS_H
#define WMSM_CURVE_PRESETS_H

#include "curve/point_codec.h"

/* NULL past the last. */
const char *preset_name(uint32_t index);

/* Fails if the name is unknown, or if that encoding cannot hold this group's points. */
wmsm_status preset_find(const char *name, const struct group *group, wmsm_encoding *encoding,
                        wmsm_error *error);

/* Call after a failure to decode `source`. If `error` is a WMSM_ERROR_POINT, and the leading points
 * fit some preset but not the source's own layout, the message gains that preset's name. */
void preset_suggest(const struct point_source *source, wmsm_error *error);

#endif
