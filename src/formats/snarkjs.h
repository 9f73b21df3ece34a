/* Lists the sections of a .zkey, .ptau or .wtns. Each call may return WMSM_PENDING, and is then
 * repeated with the same `survey`. */
#ifndef WMSM_FORMATS_SNARKJS_H
#define WMSM_FORMATS_SNARKJS_H

#include "formats/catalog.h"
#include "formats/wtns.h"
#include "formats/zkey.h"

struct ptau {
    const struct group *g1, *g2;
    uint32_t power;
    struct container container;
};

/* Zero it to start. */
struct snarkjs_survey {
    bool has_header;
    struct zkey zkey;
    struct ptau ptau;
    struct wtns wtns;
};

wmsm_status zkey_list(struct snarkjs_survey *survey, struct reader *reader, struct catalog *catalog,
                      wmsm_error *error);
wmsm_status ptau_list(struct snarkjs_survey *survey, struct reader *reader, struct catalog *catalog,
                      wmsm_error *error);
wmsm_status wtns_list(struct snarkjs_survey *survey, struct reader *reader, struct catalog *catalog,
                      wmsm_error *error);

#endif
