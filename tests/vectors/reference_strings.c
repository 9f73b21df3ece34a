/* Aztec's and Aleo's reference strings. They come with no sums, so the oracle supplies those. */
#include "vectors/vectors.h"

enum { COUNT = 513, HEADING = 8 /* a u64 count */ };

/* Short scalars keep the oracle quick; it is the points that are on trial. */
static uint8_t *short_scalars(void) {
    uint8_t *scalars = allocate(COUNT, ORACLE_SCALAR_BYTES);
    struct random random = random_seeded(1);
    for (size_t i = 0; i < COUNT; i++) random_bytes(&random, scalars + i * ORACLE_SCALAR_BYTES, 2);
    return scalars;
}

static struct oracle_point oracle_sum(const uint8_t *bytes, wmsm_byte_order order,
                                      const uint8_t *scalars) {
    const struct oracle *o = subject.oracle;
    struct oracle_point *points = allocate(COUNT, sizeof *points);
    mpz_t x, y;
    mpz_inits(x, y, NULL);
    for (size_t i = 0; i < COUNT; i++, bytes += o->point_bytes) {
        integer_read(x, order, bytes, o->element_bytes);
        integer_read(y, order, bytes + o->element_bytes, o->element_bytes);
        points[i] =
            (struct oracle_point){element_of(&o->field, x, NULL), element_of(&o->field, y, NULL)};
    }
    mpz_clears(x, y, NULL);
    const struct oracle_point sum = oracle_msm(o, points, scalars, COUNT);
    free(points);
    return sum;
}

/* One ceremony, as barretenberg and as arkworks write it. */
void aztec_files_agree(void **state) {
    (void)state;
    const struct bytes crs = read_vector("aztec-ignition/bn254_g1.first513.dat");
    const struct bytes srs = read_vector("aztec-ignition/kzg10-aztec20-srs-1024.bin");
    const wmsm_encoding barretenberg = preset("barretenberg"), arkworks = preset("arkworks");
    uint8_t *scalars = short_scalars();
    const struct oracle_point expected = oracle_sum(crs.data, WMSM_BIG_ENDIAN, scalars);
    assert_true(oracle_equal(sum_of(&barretenberg, crs.data, scalars, COUNT), expected));
    assert_true(oracle_equal(sum_of(&arkworks, srs.data + HEADING, scalars, COUNT), expected));
    free(scalars);
    free(srs.data);
    free(crs.data);
}

void aleo_powers_decode(void **state) {
    const struct bytes file = read_vector(*state);
    const wmsm_encoding arkworks = preset("arkworks");
    uint8_t *scalars = short_scalars();
    assert_true(oracle_equal(sum_of(&arkworks, file.data + HEADING, scalars, COUNT),
                             oracle_sum(file.data + HEADING, WMSM_LITTLE_ENDIAN, scalars)));
    free(scalars);
    free(file.data);
}
