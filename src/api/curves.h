/* From a caller's curve id and encoding to what the core works with. */
#ifndef WMSM_API_CURVES_H
#define WMSM_API_CURVES_H

#include "curve/point_layout.h"
#include "msm/batch.h"

wmsm_status curve_resolve(wmsm_curve curve, const struct group **group, wmsm_error *error);

/* `encoding` is the caller's: it may be NULL or of another size. Either output may be NULL. */
wmsm_status encoding_resolve(const struct group *group, const wmsm_encoding *encoding,
                             struct point_layout *points, struct scalar_layout *scalars,
                             wmsm_error *error);

#endif
