/* Loading a proving key outside any context's queue, so that a slow download holds up no job, and
 * showing its arrays to JavaScript. */
#include "key.h"

#include <stdlib.h>

#include "api/arguments.h"
#include "curve/point_codec.h"
#include "curve/registry.h"
#include "glue.h"
#include "groth16/density.h"
#include "groth16/jobs/key.h"
#include "runtime/tuning.h"

void EXPORTED(key_destroy)(struct js_key *self) {
    if (!self) return;
    zkey_loader_release(&self->loader);
    key_release(&self->key);
    free(self);
}

/* Destroy `*created` even if this fails. */
wmsm_status EXPORTED(key_create)(const wmsm_source *source, wmsm_check check,
                                 struct js_key **created, wmsm_error *error) {
    struct js_key *self = *created = calloc(1, sizeof *self);
    if (!self) return fail_memory(error);
    self->loader.check = check;
    return reader_init(&self->loader.reader, source, error);
}

/* WMSM_PENDING until the source has given all of the key. */
wmsm_status EXPORTED(key_load)(struct js_key *self, wmsm_error *error) {
    TRY(zkey_load(&self->loader, NULL, &self->key, &self->control, error));
    zkey_loader_release(&self->loader);
    self->loader = (struct zkey_loader){0};
    return WMSM_OK;
}

double EXPORTED(key_progress)(const struct js_key *self) {
    return (double)self->control.progress / PROGRESS_FULL;
}

void EXPORTED(key_describe)(const struct js_key *self, wmsm_js_key_sizes *sizes) {
    const struct proving_key *key = &self->key;
    *sizes = (wmsm_js_key_sizes){
        .curve = key->g1->id,
        .g2_curve = key->g2->id,
        .signal_count = key->signal_count,
        .public_count = key->public_count,
        .domain_size = key->domain,
        .term_count = key->matrix.term_count,
        .coefficient_count = key->matrix.coefficient_count,
        .unsafe = key->is_unsafe,
        .host_bytes = key_host_bytes(key),
    };
}

void EXPORTED(key_locate)(const struct js_key *self, wmsm_js_key_array *array) {
    const struct proving_key *key = &self->key;
    const struct verifier *verifier = key->verifier;
    const struct matrix *matrix = &key->matrix;
    const size_t g1 = group_host_point_bytes(key->g1), g2 = group_host_point_bytes(key->g2);
    const size_t signals = key->signal_count, with_one = key->public_count + 1;
    const struct {
        const void *address;
        size_t bytes;
    } parts[] = {
        [WMSM_JS_PART_B2] = {key->b2_points, signals * g2},
        [WMSM_JS_PART_A] = {query_points(key, QUERY_A), signals * g1},
        [WMSM_JS_PART_B1] = {query_points(key, QUERY_B1), signals * g1},
        [WMSM_JS_PART_C] = {query_points(key, QUERY_C), (signals - with_one) * g1},
        [WMSM_JS_PART_H] = {query_points(key, QUERY_H), key->domain * g1},
        [WMSM_JS_PART_STARTS] = {matrix->starts, (matrix->row_count + 1) * sizeof(uint32_t)},
        [WMSM_JS_PART_TERMS] = {matrix->terms, matrix->term_count * sizeof(struct matrix_term)},
        [WMSM_JS_PART_COEFFICIENTS] = {matrix->coefficients,
                                       (size_t)matrix->coefficient_count * SCALAR_BYTES},
        [WMSM_JS_PART_ALPHA] = {verifier->alpha, g1},
        [WMSM_JS_PART_BETA] = {verifier->beta, g2},
        [WMSM_JS_PART_GAMMA] = {verifier->gamma, g2},
        [WMSM_JS_PART_DELTA] = {verifier->delta, g2},
        [WMSM_JS_PART_IC] = {verifier->ic, with_one * g1},
        [WMSM_JS_PART_BETA1] = {key->beta1, g1},
        [WMSM_JS_PART_DELTA1] = {key->delta1, g1},
    };
    array->address = parts[array->part].address;
    array->bytes = parts[array->part].bytes;
}

wmsm_status EXPORTED(points_export)(wmsm_curve curve, const void *host_points, size_t count,
                                    uint8_t *out, wmsm_error *error) {
    const struct group *group = group_find(curve);
    struct point_layout layout;
    TRY(encoding_resolve(group, NULL, &layout, NULL, error));
    points_encode(group, &layout, host_points, count, out);
    return WMSM_OK;
}

/* Samples the plain signals that `witness` reads. */
void EXPORTED(key_densities)(const struct js_key *self, const wmsm_msm *witness,
                             struct query_densities *densities) {
    const struct scalar_source source = {.layout = {.bytes = SCALAR_BYTES, .stride = SCALAR_BYTES},
                                         .order = &self->key.g1->constants()->r,
                                         .read = witness->read,
                                         .user = witness->user};
    _Static_assert(sizeof *densities == 4 * sizeof(double), "JavaScript passes them on as bytes");
    *densities = witness_densities(&self->key, &source);
}

/* Proofs on the CPU pass their tuning to no call that would check it. */
wmsm_status EXPORTED(tuning_check)(const wmsm_tuning *tuning, wmsm_error *error) {
    return tuning_check(tuning, error);
}

/* The key as a resource of `context`, which borrows it. */
wmsm_status EXPORTED(key_share)(wmsm_context *context, const struct js_key *self,
                                const wmsm_tuning *given, wmsm_groth16_key **shared,
                                wmsm_error *error) {
    wmsm_tuning tuning;
    TRY(tuning_read(&tuning, given, error));
    tuning = tuning_over(&tuning, &context->tuning);
    *shared = groth16_key_create(context, &tuning, &self->key);
    if (!*shared) return fail_memory(error);
    (*shared)->caller_diagnoses = true;
    return WMSM_OK;
}

/* To move a key out of an instance that has lost its GPU or trapped: JavaScript copies every part
 * into this empty key, and then calls key_complete. Destroy `*created` even if this fails. */
wmsm_status EXPORTED(key_create_empty)(const wmsm_js_key_sizes *sizes, struct js_key **created,
                                       wmsm_error *error) {
    struct js_key *self = *created = calloc(1, sizeof *self);
    if (!self) return fail_memory(error);
    TRY(key_init(&self->key, group_find(sizes->curve), sizes->signal_count, sizes->public_count,
                 sizes->domain_size, error));
    TRY(key_allocate_points(&self->key, error));
    struct matrix *matrix = &self->key.matrix;
    *matrix = (struct matrix){.row_count = 2 * sizes->domain_size,
                              .term_count = sizes->term_count,
                              .coefficient_count = sizes->coefficient_count};
    matrix->starts = calloc(matrix->row_count + 1, sizeof *matrix->starts);
    matrix->terms = calloc(matrix->term_count + 1, sizeof *matrix->terms);
    matrix->coefficients = calloc(matrix->coefficient_count + 1, SCALAR_BYTES);
    return matrix->starts && matrix->terms && matrix->coefficients ? WMSM_OK : fail_memory(error);
}

wmsm_status EXPORTED(key_complete)(struct js_key *self, wmsm_error *error) {
    return key_prepare(&self->key, NULL, error);
}
