/* Conventions, statuses and curves: what every other wmsm header builds on.
 *
 * Structs. Each starts with `size`, which the caller sets with WMSM_INIT, for outputs too. A zero
 * field means its default. Structs grow only at the end, so a program built against an older
 * header keeps working; a newer program that sets a field this library lacks is refused.
 *
 * Failures. The library never aborts or prints. A call that can fail returns a status and, if its
 * last argument `error` is not NULL, describes the failure there. Other pointers must not be NULL
 * unless their comment says so; every *_destroy accepts NULL. */
#ifndef WMSM_CORE_H
#define WMSM_CORE_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(WMSM_BUILDING_SHARED)
#define WMSM_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define WMSM_API __attribute__((visibility("default")))
#else
#define WMSM_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* A struct with every field at its default: `wmsm_options options = WMSM_INIT(wmsm_options);` */
#ifdef __cplusplus
#define WMSM_INIT(type)                                                                            \
    ([] {                                                                                          \
        type defaults = type();                                                                    \
        defaults.size = sizeof(type);                                                              \
        return defaults;                                                                           \
    }())
#else
#define WMSM_INIT(type) ((type){.size = sizeof(type)})
#endif

/* The most points in one set of bases, and the most scalars in one request. */
#define WMSM_MAX_COUNT ((uint64_t)1 << 31)
/* The most MSMs in one request. */
#define WMSM_MAX_BATCH ((uint32_t)1 << 16)

typedef enum wmsm_status {
    WMSM_OK = 0,
    WMSM_PENDING = 1,         /* the job is still running */
    WMSM_ERROR_ARGUMENT = 2,  /* a null pointer, an unknown value, a range past the end */
    WMSM_ERROR_POINT = 3,     /* a point failed to decode or failed its check */
    WMSM_ERROR_SCALAR = 4,    /* a scalar is outside the range that its encoding allows */
    WMSM_ERROR_LIMIT = 5,     /* the shape fits no stated limit, device limit or memory budget */
    WMSM_ERROR_MEMORY = 6,    /* the host or the GPU ran out of memory */
    WMSM_ERROR_NO_GPU = 7,    /* a GPU was demanded and there is none */
    WMSM_ERROR_DEVICE = 8,    /* the GPU failed, was lost, or could not prove its result */
    WMSM_ERROR_CANCELLED = 9, /* the caller cancelled the job */
    WMSM_ERROR_PROFILE = 10,  /* a tuning profile is damaged, too new, or for another driver */
    WMSM_ERROR_FORMAT = 11,   /* a file is malformed, cut short, or of another kind */
    WMSM_ERROR_READ = 12,     /* the read function of a wmsm_source failed */
    WMSM_ERROR_WITNESS = 13,  /* a witness does not satisfy the key, or is another circuit's */
    WMSM_ERROR_PROOF = 14,    /* a proof is well formed, and invalid */
    WMSM_ERROR_RANDOM = 15    /* the system's secure random generator failed */
} wmsm_status;

/* This struct never changes, so it has no `size`. */
typedef struct wmsm_error {
    wmsm_status status;
    uint32_t msm;      /* WMSM_ERROR_SCALAR: which MSM of the batch */
    uint64_t index;    /* WMSM_ERROR_POINT, WMSM_ERROR_SCALAR: the first bad item */
    char message[496]; /* one line that names the index and the cause */
} wmsm_error;

/* Ids count up from 1 without gaps: list them until wmsm_curve_describe fails. */
typedef enum wmsm_curve {
    WMSM_BN254 = 1,
    WMSM_BN254_G2 = 2,
    WMSM_BLS12_381 = 3,
    WMSM_BLS12_381_G2 = 4,
    WMSM_BLS12_377 = 5,
    WMSM_BLS12_377_G2 = 6,
    WMSM_ED_BLS12_377 = 7,
    WMSM_GRUMPKIN = 8,
    WMSM_PALLAS = 9,
    WMSM_VESTA = 10
} wmsm_curve;

typedef struct wmsm_curve_info {
    uint32_t size;
    uint32_t element_bytes; /* of one base-field element: 32 or 48 */
    uint32_t degree;        /* elements in a coordinate: 2 on G2, else 1 */
    uint32_t order_bits;    /* of r, the order of the prime subgroup */
    uint32_t prime_order;   /* 1 if the cofactor is 1 */
    uint32_t edwards;       /* 1 if the identity is (0, 1) and not a point at infinity */
    uint8_t modulus[64];    /* p, little-endian */
    uint8_t order[32];      /* r, little-endian */
    char name[32];          /* "bls12-381-g2" */
} wmsm_curve_info;

WMSM_API const char *wmsm_version(void);
WMSM_API const char *wmsm_status_name(wmsm_status status);
WMSM_API wmsm_status wmsm_curve_describe(wmsm_curve curve, wmsm_curve_info *info,
                                         wmsm_error *error);
WMSM_API wmsm_status wmsm_curve_find(const char *name, wmsm_curve *curve, wmsm_error *error);

#ifdef __cplusplus
}
#endif
#endif
