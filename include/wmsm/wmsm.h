/* wmsm: Q = s1 P1 + ... + sn Pn on any GPU through WebGPU, or on the CPU.
 *
 *     wmsm_context_create -> wmsm_bases_load, once -> wmsm_compute, many times
 *
 * Jobs. Each blocking call has a twin, *_start, that returns a job at once. A context runs its jobs
 * in the order of their start. Descriptors are copied; the points, scalars and results that they
 * point to are borrowed until the job has ended or is destroyed.
 *
 * Threads. Any thread may make any call at any time, but an object must not be destroyed while
 * another call uses it. Contexts, jobs and what they hold may be destroyed in any order: each lives
 * on for as long as another needs it. A context is not usable in the child of a fork.
 *
 * Time and memory accesses depend on the scalars and on the points, as in other provers' MSMs.
 * docs/groth16.md says what an observer can learn from that.
 *
 * <wmsm/core.h> has the rules for structs and failures. */
#ifndef WMSM_WMSM_H
#define WMSM_WMSM_H

#include <wmsm/core.h>
#include <wmsm/dispatch.h>
#include <wmsm/encoding.h>
#include <wmsm/files.h>
#include <wmsm/inspect.h>
#include <wmsm/tuning.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct wmsm_context wmsm_context;
typedef struct wmsm_bases wmsm_bases;
typedef struct wmsm_job wmsm_job;
typedef struct wmsm_vector wmsm_vector; /* see <wmsm/ntt.h> */

/* Contexts */

typedef enum wmsm_device {
    WMSM_DEVICE_AUTO = 0, /* the faster for each job; never a software adapter */
    WMSM_DEVICE_CPU = 1,
    WMSM_DEVICE_GPU = 2 /* any adapter; fails rather than use the CPU */
} wmsm_device;

typedef struct wmsm_options {
    uint32_t size;
    wmsm_device device;
    wmsm_limits_mode limits;
    uint32_t threads;     /* CPU threads; default: one for each core */
    uint64_t max_memory;  /* bytes of GPU buffers on each adapter; default: no budget */
    uint32_t time_stages; /* 1: fill wmsm_report.stage_ms, at a small cost */
    uint32_t adapter_count;
    const uint32_t *adapters;  /* indices to spread jobs over; default: the best one */
    const wmsm_tuning *tuning; /* may be NULL */
} wmsm_options;

/* Returns at once: the first job that needs a GPU opens it. `options` may be NULL. */
WMSM_API wmsm_status wmsm_context_create(const wmsm_options *options, wmsm_context **context,
                                         wmsm_error *error);
WMSM_API void wmsm_context_destroy(wmsm_context *context);

/* Adapters are listed best first. Neither call opens a device; having none is no error. */
WMSM_API wmsm_status wmsm_adapter_count(wmsm_context *context, uint32_t *count, wmsm_error *error);
WMSM_API wmsm_status wmsm_adapter_describe(wmsm_context *context, uint32_t index,
                                           wmsm_adapter *adapter, wmsm_error *error);

/* The variant that this context would run for `curve` on that adapter, and the reason. */
WMSM_API wmsm_status wmsm_adapter_choice(wmsm_context *context, uint32_t index, wmsm_curve curve,
                                         wmsm_tuning *choice, const char **reason,
                                         wmsm_error *error);

/* Opens the GPU, then compiles and self-tests the kernels of `curve`, so that no MSM has to. */
WMSM_API wmsm_status wmsm_prepare(wmsm_context *context, wmsm_curve curve, wmsm_error *error);
WMSM_API wmsm_status wmsm_prepare_start(wmsm_context *context, wmsm_curve curve, wmsm_job **job,
                                        wmsm_error *error);

/* Bases */

typedef struct wmsm_points {
    uint32_t size;
    wmsm_curve curve;
    uint64_t count;
    wmsm_check check;
    uint32_t in_subgroup; /* 1: the caller guarantees that every point is in the subgroup */
    uint32_t precompute;  /* multiples stored per point; GPU memory grows in step */
    uint32_t reserved;
    const void *bytes;
    const wmsm_encoding *encoding; /* may be NULL */
    const wmsm_tuning *tuning;     /* overrides the context's tuning; may be NULL */
} wmsm_points;

/* Decodes and checks the points once, and keeps its own copy of them. */
WMSM_API wmsm_status wmsm_bases_load(wmsm_context *context, const wmsm_points *points,
                                     wmsm_bases **bases, wmsm_error *error);
/* Requests may use `*bases` at once, and fail if the load does. The caller destroys it whether or
 * not the load succeeds. */
WMSM_API wmsm_status wmsm_bases_load_start(wmsm_context *context, const wmsm_points *points,
                                           wmsm_bases **bases, wmsm_job **job, wmsm_error *error);
WMSM_API uint64_t wmsm_bases_count(const wmsm_bases *bases);
WMSM_API void wmsm_bases_destroy(wmsm_bases *bases);

/* MSMs */

/* Writes scalars first .. first + count - 1 of one MSM to `out`, packed, in the request's encoding.
 * Where it can, `out` is the memory that the GPU reads. Several threads may call it at once, and
 * a range may be asked for again. */
typedef void (*wmsm_scalar_reader)(void *user, uint64_t first, size_t count, void *out);

/* The sum of scalars[i] * bases[offset + i] for i < count. */
typedef struct wmsm_msm {
    uint32_t size;
    uint32_t reserved;
    uint64_t offset;
    uint64_t count;
    const void *scalars;     /* NULL if `read` supplies them */
    wmsm_scalar_reader read; /* called with `user` as its first argument */
    void *user;
    void *result; /* receives one point in the request's result encoding; untouched on failure */
    /* In place of `scalars` and `read`: a vector's scalars, from index `vector_offset` on. */
    wmsm_vector *vector;
    uint64_t vector_offset;
} wmsm_msm;

typedef struct wmsm_request {
    uint32_t size;
    uint32_t msm_count;   /* the MSMs of one request share GPU submissions */
    const wmsm_msm *msms; /* an array of `msm_count` */
    wmsm_bases *bases;
    const wmsm_encoding *scalar_encoding; /* may be NULL */
    const wmsm_encoding *result_encoding; /* may be NULL */
    const wmsm_tuning *tuning;            /* overrides the tuning of the bases; may be NULL */
} wmsm_request;

typedef enum wmsm_stage {
    WMSM_STAGE_STAGING = 0, /* host: scalars into upload memory; overlaps the GPU's stages */
    WMSM_STAGE_UPLOAD = 1,
    WMSM_STAGE_SORT = 2, /* digits and sort */
    WMSM_STAGE_ACCUMULATE = 3,
    WMSM_STAGE_MERGE = 4,
    WMSM_STAGE_REDUCE = 5,
    WMSM_STAGE_FINISH = 6, /* host: the last additions and checks, or a transform's output */
    WMSM_STAGE_TRANSFORM = 7,
    WMSM_STAGE_DOWNLOAD = 8,

    /* Of a proof. On a GPU its MSMs count under the stages above. */
    WMSM_STAGE_ROWS = 9,      /* the matrices times the witness */
    WMSM_STAGE_QUOTIENT = 10, /* the transforms, and the scalars of H */
    WMSM_STAGE_SUMS = 11,     /* host: the MSMs, on the CPU */
    WMSM_STAGE_BLINDING = 12, /* host: all that needs no sum; overlaps the GPU's stages */
    WMSM_STAGE_ASSEMBLY = 13, /* host: from the sums to A, B and C */
    WMSM_STAGE_VERIFY = 14    /* host */
} wmsm_stage;

#define WMSM_STAGE_SLOTS 16

/* How a job ran. */
typedef struct wmsm_report {
    uint32_t size;
    wmsm_device device;           /* CPU or GPU */
    wmsm_accumulator accumulator; /* GPU only, like the next three; 0 on the CPU */
    wmsm_field field;
    uint32_t coop_g;
    uint32_t stream_s;
    uint32_t window;
    uint32_t fell_back; /* 1: the first choice failed; `note` says how */
    uint64_t gpu_bytes; /* peak size of the context's buffers on one adapter */
    double ms;
    double stage_ms[WMSM_STAGE_SLOTS]; /* indexed by wmsm_stage; needs time_stages */
    char adapter[128];                 /* empty on the CPU */
    char note[256];                    /* why the job ran on this device */
} wmsm_report;

/* `report` may be NULL. */
WMSM_API wmsm_status wmsm_compute(wmsm_context *context, const wmsm_request *request,
                                  wmsm_report *report, wmsm_error *error);
WMSM_API wmsm_status wmsm_compute_start(wmsm_context *context, const wmsm_request *request,
                                        wmsm_job **job, wmsm_error *error);

/* Jobs */

#define WMSM_FOREVER UINT32_MAX

/* Returns WMSM_PENDING, or the job's final status. Natively, jobs advance without being polled. */
WMSM_API wmsm_status wmsm_job_poll(wmsm_job *job, wmsm_error *error);
/* Like wmsm_job_poll, after waiting up to `timeout_ms` for the job to end. */
WMSM_API wmsm_status wmsm_job_wait(wmsm_job *job, uint32_t timeout_ms, wmsm_error *error);
/* From 0 to 1; it never falls. */
WMSM_API double wmsm_job_progress(const wmsm_job *job);
/* Fills `report` for a job that ended with WMSM_OK. */
WMSM_API wmsm_status wmsm_job_report(const wmsm_job *job, wmsm_report *report, wmsm_error *error);
/* Asks the job to end with WMSM_ERROR_CANCELLED. Safe in a signal handler. */
WMSM_API void wmsm_job_cancel(wmsm_job *job);
/* Has `callback` called once, when the job ends, with the status that wmsm_job_poll would give. It
 * runs on one of the library's threads, or inside a call on that context: inside this one if the
 * job has ended already, and at the latest inside wmsm_job_destroy. Later jobs may wait for it, so
 * keep it short. It may make any call, and may destroy the job. A job takes one callback. */
typedef void (*wmsm_job_callback)(void *user, wmsm_status status);
WMSM_API wmsm_status wmsm_job_on_end(wmsm_job *job, wmsm_job_callback callback, void *user,
                                     wmsm_error *error);
/* Cancels the job, and returns once it no longer uses any of the caller's memory. */
WMSM_API void wmsm_job_destroy(wmsm_job *job);

/* Self-tests and tuning */

/* Runs the known-answer test on exactly this variant, with no fallback. `tuning` may be NULL. */
WMSM_API wmsm_status wmsm_selftest_start(wmsm_context *context, wmsm_curve curve,
                                         const wmsm_tuning *tuning, wmsm_job **job,
                                         wmsm_error *error);

typedef struct wmsm_tune_request {
    uint32_t size;
    wmsm_curve curve;
    uint32_t log_count; /* the size to tune for; default 16 */
    uint32_t budget_ms; /* no trial starts after this; default 30,000 */
} wmsm_tune_request;

/* Times variants on the context's first adapter. The context then prefers the fastest, which the
 * job's report names. */
WMSM_API wmsm_status wmsm_tune_start(wmsm_context *context, const wmsm_tune_request *request,
                                     wmsm_job **job, wmsm_error *error);

/* All that the context has tuned or imported, as versioned text for the caller to store. The
 * caller passes `*text` to wmsm_text_destroy. */
WMSM_API wmsm_status wmsm_profile_export(wmsm_context *context, char **text, wmsm_error *error);
/* A profile that is refused, with WMSM_ERROR_PROFILE, changes nothing. */
WMSM_API wmsm_status wmsm_profile_import(wmsm_context *context, const char *text, size_t length,
                                         wmsm_error *error);
/* The same, but it also takes a profile that has no record for this machine. Use it before tuning,
 * to add to a file that other machines share. */
WMSM_API wmsm_status wmsm_profile_merge(wmsm_context *context, const char *text, size_t length,
                                        wmsm_error *error);

#ifdef __cplusplus
}
#endif
#endif
