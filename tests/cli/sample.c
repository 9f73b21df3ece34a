#include "sample.h"

#include "support/oracle_encoding.h"

#include <string.h>

static void fill(struct sample *sample, wmsm_curve id) {
    const struct oracle *curve = sample->curve = oracle_of(id);
    struct random random = random_seeded(id);
    oracle_random_points(curve, &random, sample->points, SAMPLE_TERMS);
    sample->points[1] = curve->identity;
    oracle_write(curve, sample->points, SAMPLE_TERMS, sample->point_bytes);
    mpz_t scalar;
    mpz_init(scalar);
    for (size_t i = 0; i < SAMPLE_TERMS; i++) {
        random_integer(&random, scalar, curve->r);
        integer_write(scalar, WMSM_LITTLE_ENDIAN, sample->scalars[i], ORACLE_SCALAR_BYTES);
    }
    mpz_clear(scalar);
    sample->sum = sample_sum(sample, 0, 0, SAMPLE_TERMS);
}

const struct sample *sample_create(wmsm_curve curve) {
    static struct sample samples[ORACLE_CURVES];
    struct sample *sample = &samples[curve - 1];
    if (!sample->curve) fill(sample, curve);
    write_file("p.bin", sample->point_bytes, SAMPLE_TERMS * sample->curve->point_bytes);
    write_file("s.bin", sample->scalars, sizeof sample->scalars);
    return sample;
}

struct oracle_point sample_sum(const struct sample *sample, size_t point, size_t scalar,
                               size_t count) {
    const uint8_t *scalars = (const uint8_t *)sample->scalars + scalar * ORACLE_SCALAR_BYTES;
    return oracle_msm(sample->curve, sample->points + point, scalars, count);
}

void sample_plant(const struct sample *sample, size_t index, const uint8_t *bytes) {
    const size_t size = sample->curve->point_bytes;
    uint8_t points[sizeof sample->point_bytes];
    memcpy(points, sample->point_bytes, sizeof points);
    memcpy(points + index * size, bytes, size);
    write_file("p.bin", points, SAMPLE_TERMS * size);
}

size_t sample_encode_points(const struct sample *sample, const wmsm_encoding *encoding,
                            uint8_t *out) {
    size_t size = 0;
    for (size_t i = 0; i < SAMPLE_TERMS; i++) {
        const size_t own =
            oracle_encode_point(sample->curve, encoding, sample->points[i], out + size);
        size += encoding->point_stride ? encoding->point_stride : own;
    }
    return size;
}

size_t sample_encode_scalars(const struct sample *sample, const wmsm_encoding *encoding,
                             uint8_t *out) {
    mpz_t scalar;
    mpz_init(scalar);
    size_t size = 0;
    for (size_t i = 0; i < SAMPLE_TERMS; i++) {
        integer_read(scalar, WMSM_LITTLE_ENDIAN, sample->scalars[i], ORACLE_SCALAR_BYTES);
        size += oracle_encode_scalar(sample->curve, encoding, scalar, out + size);
    }
    mpz_clear(scalar);
    return size;
}
