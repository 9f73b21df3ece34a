/* The oracle's own writer of any wmsm_encoding, from the producers' descriptions of their bytes. */
#ifndef WMSM_TESTS_SUPPORT_ORACLE_ENCODING_H
#define WMSM_TESTS_SUPPORT_ORACLE_ENCODING_H

#include <wmsm/encoding.h>

#include "support/oracle.h"

/* Both return how many bytes they wrote, and leave the gap up to the stride alone. */
size_t oracle_encode_point(const struct oracle *, const wmsm_encoding *, struct oracle_point,
                           uint8_t *out);
size_t oracle_encode_scalar(const struct oracle *, const wmsm_encoding *, const mpz_t scalar,
                            uint8_t *out);

/* That of coordinates, which some flag bits fix whatever the scalars' is. */
wmsm_byte_order oracle_point_order(const struct oracle *, const wmsm_encoding *);

/* One integer of `width` bytes, which it must fit. */
void integer_write(const mpz_t value, wmsm_byte_order, uint8_t *bytes, size_t width);
void integer_read(mpz_t value, wmsm_byte_order, const uint8_t *bytes, size_t width);

#endif
