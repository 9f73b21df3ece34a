#include "formats/zkey.h"

#include <inttypes.h>

#include "base/integer.h"

enum { PROTOCOL_SECTION = 1, HEADER_SECTION = 2, NEWEST_VERSION = 1 };

/* Sections ZKEY_IC to ZKEY_H. */
enum { GROTH16_SECTIONS = (2 << ZKEY_H) - (1 << ZKEY_IC) };

enum { COEFFICIENT_COUNT_BYTES = 4 };

const char *zkey_section_name(enum zkey_section section) {
    static const char *const names[] = {
        [ZKEY_IC] = "IC", "coefficients", "A", "B1", "B2", "C", "H"};
    return (size_t)section < COUNT_OF(names) ? names[section] : NULL;
}

const struct group *zkey_section_group(const struct zkey_header *header,
                                       enum zkey_section section) {
    return section == ZKEY_B2 ? header->g2 : header->g1;
}

uint64_t zkey_section_points(const struct zkey_header *header, enum zkey_section section) {
    switch (section) {
    case ZKEY_IC: return (uint64_t)header->public_signals + 1;
    case ZKEY_C: return header->signals - header->public_signals - 1;
    case ZKEY_H: return header->domain;
    default: return header->signals;
    }
}

wmsm_encoding zkey_encoding(const struct group *group) {
    return (wmsm_encoding){.size = sizeof(wmsm_encoding),
                           .montgomery_bits = 8 * group->element_bytes};
}

struct point_layout zkey_point_layout(const struct group *group) {
    const wmsm_encoding encoding = zkey_encoding(group);
    struct point_layout layout;
    (void)point_layout_resolve(group, &encoding, &layout, NULL); /* it suits every group */
    return layout;
}

static wmsm_status read_protocol(struct zkey *zkey, struct reader *reader, wmsm_error *error) {
    if (zkey->header.protocol) return WMSM_OK;
    struct header fields;
    TRY(container_open(&zkey->container, reader, "zkey", NEWEST_VERSION, error));
    TRY(header_open(&fields, &zkey->container, reader, PROTOCOL_SECTION, error));
    const uint32_t protocol = header_u32(&fields);
    TRY(header_check(&fields, error));
    if (protocol != ZKEY_GROTH16 && protocol != ZKEY_PLONK && protocol != ZKEY_FFLONK)
        return fail_format(error, "protocol %" PRIu32 " is not Groth16, PLONK or FFLONK", protocol);
    zkey->header.protocol = protocol;
    return WMSM_OK;
}

static wmsm_status take_groth16_fields(struct zkey_header *header, struct header *fields,
                                       wmsm_error *error) {
    const size_t g1_bytes = group_host_point_bytes(header->g1), g2_bytes = 2 * g1_bytes;
    header_copy(fields, header->alpha1, g1_bytes);
    header_copy(fields, header->beta1, g1_bytes);
    header_copy(fields, header->beta2, g2_bytes);
    header_copy(fields, header->gamma2, g2_bytes);
    header_copy(fields, header->delta1, g1_bytes);
    header_copy(fields, header->delta2, g2_bytes);
    if (header->public_signals < header->signals) return WMSM_OK;
    return fail_format(error, "the header claims %" PRIu32 " public signals of %" PRIu32 " in all",
                       header->public_signals, header->signals);
}

/* Leaves `fields` after those that the protocols share. */
static wmsm_status read_sizes(struct zkey *zkey, struct reader *reader, struct header *fields,
                              wmsm_error *error) {
    struct zkey_header *header = &zkey->header;
    const struct group *of_order;
    TRY(header_open(fields, &zkey->container, reader, HEADER_SECTION, error));
    TRY(header_pairing(fields, &header->g1, &header->g2, error));
    if (header_order(fields, &of_order, NULL) != WMSM_OK || of_order != header->g1) {
        TRY(header_check(fields, error));
        return fail_format(error, "the file's group order is not that of %s", header->g1->name);
    }
    header->signals = header_u32(fields);
    header->public_signals = header_u32(fields);
    header->domain = header_u32(fields);
    TRY(header_check(fields, error));
    return header->protocol == ZKEY_GROTH16 ? take_groth16_fields(header, fields, error) : WMSM_OK;
}

wmsm_status zkey_read_header(struct zkey *zkey, struct reader *reader, wmsm_error *error) {
    struct header fields;
    TRY(read_protocol(zkey, reader, error));
    return read_sizes(zkey, reader, &fields, error);
}

wmsm_status zkey_open(struct zkey *zkey, struct reader *reader, wmsm_error *error) {
    if (zkey->opened) return WMSM_OK;
    const struct zkey_header *header = &zkey->header;
    TRY(read_protocol(zkey, reader, error));
    if (header->protocol != ZKEY_GROTH16)
        return fail_format(error, "the key is for %s, not for Groth16",
                           header->protocol == ZKEY_PLONK ? "PLONK" : "FFLONK");
    struct header fields;
    TRY(read_sizes(zkey, reader, &fields, error));
    TRY(header_check(&fields, error));
    if (header->domain == 0 || (header->domain & (header->domain - 1)))
        return fail_format(error, "the key's domain size, %" PRIu32 ", is not a power of two",
                           header->domain);
    zkey->pending_sections = GROTH16_SECTIONS;
    zkey->opened = true;
    return WMSM_OK;
}

/* A pending section that the container has met, or ZKEY_END. There is more than one only if the
 * header came after data. */
static enum zkey_section section_at_hand(const struct zkey *zkey) {
    for (enum zkey_section id = ZKEY_IC; id <= ZKEY_H; id++)
        if (zkey->pending_sections >> id & 1 && zkey->container.sections[id].offset) return id;
    return ZKEY_END;
}

static wmsm_status count_coefficients(const struct section *section, struct reader *reader,
                                      uint64_t *count, wmsm_error *error) {
    if (section->size < COEFFICIENT_COUNT_BYTES)
        return fail_format(error, "section 4 (coefficients) is too short to hold their number");
    const uint8_t *bytes;
    TRY(reader_view(reader, section->offset, COEFFICIENT_COUNT_BYTES, "section 4 (coefficients)",
                    &bytes, error));
    *count = load_le32(bytes);
    if (section->size - COEFFICIENT_COUNT_BYTES == *count * ZKEY_COEFFICIENT_BYTES) return WMSM_OK;
    return fail_format(error,
                       "section 4 (coefficients) has %" PRIu64 " bytes, but its %" PRIu64
                       " coefficients take %" PRIu64,
                       section->size, *count,
                       COEFFICIENT_COUNT_BYTES + *count * ZKEY_COEFFICIENT_BYTES);
}

static wmsm_status start_section(struct zkey *zkey, struct reader *reader, wmsm_error *error) {
    struct container *container = &zkey->container;
    while (section_at_hand(zkey) == ZKEY_END && container_has_next(container))
        TRY(container_next(container, reader, error));
    struct zkey_piece first = {.section = section_at_hand(zkey)};
    if (first.section == ZKEY_END) {
        const enum zkey_section lacking = bit_length(zkey->pending_sections) - 1;
        return container_find(container, reader, lacking, zkey_section_name(lacking), error);
    }

    const struct section *section = &container->sections[first.section];
    if (first.section == ZKEY_COEFFICIENTS) {
        TRY(count_coefficients(section, reader, &first.total, error));
        zkey->position = section->offset + COEFFICIENT_COUNT_BYTES;
    } else {
        first.group = zkey_section_group(&zkey->header, first.section);
        first.total = zkey_section_points(&zkey->header, first.section);
        TRY(section_expect(container, first.section, zkey_section_name(first.section), first.total,
                           group_host_point_bytes(first.group), "point", error));
        zkey->position = section->offset;
    }
    zkey->next = first;
    return WMSM_OK;
}

static bool is_below(const uint8_t *scalar, const natural *bound) {
    for (size_t i = SNARKJS_SCALAR_BYTES / 8; i-- > 0;) {
        const uint64_t word = load_le64(scalar + 8 * i),
                       limit = load_le64((const uint8_t *)bound->words + 8 * i);
        if (word != limit) return word < limit;
    }
    return false;
}

static wmsm_status check_coefficient(const struct zkey_header *header, const natural *r,
                                     struct zkey_coefficient entry, uint64_t index,
                                     wmsm_error *error) {
    if (entry.matrix > 1)
        return fail_format(error, "coefficient %" PRIu64 " names matrix %" PRIu32 ", not 0 or 1",
                           index, entry.matrix);
    if (entry.row >= header->domain)
        return fail_format(error,
                           "coefficient %" PRIu64 " names constraint %" PRIu32
                           ", but the domain has only %" PRIu32,
                           index, entry.row, header->domain);
    if (entry.signal >= header->signals)
        return fail_format(error,
                           "coefficient %" PRIu64 " names signal %" PRIu32
                           ", but the key has only %" PRIu32,
                           index, entry.signal, header->signals);
    if (!is_below(entry.value, r))
        return fail_format(error, "coefficient %" PRIu64 " is not below the group order", index);
    return WMSM_OK;
}

wmsm_status zkey_next(struct zkey *zkey, struct reader *reader, size_t max_bytes,
                      struct zkey_piece *piece, wmsm_error *error) {
    if (!zkey->pending_sections) {
        TRY(container_finish(&zkey->container, reader, error));
        zkey->position = zkey->container.next;
        *piece = (struct zkey_piece){.section = ZKEY_END};
        return WMSM_OK;
    }
    if (zkey->next.section == ZKEY_END) TRY(start_section(zkey, reader, error));

    struct zkey_piece next = zkey->next;
    const size_t item_bytes =
        next.group ? group_host_point_bytes(next.group) : ZKEY_COEFFICIENT_BYTES;
    size_t available;
    next.count = (size_t)MIN(next.total - next.first, MAX(max_bytes / item_bytes, 1));
    TRY(reader_peek(reader, zkey->position, next.count * item_bytes, &next.bytes, &available,
                    error));
    if (available < next.count * item_bytes)
        return fail_format(error, "the file is cut short inside section %d (%s)", (int)next.section,
                           zkey_section_name(next.section));
    const natural *r = &zkey->header.g1->constants()->r;
    for (size_t i = 0; !next.group && i < next.count; i++)
        TRY(check_coefficient(&zkey->header, r, zkey_coefficient_at(&next, i), next.first + i,
                              error));

    *piece = next;
    zkey->position += available;
    zkey->next.first += next.count;
    if (zkey->next.first == next.total) {
        zkey->pending_sections &= ~(1U << next.section);
        zkey->next.section = ZKEY_END;
    }
    return WMSM_OK;
}
