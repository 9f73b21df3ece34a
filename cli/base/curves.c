#include "base/curves.h"

#include <wmsm/ntt.h>

const wmsm_curve_info *curve_info(wmsm_curve curve) {
    static wmsm_curve_info infos[MAX_LIST];
    if (curve == NO_CURVE || curve >= MAX_LIST) return NULL;
    wmsm_curve_info *info = &infos[curve];
    if (!info->name[0]) {
        *info = WMSM_INIT(wmsm_curve_info);
        if (wmsm_curve_describe(curve, info, NULL) != WMSM_OK) return NULL;
    }
    return info;
}

const char *curve_name(wmsm_curve curve) {
    const wmsm_curve_info *info = curve_info(curve);
    return info ? info->name : NULL;
}

bool curve_has_transforms(wmsm_curve curve) {
    uint8_t root[SCALAR_BYTES];
    return wmsm_ntt_root(curve, WMSM_NTT_ARKWORKS, 1, root, NULL) == WMSM_OK;
}

bool curves_are_all(const struct list *curves) {
    for (wmsm_curve curve = 1; curve_name(curve); curve++) {
        bool listed = false;
        for (uint32_t i = 0; i < curves->count; i++) listed |= curves->items[i] == curve;
        if (!listed) return false;
    }
    return true;
}

size_t plain_point_bytes(wmsm_curve curve) {
    const wmsm_curve_info *info = curve_info(curve);
    return (size_t)2 * info->degree * info->element_bytes;
}

/* Ids count from 1, and choices from 0. */
static const char *choice_name(uint32_t index) { return curve_name((wmsm_curve)(index + 1)); }

wmsm_curve option_curve(const struct arguments *arguments, wmsm_curve fallback) {
    if (!option_given(arguments, "curve")) return fallback;
    return (wmsm_curve)(option_choice(arguments, "curve", choice_name, 0) + 1);
}

struct list option_curves(const struct arguments *arguments, const char *fallback) {
    struct list curves = parse_choices("curve", option_text(arguments, "curve", fallback),
                                       choice_name, arguments->failure);
    for (uint32_t i = 0; i < curves.count; i++) curves.items[i]++;
    return curves;
}
