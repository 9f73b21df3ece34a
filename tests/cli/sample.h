/* A few random terms and the oracle's sum of them. */
#ifndef WMSM_TESTS_CLI_SAMPLE_H
#define WMSM_TESTS_CLI_SAMPLE_H

#include "run.h"

#include <wmsm/encoding.h>

enum { SAMPLE_TERMS = 20 };

/* The arguments for the files that sample_create writes. */
#define SAMPLE_FILES "--points p.bin --scalars s.bin"

struct sample {
    const struct oracle *curve;
    struct oracle_point points[SAMPLE_TERMS], sum;
    uint8_t point_bytes[SAMPLE_TERMS * WMSM_MAX_POINT_BYTES]; /* in "le" */
    uint8_t scalars[SAMPLE_TERMS][ORACLE_SCALAR_BYTES];       /* below r */
};

/* Point 1 is the identity. Writes p.bin and s.bin anew; the sample is the same in every call. */
const struct sample *sample_create(wmsm_curve curve);

/* Of `count` terms, from the points and the scalars with those indices on. */
struct oracle_point sample_sum(const struct sample *, size_t point, size_t scalar, size_t count);

/* Writes p.bin with point `index` replaced by `bytes`. */
void sample_plant(const struct sample *, size_t index, const uint8_t *bytes);

/* Encodes all its points, or all its scalars, and returns the size. */
size_t sample_encode_points(const struct sample *, const wmsm_encoding *, uint8_t *out);
size_t sample_encode_scalars(const struct sample *, const wmsm_encoding *, uint8_t *out);

#endif
