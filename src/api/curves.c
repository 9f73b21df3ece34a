#include "api/curves.h"

#include <stdio.h>
#include <string.h>

#include "api/sized.h"
#include "curve/registry.h"

wmsm_status curve_resolve(wmsm_curve curve, const struct group **group, wmsm_error *error) {
    *group = group_find(curve);
    return *group ? WMSM_OK : fail(error, WMSM_ERROR_ARGUMENT, "unknown curve id %d", (int)curve);
}

wmsm_status encoding_resolve(const struct group *group, const wmsm_encoding *encoding,
                             struct point_layout *points, struct scalar_layout *scalars,
                             wmsm_error *error) {
    wmsm_encoding whole;
    TRY(SIZED_READ(wmsm_encoding, &whole, encoding, error));
    if (points) TRY(point_layout_resolve(group, &whole, points, error));
    if (scalars) TRY(scalar_layout_resolve(&whole, scalars, error));
    return WMSM_OK;
}

wmsm_status wmsm_curve_describe(wmsm_curve curve, wmsm_curve_info *info, wmsm_error *error) {
    const struct group *group;
    REQUIRE(info, error);
    TRY(curve_resolve(curve, &group, error));
    const struct group_constants *constants = group->constants();
    wmsm_curve_info whole = {
        .element_bytes = group->element_bytes,
        .degree = group->degree,
        .order_bits = natural_bits(&constants->r),
        .prime_order = group->prime_order,
        .edwards = group->shape == SHAPE_EDWARDS,
    };
    memcpy(whole.modulus, constants->p.words, sizeof whole.modulus);
    memcpy(whole.order, constants->r.words, sizeof whole.order);
    snprintf(whole.name, sizeof whole.name, "%s", group->name);
    return SIZED_WRITE(wmsm_curve_info, info, &whole, error);
}

wmsm_status wmsm_curve_find(const char *name, wmsm_curve *curve, wmsm_error *error) {
    REQUIRE(name, error);
    REQUIRE(curve, error);
    char known[sizeof error->message] = "";
    for (wmsm_curve id = WMSM_BN254; group_name(id); id++) {
        if (strcmp(group_name(id), name) == 0) {
            *curve = id;
            return WMSM_OK;
        }
        const size_t length = strlen(known);
        snprintf(known + length, sizeof known - length, "%s%s", length ? ", " : "", group_name(id));
    }
    return fail(error, WMSM_ERROR_ARGUMENT, "unknown curve \"%.40s\"; the curves are %s", name,
                known);
}
