/* What the Groth16 tests share. */
#ifndef WMSM_TESTS_GROTH16_SUPPORT_H
#define WMSM_TESTS_GROTH16_SUPPORT_H

#include <jansson.h>

#include <wmsm/groth16.h>

#include "support/testing.h"

/* The caller frees `data`. */
struct bytes {
    uint8_t *data;
    size_t size;
};

/* Files of the public vectors. */
struct bytes read_vector(const char *folder, const char *name);
json_t *read_json(const char *folder, const char *name);

static inline wmsm_source source_of(struct bytes file) {
    return (wmsm_source){.size = sizeof(wmsm_source), .length = file.size, .bytes = file.data};
}

wmsm_context *cpu_context(uint32_t threads);

struct files {
    struct bytes zkey, wtns;
};

/* A wmsm_writer into a `struct bytes`. */
wmsm_status append_bytes(void *file, const void *bytes, size_t count);
struct files generate(wmsm_context *context, wmsm_curve curve, uint64_t constraints,
                      wmsm_witness_kind kind);
void files_free(struct files files);

/* A view into a .zkey or a .wtns, found without the library. */
struct bytes section_of(struct bytes file, uint32_t id);

wmsm_status try_load(wmsm_context *context, wmsm_source source, wmsm_check check,
                     wmsm_groth16_key **key, wmsm_error *error);
wmsm_groth16_key *load(wmsm_context *context, struct bytes zkey);
wmsm_groth16_key_info describe(const wmsm_groth16_key *key);

struct proven {
    uint8_t a[WMSM_MAX_POINT_BYTES], b[WMSM_MAX_POINT_BYTES], c[WMSM_MAX_POINT_BYTES];
    uint8_t signals[8][32];
};

wmsm_groth16_prove_request prove_request(wmsm_groth16_key *key, const wmsm_source *wtns,
                                         struct proven *proven);
struct proven prove(wmsm_context *context, wmsm_groth16_key *key, struct bytes wtns);
wmsm_status verify(wmsm_context *context, const wmsm_groth16_key *key, const struct proven *proven,
                   const wmsm_encoding *encoding, wmsm_error *error);

/* The status is `expected`, and the message contains `words`. */
void assert_failure(wmsm_status status, const wmsm_error *error, wmsm_status expected,
                    const char *words);

#endif
