/* How points and scalars lie in bytes, and host-side helpers for a few of them at a time. */
#ifndef WMSM_ENCODING_H
#define WMSM_ENCODING_H

#include <wmsm/core.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum wmsm_byte_order { WMSM_LITTLE_ENDIAN = 0, WMSM_BIG_ENDIAN = 1 } wmsm_byte_order;

typedef enum wmsm_fp2_order { WMSM_C0_FIRST = 0, WMSM_C1_FIRST = 1 } wmsm_fp2_order;

/* The Edwards identity is the ordinary point (0, 1) under every rule. */
typedef enum wmsm_infinity_rule {
    WMSM_INFINITY_ZEROS = 0,   /* every byte is zero */
    WMSM_INFINITY_ONES = 1,    /* every byte is 0xFF */
    WMSM_INFINITY_FLAG = 2,    /* the flag bits say so */
    WMSM_INFINITY_TOP_BIT = 3, /* the top bit of x is set; the rest is ignored */
    WMSM_INFINITY_BOOL = 4     /* the byte after y is 1; the coordinates are ignored */
} wmsm_infinity_rule;

/* Whose flag bits share a byte with the coordinates. Two fix the byte order of points, which leaves
 * `byte_order` to the scalars: ZCash's are big-endian, and gnark's on an Edwards curve little. */
typedef enum wmsm_flag_bits {
    WMSM_FLAGS_NONE = 0,
    WMSM_FLAGS_ZCASH = 1,
    WMSM_FLAGS_ARKWORKS = 2,
    WMSM_FLAGS_GNARK = 3,
    WMSM_FLAGS_BARRETENBERG = 4,
    WMSM_FLAGS_SNARKVM = 5,        /* those of arkworks, with no sign on an uncompressed point */
    WMSM_FLAGS_HALO2CURVES = 6,    /* from halo2curves 0.7 on */
    WMSM_FLAGS_HALO2CURVES_OLD = 7 /* up to 0.6, and in Axiom's fork: the two bits are swapped */
} wmsm_flag_bits;

typedef enum wmsm_scalar_range {
    WMSM_SCALARS_ANY = 0,     /* every value means that integer multiple */
    WMSM_SCALARS_BELOW_R = 1, /* r and above are errors */
    WMSM_SCALARS_BELOW_2R = 2
} wmsm_scalar_range;

/* The defaults are the preset "le". A NULL encoding means the same everywhere. */
typedef struct wmsm_encoding {
    uint32_t size;
    wmsm_byte_order byte_order;

    uint32_t montgomery_bits; /* coordinates are v * 2^this mod p; 0 for plain */
    uint32_t element_bytes;   /* more than the curve's own: padded with zeros at the high end */
    uint32_t point_stride;    /* from one point to the next; default: packed */
    wmsm_fp2_order fp2_order;
    wmsm_infinity_rule infinity;
    wmsm_flag_bits flags;
    uint32_t compressed; /* 1: one coordinate, and the sign of the other in the flag bits */
    uint32_t unreduced;  /* 1: coordinates lie below 2p */

    uint32_t scalar_bytes;           /* 1 to 32; default 32 */
    uint32_t scalar_stride;          /* default: packed */
    uint32_t scalar_montgomery_bits; /* scalars are s * 2^this mod r; 0 for plain */
    wmsm_scalar_range scalar_range;
} wmsm_encoding;

typedef enum wmsm_check {
    WMSM_CHECK_CURVE = 0,    /* each point is on the curve */
    WMSM_CHECK_SUBGROUP = 1, /* and in the prime-order subgroup */
    WMSM_CHECK_NONE = 2      /* it decodes; a point off the curve makes sums meaningless */
} wmsm_check;

/* No encoding writes more than this for one point, the gap up to its stride aside. */
#define WMSM_MAX_POINT_BYTES 256

/* The names of the presets, counting from 0; NULL past the last. */
WMSM_API const char *wmsm_encoding_name(uint32_t index);
WMSM_API wmsm_status wmsm_encoding_preset(const char *name, wmsm_curve curve,
                                          wmsm_encoding *encoding, wmsm_error *error);

/* The size of one point and of one scalar, without any gap. Either output may be NULL. */
WMSM_API wmsm_status wmsm_encoding_sizes(wmsm_curve curve, const wmsm_encoding *encoding,
                                         size_t *point_bytes, size_t *scalar_bytes,
                                         wmsm_error *error);

/* Decodes, checks and re-encodes `count` points. With `out` NULL it only checks them. After a
 * failure, some of `out` may have been written. */
WMSM_API wmsm_status wmsm_points_convert(wmsm_curve curve, const wmsm_encoding *from,
                                         const void *points, size_t count, wmsm_check check,
                                         const wmsm_encoding *to, void *out, wmsm_error *error);

/* Writes the sum of `count` points, such as the results of the shards of one MSM. */
WMSM_API wmsm_status wmsm_points_sum(wmsm_curve curve, const wmsm_encoding *encoding,
                                     const void *points, size_t count, void *sum,
                                     wmsm_error *error);

/* Test data with a known answer. Point i of the sequence `seed` is k_i * G for a pseudo-random
 * k_i; this writes points first .. first + count - 1. Threads may write ranges side by side. */
WMSM_API wmsm_status wmsm_known_points(wmsm_curve curve, uint64_t seed, uint64_t first,
                                       size_t count, const wmsm_encoding *encoding, void *points,
                                       wmsm_error *error);

/* The MSM of `scalars` with that range of points, as (sum of s_i * k_i) * G: no MSM code runs. */
WMSM_API wmsm_status wmsm_known_sum(wmsm_curve curve, uint64_t seed, uint64_t first, size_t count,
                                    const wmsm_encoding *encoding, const void *scalars, void *sum,
                                    wmsm_error *error);

#ifdef __cplusplus
}
#endif
#endif
