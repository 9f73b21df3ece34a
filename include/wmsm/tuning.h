/* The choices behind an MSM, and the adapters that they depend on. None changes the result. */
#ifndef WMSM_TUNING_H
#define WMSM_TUNING_H

#include <wmsm/dispatch.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum wmsm_accumulator {
    WMSM_ACCUMULATOR_AUTO = 0,
    WMSM_ACCUMULATOR_XYZZ = 1,   /* projective sums, no inversion; the only one on Edwards */
    WMSM_ACCUMULATOR_STREAM = 2, /* a thread's S affine sums share an inversion */
    WMSM_ACCUMULATOR_COOP = 3    /* one affine sum a thread; G threads share an inversion */
} wmsm_accumulator;

typedef enum wmsm_field {
    WMSM_FIELD_AUTO = 0,
    WMSM_FIELD_WIDE = 1,   /* 64-bit column sums; needs the adapter's ShaderInt64 */
    WMSM_FIELD_SHADOW = 2, /* core WGSL: each column summed in u32 and again in f32 */
    WMSM_FIELD_NARROW = 3  /* core WGSL: limbs so short that a column fits 32 bits */
} wmsm_field;

typedef enum wmsm_limits_mode {
    WMSM_LIMITS_ADAPTER = 0, /* all that the adapter offers */
    WMSM_LIMITS_DEFAULT = 1, /* WebGPU's default limits, as in a browser */
    WMSM_LIMITS_COMPAT = 2   /* those of compatibility mode */
} wmsm_limits_mode;

#define WMSM_MIN_WINDOW 2
#define WMSM_MAX_WINDOW 24
#define WMSM_MAX_COOP_G 64 /* the workgroup size of `coop` */
#define WMSM_MAX_STREAM_S 256
#define WMSM_MAX_PRECOMPUTE 32

/* Zero leaves a choice to the library. `window`, `chunk` and `threads` are upper bounds, which the
 * planner may lower; any other value is honoured or refused. */
typedef struct wmsm_tuning {
    uint32_t size;
    wmsm_accumulator accumulator;
    wmsm_field field;  /* fixed when bases load */
    uint32_t window;   /* the most bits in a digit; only proofs on the CPU ignore it */
    uint32_t coop_g;   /* a power of two; implies `coop` under WMSM_ACCUMULATOR_AUTO */
    uint32_t stream_s; /* implies `stream` under WMSM_ACCUMULATOR_AUTO */
    uint32_t chunk;    /* the most terms in one submission */
    uint32_t threads;  /* GPU threads that accumulate side by side, in whole workgroups */
} wmsm_tuning;

typedef struct wmsm_adapter {
    uint32_t size;
    uint32_t vendor_id; /* PCI; 0 in browsers and on Metal */
    uint32_t device_id;
    uint32_t software;   /* 1: it runs on the CPU */
    uint32_t int64;      /* 1: shaders have 64-bit integers */
    uint32_t timestamps; /* 1: stages can be timed */
    wmsm_limits limits;
    char vendor[64]; /* as the implementation spells them; any may be empty */
    char architecture[64];
    char name[128];
    char driver[128];
    char backend[16]; /* "vulkan", "metal", "d3d12", "webgpu" */
} wmsm_adapter;

WMSM_API const char *wmsm_accumulator_name(wmsm_accumulator accumulator); /* NULL if unknown */
WMSM_API const char *wmsm_field_name(wmsm_field field);                   /* NULL if unknown */

#ifdef __cplusplus
}
#endif
#endif
