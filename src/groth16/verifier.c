#include "groth16/verifier.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "curve/registry.h"
#include "msm/cpu/cpu.h"

wmsm_status verifier_create(wmsm_curve curve, uint64_t public_count, struct verifier **verifier,
                            wmsm_error *error) {
    const struct pairing *pairing = pairing_find(curve);
    if (!pairing)
        return fail(error, WMSM_ERROR_ARGUMENT, "Groth16 needs the curve bn254 or bls12-381");
    if (public_count >= WMSM_MAX_COUNT)
        return fail(error, WMSM_ERROR_LIMIT, "%" PRIu64 " public signals are more than 2^31 - 1",
                    public_count);
    const struct group *g1 = group_find(pairing->g1);
    const uint64_t bytes = sizeof **verifier + (public_count + 1) * group_host_point_bytes(g1);
    struct verifier *made = bytes == (size_t)bytes ? calloc(1, (size_t)bytes) : NULL;
    if (!made) return fail_memory(error);
    made->pairing = pairing;
    made->g1 = g1;
    made->g2 = group_find(pairing->g2);
    made->public_count = (uint32_t)public_count;
    *verifier = made;
    return WMSM_OK;
}

size_t verifier_bytes(const struct verifier *verifier) {
    return sizeof *verifier +
           ((size_t)verifier->public_count + 1) * group_host_point_bytes(verifier->g1);
}

/* With one of these at infinity, anyone could forge a proof. */
static wmsm_status prepare_point(const struct verifier *verifier, const char *name,
                                 const uint64_t *point, struct miller_lines *lines,
                                 wmsm_error *error) {
    if (!verifier->pairing->prepare(lines, point))
        return fail(error, WMSM_ERROR_POINT, "%s: outside the prime-order subgroup", name);
    if (lines->is_infinity) return fail(error, WMSM_ERROR_POINT, "%s: is at infinity", name);
    return WMSM_OK;
}

wmsm_status verifier_prepare_partly(struct verifier *verifier, wmsm_error *error) {
    struct miller_lines beta_lines;
    if (group_is_infinity(verifier->g1, verifier->alpha))
        return fail(error, WMSM_ERROR_POINT, "alpha: is at infinity");
    TRY(prepare_point(verifier, "beta", verifier->beta, &beta_lines, error));
    TRY(prepare_point(verifier, "delta", verifier->delta, &verifier->delta_lines, error));
    verifier->pairing->miller_loop(&verifier->alpha_beta,
                                   &(struct miller_term){verifier->alpha, &beta_lines}, 1);
    return WMSM_OK;
}

wmsm_status verifier_prepare(struct verifier *verifier, wmsm_error *error) {
    TRY(prepare_point(verifier, "gamma", verifier->gamma, &verifier->gamma_lines, error));
    return verifier_prepare_partly(verifier, error);
}

wmsm_status verifier_statement(const struct verifier *verifier, struct pool *pool,
                               const uint64_t *signals, struct miller_value *statement,
                               struct control *control, wmsm_error *error) {
    const struct group *g1 = verifier->g1;
    const struct msm_terms terms = {
        .first_base = 1, .count = verifier->public_count, .scalars = (const uint8_t *)signals};
    const struct msm_batch batch = {.group = g1,
                                    .layout = {.bytes = SCALAR_BYTES, .stride = SCALAR_BYTES},
                                    .in_subgroup = true,
                                    .msms = &terms,
                                    .count = 1};
    group_point sum;
    uint64_t point[MAX_POINT_WORDS];
    TRY(cpu_msm(pool, &batch, verifier->ic, &(unsigned){0}, &sum, control, error));
    group_add_host_point(g1, &sum, verifier->ic);
    g1->to_host_point(&sum, point);
    verifier->pairing->miller_loop(statement, &(struct miller_term){point, &verifier->gamma_lines},
                                   1);
    verifier->pairing->multiply(statement, &verifier->alpha_beta);
    return WMSM_OK;
}

enum { PROOF_A, PROOF_B, PROOF_C, PROOF_POINTS };

/* Two halves of about equal cost. The first prepares B and runs the loop of e(-A, B). The second
 * tests A and C, and runs that of e(C, delta). A lone thread runs both loops as one, which saves
 * their squarings. */
struct checking {
    const struct verifier *verifier;
    const struct proof *proof;
    bool is_alone;
    bool in_subgroup[PROOF_POINTS];
    struct miller_value factors[2];
};

static bool is_in_g1(const struct group *g1, const uint64_t *point) {
    return g1->prime_order || group_is_infinity(g1, point) || g1->is_in_subgroup(point);
}

static void check_half(void *argument, size_t half, unsigned worker) {
    struct checking *self = argument;
    const struct verifier *verifier = self->verifier;
    const struct proof *proof = self->proof;
    const struct miller_term c_delta = {proof->c, &verifier->delta_lines};
    (void)worker;
    if (half == 1) {
        self->in_subgroup[PROOF_A] = is_in_g1(verifier->g1, proof->a);
        self->in_subgroup[PROOF_C] = is_in_g1(verifier->g1, proof->c);
        if (!self->is_alone) verifier->pairing->miller_loop(&self->factors[1], &c_delta, 1);
        return;
    }
    struct miller_lines b_lines;
    uint64_t minus_a[MAX_POINT_WORDS];
    memcpy(minus_a, proof->a, sizeof minus_a);
    group_negate_host_point(verifier->g1, minus_a);
    self->in_subgroup[PROOF_B] = verifier->pairing->prepare(&b_lines, proof->b);
    const struct miller_term terms[] = {{minus_a, &b_lines}, c_delta};
    verifier->pairing->miller_loop(&self->factors[0], terms, self->is_alone ? 2 : 1);
}

static wmsm_status fail_point(unsigned index, const char *cause, wmsm_error *error) {
    error_describe(error, WMSM_ERROR_POINT, "point %c of the proof: %s", "ABC"[index], cause);
    if (error) error->index = index;
    return WMSM_ERROR_POINT;
}

wmsm_status verifier_check(const struct verifier *verifier, struct pool *pool,
                           const struct miller_value *statement, const struct proof *proof,
                           wmsm_error *error) {
    const uint64_t *const points[PROOF_POINTS] = {proof->a, proof->b, proof->c};
    for (unsigned i = 0; i < PROOF_POINTS; i++) {
        const struct group *group = i == PROOF_B ? verifier->g2 : verifier->g1;
        if (!group_is_infinity(group, points[i]) && !group->is_on_curve(points[i]))
            return fail_point(i, "not on the curve", error);
    }
    struct checking self = {verifier, proof, .is_alone = pool_size(pool) == 1};
    pool_run(pool, check_half, &self, 2);
    for (unsigned i = 0; i < PROOF_POINTS; i++)
        if (!self.in_subgroup[i]) return fail_point(i, "outside the prime-order subgroup", error);

    const struct pairing *pairing = verifier->pairing;
    pairing->multiply(&self.factors[0], statement);
    if (!self.is_alone) pairing->multiply(&self.factors[0], &self.factors[1]);
    if (pairing->is_one(&self.factors[0])) return WMSM_OK;
    return fail(error, WMSM_ERROR_PROOF, "the proof is invalid for this key and these signals");
}
