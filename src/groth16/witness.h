/* The signals of one proof, wherever the caller has them. Only a .wtns that comes through a read
 * function is copied. */
#ifndef WMSM_GROTH16_WITNESS_H
#define WMSM_GROTH16_WITNESS_H

#include "formats/wtns.h"
#include "groth16/key.h"

/* Zero it, then call witness_of_scalars, or reader_init on `reader`. */
struct witness {
    struct scalar_source source; /* its bytes are NULL until a file has been opened */
    uint64_t count;

    struct reader reader;
    struct wtns wtns;
    uint8_t *copy;
    uint32_t copied;
};

/* Signals are below r. Only the Montgomery form, which decoding reduces, may reach 2r. */
struct scalar_layout signal_layout(struct scalar_layout layout);

void witness_of_scalars(struct witness *witness, const void *scalars, uint64_t count,
                        const struct scalar_layout *layout);

/* Reads a file, and checks that the witness suits the key. WMSM_PENDING comes from the source:
 * call again. */
wmsm_status witness_open(struct witness *witness, const struct proving_key *key,
                         struct control *control, wmsm_error *error);

/* Writes signals first .. first + count - 1, plain. It never reads `out`, which may be the GPU's
 * memory. Safe from several threads. */
wmsm_status signals_read(const struct scalar_source *source, uint64_t first, size_t count,
                         void *out, wmsm_error *error);

/* Wipes the copy. Accepts one that is all zeros. */
void witness_release(struct witness *witness);

#endif
