/* The library's curves, by name and by id. */
#ifndef WMSM_CLI_CURVES_H
#define WMSM_CLI_CURVES_H

#include "base/arguments.h"

#define NO_CURVE ((wmsm_curve)0)
#define SCALAR_BYTES 32

/* NULL for NO_CURVE and past the last. The first call is not thread-safe. */
const wmsm_curve_info *curve_info(wmsm_curve curve);
const char *curve_name(wmsm_curve curve);

bool curve_has_transforms(wmsm_curve curve);
/* Whether the list has every curve. */
bool curves_are_all(const struct list *curves);

/* The size of a point in the encoding "le". */
size_t plain_point_bytes(wmsm_curve curve);

/* --curve NAME, and --curve NAME,NAME or "all". */
wmsm_curve option_curve(const struct arguments *arguments, wmsm_curve fallback);
struct list option_curves(const struct arguments *arguments, const char *fallback);

#endif
