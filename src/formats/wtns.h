/* Witnesses as circom and snarkjs write them. */
#ifndef WMSM_FORMATS_WTNS_H
#define WMSM_FORMATS_WTNS_H

#include "formats/container.h"

enum { WTNS_VALUES_SECTION = 2 };

/* Zero it to start. */
struct wtns {
    const struct group *group; /* the first whose order is the witness's prime: G1 of a pairing */
    uint32_t count;
    uint64_t offset; /* of the values: 32 bytes each, little-endian, plain, and not checked here */

    struct container container;
};

/* Reads as far as the values. It may return WMSM_PENDING, and is then called again. */
wmsm_status wtns_open(struct wtns *wtns, struct reader *reader, wmsm_error *error);

/* Points `*values` at values first .. first + count - 1, as reader_view does. */
wmsm_status wtns_values(const struct wtns *wtns, struct reader *reader, uint32_t first,
                        uint32_t count, const uint8_t **values, wmsm_error *error);

#endif
