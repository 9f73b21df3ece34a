/* Streams a .zkey into a proving key, a few megabytes at a time. */
#ifndef WMSM_GROTH16_ZKEY_LOADER_H
#define WMSM_GROTH16_ZKEY_LOADER_H

#include "formats/zkey.h"
#include "groth16/key.h"

/* Zero it, then call reader_init and set the two options. */
struct zkey_loader {
    struct reader reader;
    wmsm_check check;  /* of the queries */
    bool skips_points; /* leaves the queries out, for a process that is handed their sums */

    struct zkey zkey;
    struct matrix_builder builder;
};

/* `key` starts as zeros, and is released by the caller whatever happens. WMSM_PENDING comes from
 * the source: call again. */
wmsm_status zkey_load(struct zkey_loader *loader, struct pool *pool, struct proving_key *key,
                      struct control *control, wmsm_error *error);
void zkey_loader_release(struct zkey_loader *loader);

#endif
