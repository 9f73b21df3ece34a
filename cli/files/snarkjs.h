/* What a .zkey, .ptau or .wtns holds. */
#ifndef WMSM_CLI_SNARKJS_H
#define WMSM_CLI_SNARKJS_H

#include "files/items.h"

#define MAX_PARTS 9

/* A section of points or scalars, whose size agrees with the file's header. */
struct part {
    const char *name;
    uint32_t id;
    wmsm_curve curve;
    const uint8_t *bytes;
    uint64_t count;
    uint64_t first_signal;
};

struct catalog {
    const char *title; /* "Groth16 proving key" */
    enum kind kind;
    uint32_t default_id; /* of the part to take from G1 when none is named; 0 if there is none */
    uint32_t count;
    struct part parts[MAX_PARTS];
};

/* Of a file that has a container's magic. */
bool catalog_read(const struct file *file, struct catalog *catalog, struct failure *failure);

#endif
