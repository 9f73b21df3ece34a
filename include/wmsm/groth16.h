/* Groth16 proofs on BN254 and BLS12-381, from the keys and witnesses of snarkjs and circom.
 *
 *     wmsm_groth16_key_load, once -> wmsm_groth16_prove, many times
 *     wmsm_groth16_verifier_create, once -> wmsm_groth16_verify, many times
 *
 * Jobs and threads follow the rules of <wmsm/wmsm.h>.
 *
 * Encodings. One `point_encoding` serves the points of G1 and of G2; its stride applies to arrays
 * of G1 points only. A NULL encoding is "le". Curves are named by their G1.
 *
 * Secrets. Each proof is blinded from the system's secure generator, and the library wipes its
 * copies of the witness and of the blinding. Time and memory accesses depend on the witness, as
 * they do in snarkjs and rapidsnark: docs/groth16.md says what an observer can learn. */
#ifndef WMSM_GROTH16_H
#define WMSM_GROTH16_H

#include <wmsm/files.h>
#include <wmsm/wmsm.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct wmsm_groth16_key wmsm_groth16_key;
typedef struct wmsm_groth16_verifier wmsm_groth16_verifier;

/* Keys */

/* The fields of snarkjs's verification_key.json. */
typedef struct wmsm_groth16_verifying_key {
    uint32_t size;
    wmsm_curve curve;
    uint64_t public_count;
    const wmsm_encoding *point_encoding; /* may be NULL */
    const void *alpha;                   /* of G1 */
    const void *beta, *gamma, *delta;    /* of G2 */
    const void *ic;                      /* public_count + 1 points of G1 */
} wmsm_groth16_verifying_key;

/* A matrix as its terms, in any order. Terms at the same place add up. This struct never changes,
 * so it has no `size`. */
typedef struct wmsm_groth16_matrix {
    uint64_t term_count;
    const uint32_t *rows;    /* below domain_size */
    const uint32_t *signals; /* below signal_count */
    const void *coefficients;
} wmsm_groth16_matrix;

/* A key as another prover holds it in memory, such as that of arkworks or of gnark. Signal 0 is the
 * constant 1, and the public signals follow it. No matrix C is needed.
 *
 * The verifying key may leave both `gamma` and `ic` NULL, as gnark's proving keys lack them. Such a
 * key proves only under `skip_verification`. */
typedef struct wmsm_groth16_parts {
    uint32_t size;
    uint32_t reserved;
    const wmsm_groth16_verifying_key *verifying_key; /* its encoding serves all points of G1 */
    const wmsm_encoding *g2_encoding;                /* of `b2`; may be NULL */
    const wmsm_encoding *scalar_encoding;            /* of the coefficients; may be NULL */
    uint64_t signal_count;
    uint64_t domain_size; /* n, a power of two */

    /* 32 bytes each, plain and little-endian. Row i belongs to root^i, and root has order n.
     *
     * With `shift` NULL, `h` is the n - 1 points tau^i (tau^n - 1) / delta, as in arkworks and
     * gnark. Otherwise shift^2 = root, and `h` is the n points of a key of snarkjs, for shift
     * root^i. */
    const uint8_t *root, *shift;

    const void *beta1, *delta1; /* a point of G1 each */
    const void *a, *b1, *b2;    /* signal_count points each, infinity included */
    const void *c;              /* a point for each signal after the public ones */
    const void *h;
    wmsm_groth16_matrix matrix_a, matrix_b; /* with any rows that bind the public signals */
} wmsm_groth16_parts;

typedef struct wmsm_groth16_key_request {
    uint32_t size;
    wmsm_check check; /* of the arrays of points; the verifying key is always checked fully */
    const wmsm_source *zkey;         /* read once, forward; or NULL, and then: */
    const wmsm_groth16_parts *parts; /* a key in memory */
    const wmsm_tuning *tuning;       /* overrides the context's tuning; may be NULL */
} wmsm_groth16_key_request;

typedef struct wmsm_groth16_key_info {
    uint32_t size;
    wmsm_curve curve;
    uint64_t signal_count; /* the length of a witness, with its leading 1 */
    uint64_t public_count; /* signals 1 .. public_count are public */
    uint64_t domain_size;  /* the number of constraints, rounded up to a power of two */
    uint64_t term_count;   /* in the matrices A and B together */
    uint64_t host_bytes;   /* that the key holds on the host */
    uint32_t unsafe;       /* 1: anyone can forge proofs: a test key, or one with no contribution */
    uint32_t reserved;
} wmsm_groth16_key_info;

/* Decodes and checks the key once, and keeps its own copy. */
WMSM_API wmsm_status wmsm_groth16_key_load(wmsm_context *context,
                                           const wmsm_groth16_key_request *request,
                                           wmsm_groth16_key **key, wmsm_error *error);
/* `*key` may go into proofs at once; if the load fails, so do they. Destroy it either way. */
WMSM_API wmsm_status wmsm_groth16_key_load_start(wmsm_context *context,
                                                 const wmsm_groth16_key_request *request,
                                                 wmsm_groth16_key **key, wmsm_job **job,
                                                 wmsm_error *error);
/* Fails unless the load has ended with WMSM_OK. */
WMSM_API wmsm_status wmsm_groth16_key_describe(const wmsm_groth16_key *key,
                                               wmsm_groth16_key_info *info, wmsm_error *error);
WMSM_API void wmsm_groth16_key_destroy(wmsm_groth16_key *key);

/* Proving */

/* Opens the GPU, compiles and self-tests the kernels, and uploads the key, so that no proof has to.
 * Proofs run on the context's first adapter. */
WMSM_API wmsm_status wmsm_groth16_prepare(wmsm_context *context, wmsm_groth16_key *key,
                                          wmsm_error *error);
WMSM_API wmsm_status wmsm_groth16_prepare_start(wmsm_context *context, wmsm_groth16_key *key,
                                                wmsm_job **job, wmsm_error *error);

typedef struct wmsm_groth16_prove_request {
    uint32_t size;
    uint32_t skip_verification; /* 1: return the proof unchecked */
    wmsm_groth16_key *key;

    uint64_t witness_count;
    const void *witness;     /* every signal, from the leading 1 on; or NULL, and then: */
    const wmsm_source *wtns; /* a .wtns file */
    const wmsm_encoding *scalar_encoding; /* of `witness`; may be NULL */

    /* The results, untouched on failure. */
    const wmsm_encoding *point_encoding; /* may be NULL */
    void *a, *b, *c;                     /* a point each: of G1, G2 and G1 */
    void *public_signals;                /* `public_count` scalars in "le"; may be NULL */

    const wmsm_tuning *tuning; /* over that of the key; may be NULL */
} wmsm_groth16_prove_request;

/* The proof is verified before it is returned: a witness that does not satisfy the key gives
 * WMSM_ERROR_WITNESS, and so does one of the wrong length or curve. A signal of r or more gives
 * WMSM_ERROR_SCALAR. `report` may be NULL. */
WMSM_API wmsm_status wmsm_groth16_prove(wmsm_context *context,
                                        const wmsm_groth16_prove_request *request,
                                        wmsm_report *report, wmsm_error *error);
WMSM_API wmsm_status wmsm_groth16_prove_start(wmsm_context *context,
                                              const wmsm_groth16_prove_request *request,
                                              wmsm_job **job, wmsm_error *error);

/* Verifying */

/* A verifier is a verifying key, checked and prepared. It holds its own copy of the points, and
 * belongs to no context. */
WMSM_API wmsm_status wmsm_groth16_verifier_create(const wmsm_groth16_verifying_key *points,
                                                  wmsm_groth16_verifier **verifier,
                                                  wmsm_error *error);
/* Of a key whose load has ended with WMSM_OK. The verifier may outlive the key. */
WMSM_API wmsm_status wmsm_groth16_verifier_from_key(const wmsm_groth16_key *key,
                                                    wmsm_groth16_verifier **verifier,
                                                    wmsm_error *error);
/* Writes alpha and then IC to `g1_points`, public_count + 2 in all, and beta, gamma and delta,
 * packed, to `g2_points`. */
WMSM_API wmsm_status wmsm_groth16_verifier_export(const wmsm_groth16_verifier *verifier,
                                                  const wmsm_encoding *point_encoding,
                                                  void *g1_points, void *g2_points,
                                                  wmsm_error *error);
WMSM_API void wmsm_groth16_verifier_destroy(wmsm_groth16_verifier *verifier);

typedef struct wmsm_groth16_verify_request {
    uint32_t size;
    uint32_t reserved;
    const wmsm_groth16_verifier *verifier; /* borrowed until the job has ended */
    uint64_t public_count;
    const void *public_signals;           /* may be NULL if there are none */
    const wmsm_encoding *scalar_encoding; /* may be NULL */
    const wmsm_encoding *point_encoding;  /* may be NULL */
    const void *a, *b, *c;
} wmsm_groth16_verify_request;

/* Runs on the CPU. Only WMSM_OK means valid. WMSM_ERROR_PROOF: well formed, and invalid.
 * WMSM_ERROR_POINT: a point (index 0, 1 or 2) is off its curve or outside the subgroup.
 * WMSM_ERROR_SCALAR: a signal is r or more. WMSM_ERROR_ARGUMENT: the number of signals is wrong. */
WMSM_API wmsm_status wmsm_groth16_verify(wmsm_context *context,
                                         const wmsm_groth16_verify_request *request,
                                         wmsm_error *error);
WMSM_API wmsm_status wmsm_groth16_verify_start(wmsm_context *context,
                                               const wmsm_groth16_verify_request *request,
                                               wmsm_job **job, wmsm_error *error);

/* Test keys. UNSAFE: their trapdoor is public, so anyone can forge their proofs. */

typedef enum wmsm_witness_kind {
    WMSM_WITNESS_DENSE = 0, /* uniform scalars, as in circuits of Poseidon */
    WMSM_WITNESS_BITS = 1   /* zeros and ones, as in circuits of SHA-256 */
} wmsm_witness_kind;

/* Takes the next bytes of a file. Any status but WMSM_OK ends the job with that status. */
typedef wmsm_status (*wmsm_writer)(void *user, const void *bytes, size_t count);

/* The same request gives the same files. Either writer may be NULL, to leave its file out. */
typedef struct wmsm_groth16_generate_request {
    uint32_t size;
    wmsm_curve curve;
    /* At least 4; 2^k fills a domain of 2^k. The witness has as many signals, two of them public.
     */
    uint64_t constraint_count;
    wmsm_witness_kind witness;
    uint32_t reserved;
    wmsm_writer write_zkey;
    void *zkey_user;
    wmsm_writer write_wtns;
    void *wtns_user;
} wmsm_groth16_generate_request;

/* Writes a .zkey and a .wtns that satisfies it, which snarkjs and rapidsnark accept too. */
WMSM_API wmsm_status wmsm_groth16_generate(wmsm_context *context,
                                           const wmsm_groth16_generate_request *request,
                                           wmsm_error *error);
WMSM_API wmsm_status wmsm_groth16_generate_start(wmsm_context *context,
                                                 const wmsm_groth16_generate_request *request,
                                                 wmsm_job **job, wmsm_error *error);

#ifdef __cplusplus
}
#endif
#endif
