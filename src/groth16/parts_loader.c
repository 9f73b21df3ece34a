#include "groth16/parts_loader.h"

#include <inttypes.h>
#include <string.h>

#include "base/first_failure.h"

/* For each thread, so that a piece takes some milliseconds and cancelling is prompt. */
enum { PIECE_POINTS = 4096, SLOW_PIECE_POINTS = 128 };

static wmsm_status take_element(const struct field *field, const char *name, const uint64_t *words,
                                field_element *element, wmsm_error *error) {
    const natural value = natural_from_words(words, SCALAR_WORDS);
    if (natural_compare(&value, &field->constants()->p) >= 0)
        return fail(error, WMSM_ERROR_ARGUMENT, "the key's %s is not below the group order", name);
    *element = field_from_natural(field, &value);
    return WMSM_OK;
}

/* Under a monomial H any shift with shift^domain = -1 does, so key_init's stays. */
static wmsm_status take_domain(const struct key_parts *parts, struct proving_key *key,
                               wmsm_error *error) {
    const struct field *field = key->field;
    const field_element one = field->constants()->one, minus_one = field_negative(field, one);
    TRY(take_element(field, "root", parts->root, &key->root, error));
    if (key->domain == 1 ? !field_equal(key->root, one)
                         : !field_equal(field_power(field, key->root, key->domain / 2), minus_one))
        return fail(error, WMSM_ERROR_ARGUMENT, "the key's root does not have order %" PRIu32,
                    key->domain);
    key->h_is_monomial = !parts->given.shift;
    if (key->h_is_monomial) return WMSM_OK;
    TRY(take_element(field, "shift", parts->shift, &key->shift, error));
    if (field_equal(field_product(field, key->shift, key->shift), key->root) &&
        !field_equal(key->shift, one))
        return WMSM_OK;
    return fail(error, WMSM_ERROR_ARGUMENT, "the key's shift is not a square root of its root");
}

static wmsm_status take_queries(const struct key_parts *parts, struct pool *pool,
                                struct proving_key *key, struct control *control,
                                wmsm_error *error) {
    const wmsm_groth16_parts *given = &parts->given;
    const struct point_layout layout = parts->verifying.layouts.g1;
    const uint64_t signals = key->signal_count, private_signals = signals - key->public_count - 1;
    const struct {
        const char *name;
        struct point_source source;
        uint8_t *out;
    } queries[] = {
        {"A", {key->g1, layout, given->a, signals}, query_points(key, QUERY_A)},
        {"B1", {key->g1, layout, given->b1, signals}, query_points(key, QUERY_B1)},
        {"B2", {key->g2, parts->b2_layout, given->b2, signals}, key->b2_points},
        {"C", {key->g1, layout, given->c, private_signals}, query_points(key, QUERY_C)},
        {"H",
         {key->g1, layout, given->h, key->domain - key->h_is_monomial},
         query_points(key, QUERY_H)},
    };
    /* A monomial H lacks its last point, as the quotient's degree is at most domain - 2. */
    const size_t g1_bytes = group_host_point_bytes(key->g1);
    memset(query_points(key, QUERY_END) - g1_bytes, 0, g1_bytes);

    const bool is_slow = layout.compressed || parts->check == WMSM_CHECK_SUBGROUP;
    const uint64_t most = (uint64_t)pool_size(pool) * (is_slow ? SLOW_PIECE_POINTS : PIECE_POINTS);
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        const struct point_source *whole = &queries[i].source;
        for (uint64_t first = 0; first < whole->count; first += most) {
            struct point_source piece = *whole;
            piece.bytes += first * piece.layout.stride;
            piece.count = MIN(whole->count - first, most);
            TRY(check_cancelled(control, error));
            TRY(decode_points(pool, &piece, queries[i].name, first, parts->check,
                              queries[i].out + first * group_host_point_bytes(piece.group), error));
            control->progress = (unsigned)((i * whole->count + first) * PROGRESS_FULL /
                                           (whole->count * (COUNT_OF(queries) + 1)));
        }
    }
    return WMSM_OK;
}

static wmsm_status take_matrix(const struct key_parts *parts, const struct proving_key *key,
                               unsigned side, struct matrix_builder *builder,
                               struct control *control, wmsm_error *error) {
    const wmsm_groth16_matrix *given = side ? &parts->given.matrix_b : &parts->given.matrix_a;
    const struct scalar_source source = {.order = &key->g1->constants()->r,
                                         .layout = parts->coefficient_layout,
                                         .bytes = given->coefficients};
    const field_element r_squared = key->field->constants()->r_squared;
    const field_element r_cubed = field_product(key->field, r_squared, r_squared);
    for (uint64_t i = 0; i < given->term_count; i++) {
        const uint32_t row = given->rows[i], signal = given->signals[i];
        uint64_t value[SCALAR_WORDS];
        TRY(check_cancelled(control, error));
        if (row >= key->domain || signal >= key->signal_count)
            return fail(error, WMSM_ERROR_ARGUMENT,
                        "matrix %c, term %" PRIu64 ": row %" PRIu32 ", signal %" PRIu32
                        " is outside %" PRIu32 " rows of %" PRIu32 " signals",
                        "AB"[side], i, row, signal, key -> domain, key -> signal_count);
        if (scalars_decode(&source, i, 1, value) == 0)
            return scalars_fail_range(&source.layout, "matrix", side, i, error);
        key->field->scale(value, value, &r_cubed, 1);
        TRY(matrix_add(builder, 2 * row + side, signal, value, error));
    }
    return WMSM_OK;
}

wmsm_status parts_load(const struct key_parts *parts, struct pool *pool, struct proving_key *key,
                       struct control *control, wmsm_error *error) {
    const wmsm_groth16_parts *given = &parts->given;
    const struct verifying_points *verifying = &parts->verifying;
    TRY(key_init(key, verifying->g1, given->signal_count, verifying->public_count,
                 given->domain_size, error));
    TRY(take_domain(parts, key, error));
    TRY(decode_verifier(verifying, pool, key->verifier, error));
    TRY(decode_point(key->g1, &verifying->layouts.g1, "beta in G1", given->beta1,
                     WMSM_CHECK_SUBGROUP, key->beta1, error));
    TRY(decode_point(key->g1, &verifying->layouts.g1, "delta in G1", given->delta1,
                     WMSM_CHECK_SUBGROUP, key->delta1, error));
    key->can_verify = verifying->gamma;
    TRY(key_prepare(key, pool, error));
    TRY(key_allocate_points(key, error));
    TRY(take_queries(parts, pool, key, control, error));

    struct matrix_builder builder = {0};
    wmsm_status status = take_matrix(parts, key, 0, &builder, control, error);
    if (status == WMSM_OK) status = take_matrix(parts, key, 1, &builder, control, error);
    if (status == WMSM_OK) status = matrix_finish(&builder, 2 * key->domain, &key->matrix, error);
    matrix_builder_release(&builder);
    return status;
}
