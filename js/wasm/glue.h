/* What the npm package needs beyond the public interface, because its workers share no memory and
 * its GPU is asynchronous. Only the WebAssembly module has these calls; src/core/abi.ts lists them.
 * Their caller is the package, so they do not check what it has checked already. */
#ifndef WMSM_JS_GLUE_H
#define WMSM_JS_GLUE_H

#include <wmsm/groth16.h>
#include <wmsm/ntt.h>

#define EXPORTED(name) __attribute__((export_name("wmsm_js_" #name))) js_##name

/* Its first argument is the number of the JavaScript function that gets the others. */
#define CALLBACK(name) __attribute__((import_module("callbacks"), import_name(#name))) name

/* What JavaScript knows of the GPU when it asks where a job should run. */
typedef struct wmsm_js_gpu_state {
    const wmsm_adapter *adapter; /* NULL until one has been asked for */
    uint32_t open;
    uint32_t compiled;     /* the job's kernels are ready */
    uint32_t compiling;    /* some kernels are being compiled, and other work would wait for them */
    uint64_t upload_bytes; /* of the job's resident data that the GPU does not have yet */
} wmsm_js_gpu_state;

/* The fields of `struct route` that JavaScript acts on. */
typedef struct wmsm_js_route {
    uint32_t to_gpu;
    uint32_t starts_gpu;
    uint32_t start_after_idle_ms; /* 0 if the job has no wish for the GPU */
    char note[256];
} wmsm_js_route;

typedef struct wmsm_js_key_sizes {
    wmsm_curve curve, g2_curve;
    uint32_t signal_count, public_count, domain_size;
    uint32_t term_count, coefficient_count;
    uint32_t unsafe;
    uint64_t host_bytes;
} wmsm_js_key_sizes;

/* The arrays that a proving key consists of, beside its sizes. The first five are its queries,
 * and A to H are in the order of `enum query`. */
typedef enum wmsm_js_key_part {
    WMSM_JS_PART_B2,
    WMSM_JS_PART_A,
    WMSM_JS_PART_B1,
    WMSM_JS_PART_C,
    WMSM_JS_PART_H,
    WMSM_JS_PART_STARTS,
    WMSM_JS_PART_TERMS,
    WMSM_JS_PART_COEFFICIENTS,
    WMSM_JS_PART_ALPHA,
    WMSM_JS_PART_BETA,
    WMSM_JS_PART_GAMMA,
    WMSM_JS_PART_DELTA,
    WMSM_JS_PART_IC,
    WMSM_JS_PART_BETA1,
    WMSM_JS_PART_DELTA1
} wmsm_js_key_part;

typedef struct wmsm_js_key_array {
    wmsm_js_key_part part; /* set by the caller */
    const void *address;
    uint32_t bytes;
} wmsm_js_key_array;

#endif
