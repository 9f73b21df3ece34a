/* The first and last stages of a proof whose sums come from workers. They run beside the key. */
#include "base/wipe.h"
#include "glue.h"
#include "key.h"

void EXPORTED(proof_destroy)(struct js_proof *self) {
    if (self) witness_release(&self->witness);
    wipe_and_free(self, sizeof *self);
}

/* `bytes` are a .wtns file or plain signals, and are borrowed until the proof is destroyed. Destroy
 * `*created` even if this fails. */
wmsm_status EXPORTED(proof_create)(const struct js_key *key, const void *bytes, size_t length,
                                   bool is_file, struct js_proof **created, wmsm_error *error) {
    struct js_proof *self = *created = calloc(1, sizeof *self);
    if (!self) return fail_memory(error);
    self->key = &key->key;
    self->key->g1->set_identity(&self->sums.a);
    self->sums.c = self->sums.b1 = self->sums.a;
    self->key->g2->set_identity(&self->sums.b2);

    const wmsm_source file = {.size = sizeof file, .length = length, .bytes = bytes};
    const struct scalar_layout plain = {.bytes = SCALAR_BYTES, .stride = SCALAR_BYTES};
    if (is_file)
        TRY(reader_init(&self->witness.reader, &file, error));
    else
        witness_of_scalars(&self->witness, bytes, length / SCALAR_BYTES, &plain);
    return witness_open(&self->witness, self->key, &(struct control){0}, error);
}

/* Where the signals lie, plain and not yet checked against r. */
const void *EXPORTED(proof_signals)(const struct js_proof *self) {
    return self->witness.source.bytes;
}

wmsm_status EXPORTED(proof_check_signals)(const struct js_proof *self, wmsm_error *error) {
    enum { PIECE = 256 };
    uint64_t piece[PIECE * SCALAR_WORDS];
    const uint32_t count = self->key->signal_count;
    wmsm_status status = WMSM_OK;
    for (uint32_t i = 0; i < count && status == WMSM_OK; i += PIECE)
        status = signals_read(&self->witness.source, i, MIN(count - i, PIECE), piece, error);
    wipe(piece, sizeof piece);
    return status;
}

/* Draws the blinding. */
wmsm_status EXPORTED(proof_prepare)(struct js_proof *self, bool verifies, wmsm_error *error) {
    const size_t count = self->key->public_count;
    uint64_t *signals = calloc(count + 1, SCALAR_BYTES);
    if (!signals) return fail_memory(error);
    wmsm_status status = signals_read(&self->witness.source, 1, count, signals, error);
    if (status == WMSM_OK)
        status = finish_prepare(&self->finish, self->key, NULL, signals, verifies, error);
    free(signals);
    return status;
}

/* Adds a worker's sum over a range of one query, in the encoding of js_sum_points. */
void EXPORTED(proof_add)(struct js_proof *self, wmsm_js_key_part query, const group_point *sum) {
    struct proof_sums *sums = &self->sums;
    group_point *const totals[] = {
        [WMSM_JS_PART_B2] = &sums->b2, [WMSM_JS_PART_A] = &sums->a, [WMSM_JS_PART_B1] = &sums->b1,
        [WMSM_JS_PART_C] = &sums->c,   [WMSM_JS_PART_H] = &sums->c,
    };
    (query == WMSM_JS_PART_B2 ? self->key->g2 : self->key->g1)->add(totals[query], sum);
}

/* Writes A, B and C in the encoding "le". */
wmsm_status EXPORTED(proof_finish)(struct js_proof *self, uint8_t *a, uint8_t *b, uint8_t *c,
                                   wmsm_error *error) {
    const struct proving_key *key = self->key;
    struct proof proof;
    finish_assemble(&self->finish, key, NULL, &self->sums, &proof);
    if (self->finish.verifies) TRY(finish_check(&self->finish, key, NULL, &proof, error));
    TRY(js_points_export(key->g1->id, proof.a, 1, a, error));
    TRY(js_points_export(key->g2->id, proof.b, 1, b, error));
    return js_points_export(key->g1->id, proof.c, 1, c, error);
}
