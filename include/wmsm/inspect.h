/* What the GPU would be asked to do: plans and shader text. Nothing here needs a GPU. */
#ifndef WMSM_INSPECT_H
#define WMSM_INSPECT_H

#include <wmsm/tuning.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct wmsm_plan wmsm_plan;

typedef struct wmsm_plan_query {
    uint32_t size;
    wmsm_curve curve;
    uint64_t count; /* terms in each MSM; the bases are resident if they fit */
    uint32_t batch; /* default 1 */
    uint32_t precompute;
    uint64_t max_memory;
    wmsm_limits_mode limits;
    uint32_t in_subgroup;
    const wmsm_adapter *adapter; /* vendor and architecture suffice unless `limits` is ADAPTER */
    const wmsm_tuning *tuning;   /* may be NULL */
} wmsm_plan_query;

typedef struct wmsm_plan_summary {
    uint32_t size;
    wmsm_accumulator accumulator;
    wmsm_field field;
    uint32_t coop_g;   /* 0 unless the accumulator is `coop` */
    uint32_t stream_s; /* 0 unless it is `stream` */
    uint32_t window;   /* bits in the widest window */
    uint32_t windows;
    uint32_t reserved;
    uint32_t submissions;
    uint32_t resident; /* 1: the bases stay on the GPU; 0: each job streams them */
    uint32_t dispatch_count;
    uint32_t buffer_count;
    uint64_t total_bytes;
    const char *reason; /* why this accumulator; static text */
} wmsm_plan_summary;

typedef struct wmsm_plan_dispatch {
    uint32_t size;
    uint32_t workgroup_size;
    wmsm_extent workgroups;
    uint32_t submission;
    const char *kernel; /* static text */
} wmsm_plan_dispatch;

typedef struct wmsm_plan_buffer {
    uint32_t size;
    uint32_t reserved;
    uint64_t bytes;
    uint64_t binding_bytes; /* the most that one binding covers; 0 if it is never bound */
    const char *name;       /* static text */
} wmsm_plan_buffer;

/* A plan of over 2^17 dispatches is not listed: WMSM_ERROR_LIMIT. */
WMSM_API wmsm_status wmsm_plan_create(const wmsm_plan_query *query, wmsm_plan **plan,
                                      wmsm_error *error);
WMSM_API wmsm_status wmsm_plan_summarize(const wmsm_plan *plan, wmsm_plan_summary *summary,
                                         wmsm_error *error);
WMSM_API wmsm_status wmsm_plan_get_dispatch(const wmsm_plan *plan, uint32_t index,
                                            wmsm_plan_dispatch *dispatch, wmsm_error *error);
WMSM_API wmsm_status wmsm_plan_get_buffer(const wmsm_plan *plan, uint32_t index,
                                          wmsm_plan_buffer *buffer, wmsm_error *error);
WMSM_API void wmsm_plan_destroy(wmsm_plan *plan);

typedef struct wmsm_shader_query {
    uint32_t size;
    wmsm_curve curve;
    wmsm_field field;        /* default: shadow */
    uint32_t coop_g;         /* default 1 */
    wmsm_limits_mode limits; /* compatibility mode has smaller workgroups */
    uint32_t unrolled;       /* 1: NVIDIA's point formulas, which inline each product */
    const char *kernel;
} wmsm_shader_query;

/* The names of the kernels, counting from 0; NULL past the last. */
WMSM_API const char *wmsm_kernel_name(uint32_t index);

/* Assembles one kernel's WGSL module. The caller passes `*text` to wmsm_text_destroy. */
WMSM_API wmsm_status wmsm_shader_text(const wmsm_shader_query *query, char **text,
                                      wmsm_error *error);
WMSM_API void wmsm_text_destroy(char *text);

#ifdef __cplusplus
}
#endif
#endif
