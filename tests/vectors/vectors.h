/* What the readers of the public vectors share. They parse the files themselves, so that the
 * library is judged apart from the command's readers. */
#ifndef WMSM_TESTS_VECTORS_VECTORS_H
#define WMSM_TESTS_VECTORS_VECTORS_H

#include <jansson.h>

#include <wmsm/wmsm.h>

#include "support/oracle_encoding.h"
#include "support/testing.h"

/* The one context of the process, and what it was opened for. */
struct subject {
    wmsm_curve curve;
    const struct oracle *oracle;
    wmsm_device device;
    wmsm_context *context;
};

extern struct subject subject;

/* A file, with a zero after its last byte. The caller frees `data`. */
struct bytes {
    uint8_t *data;
    size_t size;
};

struct bytes read_vector(const char *name);
json_t *read_json(const char *name);
/* Up to the first character that is no hex digit. */
struct bytes from_hex(const char *text);

wmsm_encoding preset(const char *name);

wmsm_status try_load(const wmsm_encoding *, const void *bytes, size_t count, wmsm_check,
                     wmsm_bases **, wmsm_error *);
/* With the subgroup check. */
wmsm_bases *load(const wmsm_encoding *, const void *points, size_t count);

/* A batch that must run on the subject's device. */
void compute(wmsm_bases *, const wmsm_encoding *scalars, const wmsm_encoding *results,
             const wmsm_msm *, size_t count);
/* Loads the points and gives their one sum. */
struct oracle_point sum_of(const wmsm_encoding *, const void *points, const uint8_t *plain_scalars,
                           size_t count);

/* The tests. Those that read one file take its name as their state. */
void precompile_sums(void **state);
void precompile_failures(void **state);
void eip196_sums(void **state);
void blob_commitments(void **state);
void groth16_sums(void **state);
void groth16_key_decodes(void **state);
void ceremony_identity(void **state);
void aztec_files_agree(void **state);
void aleo_powers_decode(void **state);

#endif
