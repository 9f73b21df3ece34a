/* Number-theoretic transforms over a curve's scalar field, and vectors that stay on the GPU.
 *
 * With n = count, W a primitive n-th root of unity and G a coset's shift, the forward transform
 * evaluates a polynomial, and the inverse one, given the same W and G, undoes that:
 *
 *     out[k] = the sum over j of in[j] * (G * W^k)^j
 *
 * The rules of <wmsm/wmsm.h> for jobs and threads hold here too. */
#ifndef WMSM_NTT_H
#define WMSM_NTT_H

#include <wmsm/wmsm.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The longest transform. A batch, or a vector, holds at most WMSM_MAX_COUNT scalars. */
#define WMSM_MAX_NTT_COUNT ((uint64_t)1 << 28)

/* Roots of unity */

/* Libraries take different roots, and the wrong one gives the right values in another order. */
typedef enum wmsm_ntt_convention {
    WMSM_NTT_ARKWORKS = 0, /* the default of a request; on BLS12-381 also Ethereum's */
    WMSM_NTT_SNARKJS = 1,
    WMSM_NTT_GNARK = 2,
    WMSM_NTT_HALO2 = 3
} wmsm_ntt_convention;

/* "arkworks", "snarkjs", "gnark" or "halo2"; NULL past the last. */
WMSM_API const char *wmsm_ntt_convention_name(wmsm_ntt_convention convention);

/* Writes that library's primitive root of unity of order `count`, plain and little-endian. Fails
 * with WMSM_ERROR_ARGUMENT if the library does not have the curve. */
WMSM_API wmsm_status wmsm_ntt_root(wmsm_curve curve, wmsm_ntt_convention convention, uint64_t count,
                                   uint8_t root[32], wmsm_error *error);

/* Vectors
 *
 * A vector holds scalars modulo r for the jobs of one context: the input or output of a transform,
 * or the scalars of an MSM (wmsm_msm.vector). Its values stay where they were last written or used,
 * so a chain of jobs on the GPU makes no trip through the host. A job that fails leaves them as
 * they were. But if the context loses its GPU, or gives it up, while that holds their only copy,
 * jobs that read the vector fail with WMSM_ERROR_DEVICE until a transform writes it again. */

typedef struct wmsm_scalars {
    uint32_t size;
    wmsm_curve curve;
    uint64_t count;
    const void *bytes;             /* NULL: all zero */
    const wmsm_encoding *encoding; /* may be NULL */
} wmsm_scalars;

/* Copies the scalars and returns: no job runs, and the first one that needs to uploads them. */
WMSM_API wmsm_status wmsm_vector_create(wmsm_context *context, const wmsm_scalars *scalars,
                                        wmsm_vector **vector, wmsm_error *error);
WMSM_API uint64_t wmsm_vector_count(const wmsm_vector *vector);
/* Jobs that have started with it still end as they would have. */
WMSM_API void wmsm_vector_destroy(wmsm_vector *vector);

/* Writes scalars first .. first + count - 1 to `out`, each below r, after the jobs that started
 * before. `encoding` may be NULL; its scalar_bytes must be 32. */
WMSM_API wmsm_status wmsm_vector_read(wmsm_vector *vector, uint64_t first, uint64_t count,
                                      const wmsm_encoding *encoding, void *out, wmsm_error *error);
WMSM_API wmsm_status wmsm_vector_read_start(wmsm_vector *vector, uint64_t first, uint64_t count,
                                            const wmsm_encoding *encoding, void *out,
                                            wmsm_job **job, wmsm_error *error);

/* Transforms */

typedef enum wmsm_ntt_order {
    WMSM_ORDER_NATURAL = 0,
    WMSM_ORDER_BIT_REVERSED = 1 /* element i lies at the index with i's log2(count) bits reversed */
} wmsm_ntt_order;

/* The input is `input` or `input_vector`, and the output `output` or `output_vector`. Each holds
 * batch * count scalars, one transform after another. The output may be the very input, with the
 * same stride, but must not overlap it otherwise. If the job fails or is cancelled, `output` may
 * be partly written. */
typedef struct wmsm_ntt_request {
    uint32_t size;
    wmsm_curve curve;
    uint64_t count;   /* of one transform: a power of two */
    uint32_t batch;   /* transforms; default 1 */
    uint32_t inverse; /* 1: from values to coefficients */
    wmsm_ntt_order input_order;
    wmsm_ntt_order output_order;
    /* 32 bytes each, plain and little-endian, below r; copied at the start. */
    const uint8_t *root;  /* W; default: that of WMSM_NTT_ARKWORKS */
    const uint8_t *coset; /* G, not zero; default 1 */

    const void *input; /* values of r and above count modulo r, if the encoding allows them */
    void *output;      /* receives values below r */
    wmsm_vector *input_vector;
    wmsm_vector *output_vector;
    const wmsm_encoding *input_encoding;  /* of `input`; may be NULL */
    const wmsm_encoding *output_encoding; /* of `output`, with 32-byte scalars; may be NULL */
    const wmsm_tuning *tuning;            /* only its `field` matters; may be NULL */
} wmsm_ntt_request;

/* `report` may be NULL. WMSM_ERROR_SCALAR names the transform in wmsm_error.msm. */
WMSM_API wmsm_status wmsm_ntt(wmsm_context *context, const wmsm_ntt_request *request,
                              wmsm_report *report, wmsm_error *error);
WMSM_API wmsm_status wmsm_ntt_start(wmsm_context *context, const wmsm_ntt_request *request,
                                    wmsm_job **job, wmsm_error *error);

/* Opens the GPU, then compiles and self-tests the transforms of `curve`, so that no job has to. */
WMSM_API wmsm_status wmsm_ntt_prepare(wmsm_context *context, wmsm_curve curve, wmsm_error *error);
WMSM_API wmsm_status wmsm_ntt_prepare_start(wmsm_context *context, wmsm_curve curve, wmsm_job **job,
                                            wmsm_error *error);

/* Runs their known-answer test in exactly one layout, with no fallback. `tuning` may be NULL. */
WMSM_API wmsm_status wmsm_ntt_selftest_start(wmsm_context *context, wmsm_curve curve,
                                             const wmsm_tuning *tuning, wmsm_job **job,
                                             wmsm_error *error);

#ifdef __cplusplus
}
#endif
#endif
