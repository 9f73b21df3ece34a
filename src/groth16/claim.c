#include "groth16/claim.h"

#include <stdlib.h>

#include "groth16/witness.h"

/* verifier_check tests the points; this only decodes them. */
static wmsm_status decode_proof(const struct claim *claim, struct proof *proof, wmsm_error *error) {
    const struct verifier *verifier = claim->verifier;
    const struct {
        const char *name;
        const struct group *group;
        const struct point_layout *layout;
        const void *from;
        uint64_t *to;
    } points[] = {
        {"point A of the proof", verifier->g1, &claim->layouts.g1, claim->a, proof->a},
        {"point B of the proof", verifier->g2, &claim->layouts.g2, claim->b, proof->b},
        {"point C of the proof", verifier->g1, &claim->layouts.g1, claim->c, proof->c},
    };
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        const wmsm_status status =
            decode_point(points[i].group, points[i].layout, points[i].name, points[i].from,
                         WMSM_CHECK_NONE, points[i].to, error);
        if (status != WMSM_OK && error) error->index = i;
        TRY(status);
    }
    return WMSM_OK;
}

wmsm_status claim_verify(const struct claim *claim, struct pool *pool, struct control *control,
                         wmsm_error *error) {
    const struct verifier *verifier = claim->verifier;
    const struct scalar_source source = {.order = &verifier->g1->constants()->r,
                                         .layout = signal_layout(claim->signal_layout),
                                         .bytes = claim->signals};
    struct proof proof = {0};
    struct miller_value statement;
    TRY(decode_proof(claim, &proof, error));
    uint64_t *signals = calloc((size_t)verifier->public_count + 1, SCALAR_BYTES);
    if (!signals) return fail_memory(error);
    wmsm_status status = signals_read(&source, 0, verifier->public_count, signals, error);
    if (status == WMSM_OK)
        status = verifier_statement(verifier, pool, signals, &statement, control, error);
    free(signals);
    return status == WMSM_OK ? verifier_check(verifier, pool, &statement, &proof, error) : status;
}
