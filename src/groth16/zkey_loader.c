#include "groth16/zkey_loader.h"

#include <inttypes.h>

#include "base/first_failure.h"
#include "groth16/decode.h"

/* For each thread, so that a piece takes some milliseconds and cancelling is prompt. */
enum { PIECE_BYTES = 256 << 10, SUBGROUP_PIECE_BYTES = 8 << 10, MOST_PIECE_BYTES = 8 << 20 };

static uint64_t point_bytes(const struct zkey_header *header) {
    static const enum zkey_section sections[] = {ZKEY_IC, ZKEY_A, ZKEY_B1, ZKEY_B2, ZKEY_C, ZKEY_H};
    uint64_t bytes = 0;
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        bytes += zkey_section_points(header, sections[i]) *
                 group_host_point_bytes(zkey_section_group(header, sections[i]));
    return bytes;
}

static wmsm_status take_header_points(const struct zkey_header *header, struct proving_key *key,
                                      wmsm_error *error) {
    struct verifier *verifier = key->verifier;
    const struct {
        const char *name;
        const struct group *group;
        const uint64_t *from;
        uint64_t *to;
    } points[] = {
        {"alpha", key->g1, header->alpha1, verifier->alpha},
        {"beta in G1", key->g1, header->beta1, key->beta1},
        {"delta in G1", key->g1, header->delta1, key->delta1},
        {"beta", key->g2, header->beta2, verifier->beta},
        {"gamma", key->g2, header->gamma2, verifier->gamma},
        {"delta", key->g2, header->delta2, verifier->delta},
    };
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        const struct group *group = points[i].group;
        const struct point_layout layout = zkey_point_layout(group);
        TRY(decode_point(group, &layout, points[i].name, points[i].from,
                         group == key->g1 ? WMSM_CHECK_SUBGROUP : WMSM_CHECK_CURVE, points[i].to,
                         error));
    }
    return WMSM_OK;
}

/* Nothing is allocated for a header that claims more than the file holds. */
static wmsm_status start_key(const struct zkey_loader *loader, struct pool *pool,
                             struct proving_key *key, wmsm_error *error) {
    const struct zkey_header *header = &loader->zkey.header;
    if (point_bytes(header) > loader->reader.source.length)
        return fail_format(error,
                           "the file is cut short: it has %" PRIu64
                           " bytes, but its header's points alone take %" PRIu64,
                           loader->reader.source.length, point_bytes(header));
    TRY(key_init(key, header->g1, header->signals, header->public_signals, header->domain, error));
    TRY(take_header_points(header, key, error));
    TRY(key_prepare(key, pool, error));
    return loader->skips_points ? WMSM_OK : key_allocate_points(key, error);
}

static wmsm_status take_coefficients(struct matrix_builder *builder, const struct zkey_piece *piece,
                                     wmsm_error *error) {
    for (size_t i = 0; i < piece->count; i++) {
        const struct zkey_coefficient entry = zkey_coefficient_at(piece, i);
        TRY(matrix_add(builder, 2 * entry.row + entry.matrix, entry.signal, entry.value, error));
    }
    return WMSM_OK;
}

static uint8_t *section_points(const struct proving_key *key, enum zkey_section section) {
    static const enum query queries[] = {
        [ZKEY_A] = QUERY_A, [ZKEY_B1] = QUERY_B1, [ZKEY_C] = QUERY_C, [ZKEY_H] = QUERY_H};
    if (section == ZKEY_IC) return (uint8_t *)key->verifier->ic;
    if (section == ZKEY_B2) return key->b2_points;
    return query_points(key, queries[section]);
}

static wmsm_status take_points(const struct zkey_loader *loader, struct pool *pool,
                               const struct proving_key *key, const struct zkey_piece *piece,
                               wmsm_error *error) {
    const bool is_query = piece->section != ZKEY_IC;
    if (is_query && loader->skips_points) return WMSM_OK;
    const struct point_source source = {piece->group, zkey_point_layout(piece->group), piece->bytes,
                                        piece->count};
    uint8_t *out =
        section_points(key, piece->section) + piece->first * group_host_point_bytes(piece->group);
    return decode_points(pool, &source, zkey_section_name(piece->section), piece->first,
                         is_query ? loader->check : WMSM_CHECK_SUBGROUP, out, error);
}

/* Of a stream of unknown length, the coefficients count only once their section is met. */
static unsigned progress_of(const struct zkey_loader *loader) {
    const struct zkey *zkey = &loader->zkey;
    const uint64_t total =
        point_bytes(&zkey->header) + zkey->container.sections[ZKEY_COEFFICIENTS].size;
    const uint64_t length =
        reader_knows_length(&loader->reader) ? loader->reader.source.length : total;
    return (unsigned)((double)MIN(zkey->position, length) / (double)length * PROGRESS_FULL);
}

wmsm_status zkey_load(struct zkey_loader *loader, struct pool *pool, struct proving_key *key,
                      struct control *control, wmsm_error *error) {
    const size_t share = loader->check == WMSM_CHECK_SUBGROUP ? SUBGROUP_PIECE_BYTES : PIECE_BYTES;
    const size_t piece_bytes = MIN(share * pool_size(pool), MOST_PIECE_BYTES);
    TRY(zkey_open(&loader->zkey, &loader->reader, error));
    if (!key->verifier) TRY(start_key(loader, pool, key, error));
    for (;;) {
        struct zkey_piece piece;
        TRY(check_cancelled(control, error));
        TRY(zkey_next(&loader->zkey, &loader->reader, piece_bytes, &piece, error));
        if (piece.section == ZKEY_END)
            return matrix_finish(&loader->builder, 2 * key->domain, &key->matrix, error);
        TRY(piece.group ? take_points(loader, pool, key, &piece, error)
                        : take_coefficients(&loader->builder, &piece, error));
        control->progress = progress_of(loader);
    }
}

void zkey_loader_release(struct zkey_loader *loader) {
    reader_release(&loader->reader);
    matrix_builder_release(&loader->builder);
}
