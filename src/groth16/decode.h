/* Points of keys and proofs from a caller's bytes, with failures that name the part. */
#ifndef WMSM_GROTH16_DECODE_H
#define WMSM_GROTH16_DECODE_H

#include "curve/point_codec.h"
#include "groth16/verifier.h"

/* One encoding, resolved for both groups of a pairing. Its stride applies to G1 alone. */
struct proof_layouts {
    struct point_layout g1, g2;
};

/* `encoding` is whole: no NULL, no older size. */
wmsm_status proof_layouts_resolve(const struct group *g1, const wmsm_encoding *encoding,
                                  struct proof_layouts *layouts, wmsm_error *error);

/* One point: "delta: not on the curve". */
wmsm_status decode_point(const struct group *group, const struct point_layout *layout,
                         const char *name, const void *bytes, wmsm_check check, void *host_point,
                         wmsm_error *error);

/* Points `first` and on of the array `name`, which are all that `source` holds:
 * "B2, point 7: not on the curve". */
wmsm_status decode_points(struct pool *pool, const struct point_source *source, const char *name,
                          uint64_t first, wmsm_check check, void *host_points, wmsm_error *error);

/* A caller's verifying key, with its encoding resolved. */
struct verifying_points {
    const struct group *g1;
    uint64_t public_count;
    struct proof_layouts layouts;
    const void *alpha, *beta, *gamma, *delta, *ic; /* gamma and IC may both be NULL */
};

/* Fills in a new verifier's points, ready for verifier_prepare. */
wmsm_status decode_verifier(const struct verifying_points *points, struct pool *pool,
                            struct verifier *verifier, wmsm_error *error);

#endif
