#include "support/oracle_encoding.h"

#include <string.h>

#include "support/testing.h"

void integer_write(const mpz_t value, wmsm_byte_order order, uint8_t *bytes, size_t width) {
    const size_t used = mpz_sizeinbase(value, 256);
    if (mpz_sgn(value) < 0 || used > width) fail_test("an integer does not fit %zu bytes", width);
    memset(bytes, 0, width);
    if (order == WMSM_BIG_ENDIAN) {
        mpz_export(bytes + width - used, NULL, 1, 1, 0, 0, value);
    } else {
        mpz_export(bytes, NULL, -1, 1, 0, 0, value);
    }
}

void integer_read(mpz_t value, wmsm_byte_order order, const uint8_t *bytes, size_t width) {
    mpz_import(value, width, order == WMSM_BIG_ENDIAN ? 1 : -1, 1, 0, 0, bytes);
}

/* Writes value * 2^bits mod modulus or, with no bits, the value as it is. */
static void write_form(const mpz_t value, uint32_t bits, const mpz_t modulus, wmsm_byte_order order,
                       uint8_t *bytes, size_t width) {
    mpz_t form;
    mpz_init(form);
    mpz_mul_2exp(form, value, bits);
    if (bits) mpz_mod(form, form, modulus);
    integer_write(form, order, bytes, width);
    mpz_clear(form);
}

size_t oracle_encode_scalar(const struct oracle *o, const wmsm_encoding *e, const mpz_t scalar,
                            uint8_t *out) {
    const size_t width = e->scalar_bytes ? e->scalar_bytes : ORACLE_SCALAR_BYTES;
    write_form(scalar, e->scalar_montgomery_bits, o->r, e->byte_order, out, width);
    return width;
}

wmsm_byte_order oracle_point_order(const struct oracle *o, const wmsm_encoding *e) {
    if (e->flags == WMSM_FLAGS_ZCASH) return WMSM_BIG_ENDIAN;
    if (e->flags == WMSM_FLAGS_GNARK && o->edwards) return WMSM_LITTLE_ENDIAN;
    return e->byte_order;
}

static size_t write_coordinate(const struct oracle *o, const wmsm_encoding *e,
                               struct oracle_element a, uint8_t *out) {
    const size_t width = e->element_bytes ? e->element_bytes : o->element_bytes;
    const unsigned degree = o->field.degree;
    for (unsigned i = 0; i < degree; i++) {
        mpz_t view;
        const unsigned part = e->fp2_order == WMSM_C1_FIRST ? degree - 1 - i : i;
        write_form(element_part(view, &a, part), e->montgomery_bits, o->field.p,
                   oracle_point_order(o, e), out + i * width, width);
    }
    return degree * width;
}

static size_t spare_bits(const struct oracle *o) {
    return 8 * o->element_bytes - mpz_sizeinbase(o->field.p, 2);
}

static int zcash_flags(bool compressed, bool infinite, bool large) {
    if (infinite) return compressed ? 0xC0 : 0x40;
    if (!compressed) return 0;
    return large ? 0xA0 : 0x80;
}

/* `a.y` is the coordinate that compression leaves out. */
static int flags_of(const struct oracle *o, const wmsm_encoding *e, struct oracle_point a) {
    const bool infinite = oracle_equal(a, o->identity), large = element_is_large(&o->field, a.y);
    if (e->flags == WMSM_FLAGS_BARRETENBERG) return e->compressed && (a.y.c[0][0] & 1) ? 0x80 : 0;
    if (o->edwards) return e->compressed && large ? 0x80 : 0;
    const bool odd = e->compressed && (a.y.c[0][0] & 1);
    switch (e->flags) {
    case WMSM_FLAGS_ZCASH: return zcash_flags(e->compressed, infinite, large);
    case WMSM_FLAGS_ARKWORKS: return (infinite ? 0x40 : 0) | (large ? 0x80 : 0);
    case WMSM_FLAGS_SNARKVM: return (infinite ? 0x40 : 0) | (large && e->compressed ? 0x80 : 0);
    case WMSM_FLAGS_HALO2CURVES: return (infinite ? 0x40 : 0) | (odd ? 0x80 : 0);
    case WMSM_FLAGS_HALO2CURVES_OLD: return (infinite ? 0x80 : 0) | (odd ? 0x40 : 0);
    case WMSM_FLAGS_GNARK:
        if (spare_bits(o) >= 3) return zcash_flags(e->compressed, infinite, large);
        if (!e->compressed) return 0;
        if (infinite) return 0x40;
        return large ? 0xC0 : 0x80;
    default: return 0;
    }
}

size_t oracle_encode_point(const struct oracle *o, const wmsm_encoding *e, struct oracle_point a,
                           uint8_t *out) {
    /* A compressed Edwards point keeps y. */
    if (o->edwards && e->compressed) a = (struct oracle_point){a.y, a.x};
    size_t size = write_coordinate(o, e, a.x, out);
    if (!e->compressed) size += write_coordinate(o, e, a.y, out + size);

    /* arkworks adds a byte when the last element has no room for its two flags. */
    if ((e->flags == WMSM_FLAGS_ARKWORKS || e->flags == WMSM_FLAGS_SNARKVM) && spare_bits(o) < 2)
        out[size++] = 0;
    const bool big = oracle_point_order(o, e) == WMSM_BIG_ENDIAN;
    out[big ? 0 : size - 1] |= (uint8_t)flags_of(o, e, a);

    if (o->edwards) return size;
    const bool infinite = oracle_equal(a, o->identity);
    if (e->infinity == WMSM_INFINITY_BOOL) out[size++] = infinite;
    if (e->infinity == WMSM_INFINITY_ONES && infinite) memset(out, 0xFF, size);
    if (e->infinity == WMSM_INFINITY_TOP_BIT && infinite)
        out[big ? 0 : o->element_bytes - 1] |= 0x80;
    return size;
}
