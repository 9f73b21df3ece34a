/* snarkjs: a real Groth16 key with its witness, and a powers-of-tau ceremony. */
#include <string.h>

#include "vectors/vectors.h"

static uint64_t little_endian(const uint8_t *bytes, size_t width) {
    uint64_t value = 0;
    while (width-- > 0) value = value << 8 | bytes[width];
    return value;
}

/* After 12 bytes of heading, each section is a u32 id, a u64 length and its data. */
static struct bytes section(struct bytes file, uint64_t id) {
    for (size_t at = 12; at < file.size;) {
        const struct bytes found = {file.data + at + 12, little_endian(file.data + at + 4, 8)};
        if (little_endian(file.data + at, 4) == id) return found;
        at += 12 + found.size;
    }
    fail_test("no section %u", (unsigned)id);
}

static bool is_g2(void) { return subject.oracle->field.degree == 2; }

/* A decimal string, or a pair of them. */
static struct oracle_element element_from_json(const json_t *json) {
    mpz_t c0, c1;
    mpz_init_set_str(c0, json_string_value(is_g2() ? json_array_get(json, 0) : json), 10);
    mpz_init_set_str(c1, is_g2() ? json_string_value(json_array_get(json, 1)) : "0", 10);
    const struct oracle_element element = element_of(&subject.oracle->field, c0, c1);
    mpz_clears(c0, c1, NULL);
    return element;
}

void groth16_sums(void **state) {
    (void)state;
    const struct bytes key = read_vector("groth16-rln/rln_final.zkey");
    const struct bytes witness = read_vector("groth16-rln/witness.wtns");
    const struct bytes quotient = read_vector("groth16-rln/h_scalars.bin");
    json_t *records = read_json("groth16-rln/expected_msm.json");
    const wmsm_encoding snarkjs = preset("snarkjs");

    static const char *const names[] = {"A", "B1", "B2", "C", "H"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if ((strcmp(names[i], "B2") == 0) != is_g2()) continue;
        const json_t *record = json_object_get(records, names[i]);
        const struct bytes points =
            section(key, (uint64_t)json_integer_value(json_object_get(record, "zkeySection")));
        const size_t count = points.size / subject.oracle->point_bytes;

        /* C leaves out the public inputs, which come first. */
        const struct bytes all = strcmp(names[i], "H") == 0 ? quotient : section(witness, 2);
        const uint8_t *scalars = all.data + all.size - count * ORACLE_SCALAR_BYTES;
        const struct oracle_point expected = {element_from_json(json_object_get(record, "x")),
                                              element_from_json(json_object_get(record, "y"))};
        if (!oracle_equal(sum_of(&snarkjs, points.data, scalars, count), expected))
            fail_test("section %s is wrong", names[i]);
    }
    json_decref(records);
    free(quotient.data);
    free(witness.data);
    free(key.data);
}

/* The oracle's reading of a point in Montgomery form. */
static struct oracle_point decode(const uint8_t *bytes) {
    const struct oracle_field *field = &subject.oracle->field;
    mpz_t radix;
    mpz_init(radix);
    mpz_setbit(radix, 8 * subject.oracle->element_bytes);
    const struct oracle_element factor = element_of(field, radix, NULL);
    mpz_clear(radix);
    const struct oracle_point raw = oracle_read(subject.oracle, bytes);
    return (struct oracle_point){element_div(field, raw.x, factor),
                                 element_div(field, raw.y, factor)};
}

/* A key of four variables, for which no sum is published: the oracle supplies one. */
void groth16_key_decodes(void **state) {
    enum { VARIABLES = 4 };
    const struct bytes key = read_vector(*state), points = section(key, is_g2() ? 7 : 5);
    assert_int_equal(points.size, VARIABLES * subject.oracle->point_bytes);
    struct oracle_point decoded[VARIABLES];
    for (size_t i = 0; i < VARIABLES; i++)
        decoded[i] = decode(points.data + i * subject.oracle->point_bytes);

    uint8_t scalars[VARIABLES * ORACLE_SCALAR_BYTES];
    struct random random = random_seeded(1);
    random_bytes(&random, scalars, sizeof scalars);
    const wmsm_encoding snarkjs = preset("snarkjs");
    assert_true(oracle_equal(sum_of(&snarkjs, points.data, scalars, VARIABLES),
                             oracle_msm(subject.oracle, decoded, scalars, VARIABLES)));
    free(key.data);
}

/* The Lagrange points of a domain, weighed by its own elements, sum to tau G. */
void ceremony_identity(void **state) {
    enum { DOMAIN_SIZE = 256, FIELD_GENERATOR = 5 };
    const struct oracle *o = subject.oracle;
    uint8_t scalars[DOMAIN_SIZE][ORACLE_SCALAR_BYTES];
    mpz_t generator, power;
    mpz_init_set_ui(generator, FIELD_GENERATOR);
    mpz_init(power);
    for (unsigned i = 0; i < DOMAIN_SIZE; i++) {
        mpz_fdiv_q_ui(power, o->r, DOMAIN_SIZE);
        mpz_mul_ui(power, power, i);
        mpz_powm(power, generator, power, o->r);
        integer_write(power, WMSM_LITTLE_ENDIAN, scalars[i], ORACLE_SCALAR_BYTES);
    }
    mpz_clears(generator, power, NULL);

    const struct bytes file = read_vector(*state);
    const uint8_t *lagrange =
        section(file, is_g2() ? 13 : 12).data + (DOMAIN_SIZE - 1) * o->point_bytes;
    const uint8_t *powers = section(file, is_g2() ? 3 : 2).data;
    const wmsm_encoding snarkjs = preset("snarkjs");
    assert_true(oracle_equal(decode(powers), o->generator));
    assert_true(oracle_equal(sum_of(&snarkjs, lagrange, scalars[0], DOMAIN_SIZE),
                             decode(powers + o->point_bytes)));
    free(file.data);
}
