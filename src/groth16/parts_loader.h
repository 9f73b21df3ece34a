/* Makes a proving key from the arrays that another prover holds in memory. */
#ifndef WMSM_GROTH16_PARTS_LOADER_H
#define WMSM_GROTH16_PARTS_LOADER_H

#include <wmsm/groth16.h>

#include "groth16/decode.h"
#include "groth16/key.h"

/* The caller's description, with what its descriptors said resolved. No needed pointer is NULL. */
struct key_parts {
    wmsm_groth16_parts given; /* only its sizes and its arrays are read */
    struct verifying_points verifying;
    struct point_layout b2_layout;
    struct scalar_layout coefficient_layout;
    uint64_t root[SCALAR_WORDS], shift[SCALAR_WORDS];
    wmsm_check check;
};

/* `key` is released by the caller whatever happens. */
wmsm_status parts_load(const struct key_parts *parts, struct pool *pool, struct proving_key *key,
                       struct control *control, wmsm_error *error);

#endif
