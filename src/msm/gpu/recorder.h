/* Turns a plan's launches into the commands of a run: what loading and summing have in common. */
#ifndef WMSM_MSM_GPU_RECORDER_H
#define WMSM_MSM_GPU_RECORDER_H

#include "msm/plan/steps.h"
#include "msm/plan/variant.h"

struct recorder {
    struct steps steps;
    struct run run;
    const struct pipeline *pipelines[KERNELS];
    const struct gpu_vector *bases; /* resident; NULL to use the run's own buffer */
};

/* Bit k stands for the kernel whose id is k. */
typedef uint32_t kernel_mask;

/* Those that every sum may need, and those that the sort by bins adds. */
kernel_mask kernels_for_sums(const struct variant *variant);
enum { KERNELS_FOR_BINS = 1U << KERNEL_PARTITION | 1U << KERNEL_GATHER };

/* pipelines_get and pipelines_state for those kernels. `pipelines` is by kernel id, or NULL. */
wmsm_status kernels_compile(struct gpu *gpu, const struct variant *variant, kernel_mask wanted,
                            const struct pipeline *pipelines[KERNELS], wmsm_error *error);
enum compile_state kernels_state(struct gpu *gpu, const struct variant *variant,
                                 kernel_mask wanted);

wmsm_status variant_limbs(struct gpu *gpu, const struct variant *variant,
                          const struct limbs **limbs, wmsm_error *error);

/* run_open, with so many bytes for each role. */
wmsm_status recorder_open(struct recorder *recorder, struct gpu *gpu, const uint64_t bytes[BUFFERS],
                          wmsm_error *error);
const struct buffer *recorder_buffer(const struct recorder *recorder, enum buffer_role role);

/* run_begin and run_read, with the MSM's counters. */
wmsm_status recorder_begin(struct recorder *recorder, wmsm_error *error);
wmsm_status recorder_read(struct recorder *recorder, struct msm_counters *counters,
                          const void **exported, wmsm_error *error);

/* Lets the next submission count its digits; otherwise they fill all their room. */
wmsm_status recorder_count_digits(struct recorder *recorder, wmsm_error *error);

#endif
