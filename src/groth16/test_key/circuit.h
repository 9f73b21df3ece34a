/* A made-up circuit of any size with a witness that satisfies it, for tests and benchmarks. */
#ifndef WMSM_GROTH16_TEST_KEY_CIRCUIT_H
#define WMSM_GROTH16_TEST_KEY_CIRCUIT_H

#include <wmsm/groth16.h>

#include "base/control.h"
#include "curve/group.h"
#include "groth16/matrix.h"

enum { CIRCUIT_PUBLIC_SIGNALS = 2, CIRCUIT_LEAST_SIZE = CIRCUIT_PUBLIC_SIGNALS + 2 };

struct circuit {
    const struct group *g1;
    uint32_t signal_count, public_count, domain;
    struct matrix ab; /* as in a proving key */
    struct matrix c;
    uint64_t *signals; /* plain */
};

/* It has `size` signals, and as many constraints with those that bind the public signals. Release
 * it even if this fails. */
wmsm_status circuit_create(struct circuit *circuit, const struct group *g1, uint32_t size,
                           wmsm_witness_kind kind, struct control *control, wmsm_error *error);
void circuit_release(struct circuit *circuit);

#endif
