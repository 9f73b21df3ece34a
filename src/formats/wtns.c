#include "formats/wtns.h"

enum { HEADER_SECTION = 1, NEWEST_VERSION = 2 };

static wmsm_status read_header(struct wtns *wtns, struct reader *reader, wmsm_error *error) {
    struct header fields;
    const struct group *group;
    TRY(container_open(&wtns->container, reader, "wtns", NEWEST_VERSION, error));
    TRY(header_open(&fields, &wtns->container, reader, HEADER_SECTION, error));
    TRY(header_order(&fields, &group, error));
    wtns->count = header_u32(&fields);
    TRY(header_check(&fields, error));
    wtns->group = group;
    return WMSM_OK;
}

wmsm_status wtns_open(struct wtns *wtns, struct reader *reader, wmsm_error *error) {
    if (!wtns->group) TRY(read_header(wtns, reader, error));
    TRY(container_find(&wtns->container, reader, WTNS_VALUES_SECTION, "witness", error));
    wtns->offset = wtns->container.sections[WTNS_VALUES_SECTION].offset;
    return section_expect(&wtns->container, WTNS_VALUES_SECTION, "witness", wtns->count,
                          SNARKJS_SCALAR_BYTES, "scalar", error);
}

wmsm_status wtns_values(const struct wtns *wtns, struct reader *reader, uint32_t first,
                        uint32_t count, const uint8_t **values, wmsm_error *error) {
    const uint64_t size = (uint64_t)count * SNARKJS_SCALAR_BYTES;
    if (size >= SIZE_MAX) return fail_memory(error);
    return reader_view(reader, wtns->offset + (uint64_t)first * SNARKJS_SCALAR_BYTES, (size_t)size,
                       "section 2 (witness)", values, error);
}
