#include "api/groth16.h"

#include "api/arguments.h"
#include "groth16/jobs/key.h"

wmsm_status groth16_curve_resolve(wmsm_curve curve, const struct group **g1, wmsm_error *error) {
    TRY(curve_resolve(curve, g1, error));
    if (pairing_find(curve)) return WMSM_OK;
    return fail(error, WMSM_ERROR_ARGUMENT, "Groth16 needs the curve bn254 or bls12-381, not %s",
                (*g1)->name);
}

wmsm_status verifying_key_read(struct verifying_points *points,
                               const wmsm_groth16_verifying_key *given, bool may_be_partial,
                               wmsm_error *error) {
    wmsm_groth16_verifying_key key;
    wmsm_encoding encoding;
    TRY(sized_check("wmsm_groth16_verifying_key", given, error));
    TRY(SIZED_READ(wmsm_groth16_verifying_key, &key, given, error));
    TRY(SIZED_READ(wmsm_encoding, &encoding, key.point_encoding, error));
    REQUIRE(key.alpha, error);
    REQUIRE(key.beta, error);
    REQUIRE(key.delta, error);
    if (!may_be_partial || key.gamma || key.ic) {
        REQUIRE(key.gamma, error);
        REQUIRE(key.ic, error);
    }
    *points = (struct verifying_points){.public_count = key.public_count,
                                        .alpha = key.alpha,
                                        .beta = key.beta,
                                        .gamma = key.gamma,
                                        .delta = key.delta,
                                        .ic = key.ic};
    TRY(groth16_curve_resolve(key.curve, &points->g1, error));
    return proof_layouts_resolve(points->g1, &encoding, &points->layouts, error);
}

wmsm_status loaded_key(const wmsm_groth16_key *key, const struct proving_key **host,
                       wmsm_error *error) {
    REQUIRE(key, error);
    *host = key->host;
    if (*host) return WMSM_OK;
    return fail(error, WMSM_ERROR_ARGUMENT, "the key is still loading, or has failed to load");
}
