#include "groth16/decode.h"

#include <inttypes.h>
#include <string.h>

#include "base/error.h"
#include "curve/registry.h"
#include "msm/cpu/cpu.h"

wmsm_status proof_layouts_resolve(const struct group *g1, const wmsm_encoding *encoding,
                                  struct proof_layouts *layouts, wmsm_error *error) {
    wmsm_encoding packed = *encoding;
    packed.point_stride = 0;
    TRY(point_layout_resolve(g1, encoding, &layouts->g1, error));
    return point_layout_resolve(group_find(pairing_find(g1->id)->g2), &packed, &layouts->g2, error);
}

/* The codec says "point N: cause". */
static const char *cause_of(const wmsm_error *error) {
    const char *colon = strstr(error->message, ": ");
    return colon ? colon + 2 : error->message;
}

wmsm_status decode_point(const struct group *group, const struct point_layout *layout,
                         const char *name, const void *bytes, wmsm_check check, void *host_point,
                         wmsm_error *error) {
    const struct point_source source = {group, *layout, bytes, 1};
    wmsm_error own;
    if (points_decode(&source, 0, 1, check, host_point, &own) == WMSM_OK) return WMSM_OK;
    return fail(error, own.status, "%s: %s", name, cause_of(&own));
}

wmsm_status decode_points(struct pool *pool, const struct point_source *source, const char *name,
                          uint64_t first, wmsm_check check, void *host_points, wmsm_error *error) {
    wmsm_error own;
    if (cpu_load(pool, source, check, host_points, &(struct control){0}, &own) == WMSM_OK)
        return WMSM_OK;
    error_describe(error, own.status, "%s, point %" PRIu64 ": %s", name, first + own.index,
                   cause_of(&own));
    if (error) error->index = first + own.index;
    return own.status;
}

wmsm_status decode_verifier(const struct verifying_points *points, struct pool *pool,
                            struct verifier *verifier, wmsm_error *error) {
    const struct group *g1 = verifier->g1, *g2 = verifier->g2;
    const struct point_layout *layout = &points->layouts.g2;
    const struct point_source ic = {g1, points->layouts.g1, points->ic, points->public_count + 1};
    TRY(decode_point(g1, &ic.layout, "alpha", points->alpha, WMSM_CHECK_SUBGROUP, verifier->alpha,
                     error));
    TRY(decode_point(g2, layout, "beta", points->beta, WMSM_CHECK_CURVE, verifier->beta, error));
    TRY(decode_point(g2, layout, "delta", points->delta, WMSM_CHECK_CURVE, verifier->delta, error));
    if (!points->gamma) return WMSM_OK;
    TRY(decode_point(g2, layout, "gamma", points->gamma, WMSM_CHECK_CURVE, verifier->gamma, error));
    return decode_points(pool, &ic, "IC", 0, WMSM_CHECK_SUBGROUP, verifier->ic, error);
}
