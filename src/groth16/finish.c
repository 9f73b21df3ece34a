#include "groth16/finish.h"

#include "base/error.h"
#include "base/random.h"
#include "base/wipe.h"
#include "curve/signed_digits.h"
#include "msm/cpu/terms.h"

/* 512 random bits mod r, which is uniform to within 2^-257. */
static wmsm_status draw_scalar(const struct field *field, uint64_t *scalar, wmsm_error *error) {
    uint64_t halves[2][SCALAR_WORDS];
    const wmsm_status status = system_random(halves, sizeof halves, error);
    if (status == WMSM_OK) {
        field->scale(halves[0], halves[0], &field->constants()->one, 1);
        field->scale(halves[1], halves[1], &field->constants()->r_squared, 1);
        field->add(scalar, halves[0], halves[1], 1);
    }
    wipe(halves, sizeof halves);
    return status;
}

static void offset_of(const struct fixed_base *delta, const uint64_t *blinding,
                      const uint64_t *point, group_point *offset) {
    delta->group->set_identity(offset);
    group_add_host_point(delta->group, offset, point);
    fixed_base_add(delta, offset, blinding);
}

wmsm_status finish_prepare(struct finish *finish, const struct proving_key *key, struct pool *pool,
                           const uint64_t *public_signals, bool verifies, wmsm_error *error) {
    finish->verifies = verifies;
    TRY(draw_scalar(key->field, finish->r, error));
    TRY(draw_scalar(key->field, finish->s, error));
    offset_of(&key->delta1_multiples, finish->r, key->verifier->alpha, &finish->a_offset);
    offset_of(&key->delta2_multiples, finish->s, key->verifier->beta, &finish->b_offset);
    if (!verifies) return WMSM_OK;
    return verifier_statement(key->verifier, pool, public_signals, &finish->statement,
                              &(struct control){0}, error);
}

/* k P as k0 P + k1 phi(P), whose halves share 128 doublings (Gallant, Lambert and Vanstone). */
static void multiply(const struct group *group, group_point *product, const uint64_t *point,
                     const uint64_t *k) {
    group->set_identity(product);
    if (group_is_infinity(group, point)) return;
    const struct recoder recoder =
        recoder_of(&(struct msm_batch){.group = group, .in_subgroup = true}, true);
    struct {
        uint64_t halves[SCALAR_WORDS], image[MAX_POINT_WORDS];
        struct signed_digits digits[2];
    } secret;
    memcpy(secret.halves, k, SCALAR_BYTES);
    const unsigned signs = split_in_halves(&recoder, secret.halves);
    for (size_t half = 0; half < 2; half++)
        signed_digits_of(&secret.digits[half], secret.halves + 2 * half, 2);
    group->endomorphism(secret.image, point);

    for (unsigned i = MAX(secret.digits[0].count, secret.digits[1].count); i-- > 0;) {
        group->double_times(product, 1);
        for (unsigned half = 0; half < 2; half++) {
            const int digit = secret.digits[half].at[i];
            const struct operand operand = {.point = half ? secret.image : point,
                                            .negated = (digit < 0) != (signs >> half & 1)};
            if (digit) group->add_operand(product, operand);
        }
    }
    wipe(&secret, sizeof secret);
}

struct assembly {
    const struct finish *finish;
    const struct proving_key *key;
    struct proof *proof;
    struct proof_sums sums; /* a working copy */
    uint64_t b1_point[MAX_POINT_WORDS];
};

/* Half 0 gives A and s A; half 1 gives B and r (beta + sums.b1). */
static void assemble_half(void *argument, size_t half, unsigned worker) {
    struct assembly *self = argument;
    const struct group *g1 = self->key->g1, *g2 = self->key->g2;
    (void)worker;
    if (half == 0) {
        g1->add(&self->sums.a, &self->finish->a_offset);
        g1->to_host_point(&self->sums.a, self->proof->a);
        multiply(g1, &self->sums.a, self->proof->a, self->finish->s);
        return;
    }
    g2->add(&self->sums.b2, &self->finish->b_offset);
    g2->to_host_point(&self->sums.b2, self->proof->b);
    group_add_host_point(g1, &self->sums.b1, self->key->beta1);
    g1->to_host_point(&self->sums.b1, self->b1_point);
    multiply(g1, &self->sums.b1, self->b1_point, self->finish->r);
}

void finish_assemble(const struct finish *finish, const struct proving_key *key, struct pool *pool,
                     const struct proof_sums *sums, struct proof *proof) {
    struct assembly self = {.finish = finish, .key = key, .sums = *sums, .proof = proof};
    *proof = (struct proof){0};
    pool_run(pool, assemble_half, &self, 2);
    key->g1->add(&self.sums.c, &self.sums.a);
    key->g1->add(&self.sums.c, &self.sums.b1);
    key->g1->to_host_point(&self.sums.c, proof->c);
    wipe(&self, sizeof self);
}

wmsm_status finish_check(const struct finish *finish, const struct proving_key *key,
                         struct pool *pool, const struct proof *proof, wmsm_error *error) {
    if (!finish->verifies) return WMSM_OK;
    wmsm_error own;
    const wmsm_status status = verifier_check(key->verifier, pool, &finish->statement, proof, &own);
    if (status == WMSM_OK) return WMSM_OK;
    if (status == WMSM_ERROR_POINT)
        return fail(error, status, "the key is damaged, as its points add up to a bad one: %s",
                    own.message);
    return fail(error, WMSM_ERROR_WITNESS,
                "the witness does not satisfy the key's constraints: its proof does not verify");
}
