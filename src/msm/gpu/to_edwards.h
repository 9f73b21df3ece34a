/* Copies resident bases into their curve's Edwards form, and sums over such a copy. */
#ifndef WMSM_MSM_GPU_TO_EDWARDS_H
#define WMSM_MSM_GPU_TO_EDWARDS_H

#include "msm/gpu/sum.h"

/* Whether the variant can sum over such a copy. All below takes only a variant that can. */
bool has_edwards_form(const struct variant *variant);

/* The same variant on the Edwards curve. */
struct variant edwards_variant(const struct variant *variant);

struct shader to_edwards_shader(const struct variant *variant, const wmsm_limits *limits);

/* Starts the compiles that the copy and its sums need, and says how far they have come. */
enum compile_state edwards_precompile(struct gpu *gpu, const struct variant *variant);

struct edwards_conversion {
    struct variant variant;
    struct gpu_bases bases; /* all of odd order */
    uint32_t chunk;         /* points in each submission; 0 sizes them by the device's speed */
};

/* `*copy` is set when the task ends with WMSM_OK. */
wmsm_status to_edwards_start(struct gpu *gpu, const struct edwards_conversion *conversion,
                             struct gpu_bases *copy, struct task **task, wmsm_error *error);

/* Makes the MSMs run over `copy`. Their sums still come out on the Weierstrass curve. */
void gpu_msm_use_edwards(struct gpu_msm *msm, const struct gpu_bases *copy);

#endif
