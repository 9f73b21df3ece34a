/* Verifiers, and verifying proofs. A wmsm_groth16_verifier is a `struct verifier` by another name.
 */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "api/arguments.h"
#include "api/groth16.h"
#include "api/job.h"
#include "groth16/jobs/verify.h"

wmsm_status wmsm_groth16_verifier_create(const wmsm_groth16_verifying_key *points,
                                         wmsm_groth16_verifier **verifier, wmsm_error *error) {
    REQUIRE(verifier, error);
    *verifier = NULL;
    struct verifying_points resolved;
    struct verifier *made;
    TRY(verifying_key_read(&resolved, points, false, error));
    TRY(verifier_create(resolved.g1->id, resolved.public_count, &made, error));
    wmsm_status status = decode_verifier(&resolved, NULL, made, error);
    if (status == WMSM_OK) status = verifier_prepare(made, error);
    if (status == WMSM_OK)
        *verifier = (wmsm_groth16_verifier *)made;
    else
        free(made);
    return status;
}

wmsm_status wmsm_groth16_verifier_from_key(const wmsm_groth16_key *key,
                                           wmsm_groth16_verifier **verifier, wmsm_error *error) {
    REQUIRE(verifier, error);
    *verifier = NULL;
    const struct proving_key *host;
    TRY(loaded_key(key, &host, error));
    if (!host->can_verify)
        return fail(error, WMSM_ERROR_ARGUMENT, "the key was made without gamma and IC");
    *verifier = malloc(verifier_bytes(host->verifier));
    if (!*verifier) return fail_memory(error);
    memcpy(*verifier, host->verifier, verifier_bytes(host->verifier));
    return WMSM_OK;
}

static wmsm_status layouts_read(struct proof_layouts *layouts, const struct verifier *verifier,
                                const wmsm_encoding *given, wmsm_error *error) {
    wmsm_encoding encoding;
    TRY(SIZED_READ(wmsm_encoding, &encoding, given, error));
    return proof_layouts_resolve(verifier->g1, &encoding, layouts, error);
}

wmsm_status wmsm_groth16_verifier_export(const wmsm_groth16_verifier *verifier,
                                         const wmsm_encoding *point_encoding, void *g1_points,
                                         void *g2_points, wmsm_error *error) {
    REQUIRE(verifier, error);
    REQUIRE(g1_points, error);
    REQUIRE(g2_points, error);
    const struct verifier *own = (const struct verifier *)verifier;
    const uint64_t *const in_g2[] = {own->beta, own->gamma, own->delta};
    struct proof_layouts layouts;
    TRY(layouts_read(&layouts, own, point_encoding, error));
    points_encode(own->g1, &layouts.g1, own->alpha, 1, g1_points);
    points_encode(own->g1, &layouts.g1, own->ic, (size_t)own->public_count + 1,
                  (uint8_t *)g1_points + layouts.g1.stride);
    for (size_t i = 0; i < COUNT_OF(in_g2); i++)
        points_encode(own->g2, &layouts.g2, in_g2[i], 1,
                      (uint8_t *)g2_points + i * layouts.g2.stride);
    return WMSM_OK;
}

void wmsm_groth16_verifier_destroy(wmsm_groth16_verifier *verifier) { free(verifier); }

static wmsm_status create(wmsm_context *context, const wmsm_groth16_verify_request *given,
                          wmsm_job **job, wmsm_error *error) {
    REQUIRE(context, error);
    wmsm_groth16_verify_request request;
    TRY(sized_check("wmsm_groth16_verify_request", given, error));
    TRY(SIZED_READ(wmsm_groth16_verify_request, &request, given, error));
    TRY(at_most("reserved", request.reserved, 0, error));
    REQUIRE(request.verifier, error);
    REQUIRE(request.a, error);
    REQUIRE(request.b, error);
    REQUIRE(request.c, error);
    if (request.public_count) REQUIRE(request.public_signals, error);

    const struct verifier *verifier = (const struct verifier *)request.verifier;
    if (request.public_count != verifier->public_count)
        return fail(error, WMSM_ERROR_ARGUMENT,
                    "the key takes %" PRIu32 " public signals, not %" PRIu64,
                    verifier->public_count, request.public_count);
    struct claim claim = {.verifier = verifier,
                          .signals = request.public_signals,
                          .a = request.a,
                          .b = request.b,
                          .c = request.c};
    TRY(layouts_read(&claim.layouts, verifier, request.point_encoding, error));
    TRY(encoding_resolve(verifier->g1, request.scalar_encoding, NULL, &claim.signal_layout, error));
    return verify_job_create(context, &claim, job, error);
}

wmsm_status wmsm_groth16_verify(wmsm_context *context, const wmsm_groth16_verify_request *request,
                                wmsm_error *error) {
    wmsm_job *job;
    TRY(create(context, request, &job, error));
    return job_complete(job, NULL, error);
}

wmsm_status wmsm_groth16_verify_start(wmsm_context *context,
                                      const wmsm_groth16_verify_request *request, wmsm_job **job,
                                      wmsm_error *error) {
    REQUIRE(job, error);
    *job = NULL;
    return job_launch(create(context, request, job, error), job);
}
