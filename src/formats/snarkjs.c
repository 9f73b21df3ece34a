#include "formats/snarkjs.h"

#include <inttypes.h>

#include "base/integer.h"

enum { PTAU_HEADER_SECTION = 1, PTAU_NEWEST_VERSION = 1, MAX_POWER = 32 };
enum { PLONK_POWERS_SECTION = 14, FFLONK_POWERS_SECTION = 16, FIRST_LAGRANGE_SECTION = 12 };

/* What the header says that a section of points must hold. */
struct expected {
    const char *name;
    uint32_t id;
    bool is_default;
    const struct group *group;
    uint64_t count;
    uint64_t first_signal;
};

static wmsm_status add_points(struct catalog *catalog, const struct container *container,
                              struct expected expected, wmsm_error *error) {
    TRY(section_expect(container, expected.id, expected.name, expected.count,
                       group_host_point_bytes(expected.group), "point", error));
    wmsm_section *section = catalog_add(catalog, expected.name, expected.group, "snarkjs",
                                        container->sections[expected.id].offset, expected.count);
    section->id = expected.id;
    section->is_default = expected.is_default;
    section->first_signal = expected.first_signal;
    return WMSM_OK;
}

static wmsm_status list_groth16(const struct zkey *zkey, struct catalog *catalog,
                                wmsm_error *error) {
    static const enum zkey_section order[] = {ZKEY_A, ZKEY_B1, ZKEY_B2, ZKEY_C, ZKEY_H, ZKEY_IC};
    const struct zkey_header *header = &zkey->header;
    catalog->description = "Groth16 proving key";
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        const enum zkey_section id = order[i];
        const struct expected expected = {
            zkey_section_name(id), id, .group = zkey_section_group(header, id),
            .count = zkey_section_points(header, id),
            .first_signal = id == ZKEY_C ? zkey_section_points(header, ZKEY_IC) : 0};
        TRY(add_points(catalog, &zkey->container, expected, error));
    }
    return WMSM_OK;
}

wmsm_status zkey_list(struct snarkjs_survey *survey, struct reader *reader, struct catalog *catalog,
                      wmsm_error *error) {
    struct zkey *zkey = &survey->zkey;
    if (!survey->has_header) TRY(zkey_read_header(zkey, reader, error));
    survey->has_header = true;
    TRY(container_finish(&zkey->container, reader, error));
    if (zkey->header.protocol == ZKEY_GROTH16) return list_groth16(zkey, catalog, error);

    const bool plonk = zkey->header.protocol == ZKEY_PLONK;
    const uint64_t domain = zkey->header.domain;
    const struct expected powers = {
        "PTau", plonk ? PLONK_POWERS_SECTION : FFLONK_POWERS_SECTION, .group = zkey->header.g1,
        .count = plonk ? domain + 6 : 9 * domain + 18, .is_default = true};
    catalog->description = plonk ? "PLONK proving key" : "FFLONK proving key";
    return add_points(catalog, &zkey->container, powers, error);
}

static wmsm_status read_ptau_header(struct ptau *ptau, struct reader *reader, wmsm_error *error) {
    struct header fields;
    TRY(container_open(&ptau->container, reader, "ptau", PTAU_NEWEST_VERSION, error));
    TRY(header_open(&fields, &ptau->container, reader, PTAU_HEADER_SECTION, error));
    TRY(header_pairing(&fields, &ptau->g1, &ptau->g2, error));
    ptau->power = header_u32(&fields);
    TRY(header_check(&fields, error));
    if (ptau->power <= MAX_POWER) return WMSM_OK;
    return fail_format(error, "the header claims 2^%" PRIu32 " powers", ptau->power);
}

wmsm_status ptau_list(struct snarkjs_survey *survey, struct reader *reader, struct catalog *catalog,
                      wmsm_error *error) {
    struct ptau *ptau = &survey->ptau;
    if (!survey->has_header) TRY(read_ptau_header(ptau, reader, error));
    survey->has_header = true;
    TRY(container_finish(&ptau->container, reader, error));

    const uint64_t n = (uint64_t)1 << ptau->power;
    const struct expected sections[MAX_SECTIONS] = {
        {"tauG1", 2, .group = ptau->g1, .count = 2 * n - 1, .is_default = true},
        {"tauG2", 3, .group = ptau->g2, .count = n},
        {"alphaTauG1", 4, .group = ptau->g1, .count = n},
        {"betaTauG1", 5, .group = ptau->g1, .count = n},
        {"betaG2", 6, .group = ptau->g2, .count = 1},
        {"lTauG1", FIRST_LAGRANGE_SECTION, .group = ptau->g1, .count = 4 * n - 1},
        {"lTauG2", 13, .group = ptau->g2, .count = 2 * n - 1},
        {"lAlphaTauG1", 14, .group = ptau->g1, .count = 2 * n - 1},
        {"lBetaTauG1", 15, .group = ptau->g1, .count = 2 * n - 1},
    };
    const bool prepared_for_phase_2 = ptau->container.sections[FIRST_LAGRANGE_SECTION].offset;
    catalog->description = "powers of tau";
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        if (sections[i].id < FIRST_LAGRANGE_SECTION || prepared_for_phase_2)
            TRY(add_points(catalog, &ptau->container, sections[i], error));
    return WMSM_OK;
}

wmsm_status wtns_list(struct snarkjs_survey *survey, struct reader *reader, struct catalog *catalog,
                      wmsm_error *error) {
    struct wtns *wtns = &survey->wtns;
    TRY(wtns_open(wtns, reader, error));
    TRY(container_finish(&wtns->container, reader, error));
    catalog->description = "witness";
    wmsm_section *section =
        catalog_add(catalog, "witness", wtns->group, "snarkjs", wtns->offset, wtns->count);
    section->id = WTNS_VALUES_SECTION;
    section->has_scalars = section->is_default = 1;
    return WMSM_OK;
}
