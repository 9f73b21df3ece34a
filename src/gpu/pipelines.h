/* Compiled kernels, kept for the life of the GPU. Sizes are uniforms, so none depends on n. */
#ifndef WMSM_GPU_PIPELINES_H
#define WMSM_GPU_PIPELINES_H

#include "device/device.h"
#include "field/emitter/limbs.h"
#include "gpu/shader.h"

struct pipeline {
    struct pipeline *next;
    struct shader shader;
    struct device_kernel *kernel;
    bool ready;
};

struct pipelines {
    struct device *device;
    struct pipeline *compiled;
    struct proven_limbs *limbs;
};

/* Starts every compile that is missing, side by side and in this order. WMSM_PENDING until all have
 * ended; then `found` has one pipeline for each shader, unless it is NULL. A shader with no kernel
 * is skipped. A failed compile is forgotten, so that a later task may try again. The device must
 * be open. */
wmsm_status pipelines_get(struct pipelines *pipelines, const struct shader *shaders, size_t count,
                          const struct pipeline **found, wmsm_error *error);

enum compile_state { COMPILES_MISSING, COMPILES_RUNNING, COMPILES_ENDED };

/* How far those compiles have come. It starts none, and a failed one counts as ended. */
enum compile_state pipelines_state(struct pipelines *pipelines, const struct shader *shaders,
                                   size_t count);

/* limbs_choose. Its proof takes longer than a small MSM, so it is kept. */
wmsm_status pipelines_limbs(struct pipelines *pipelines, const struct field *field,
                            wmsm_field layout, unsigned products, const struct limbs **limbs,
                            wmsm_error *error);

void pipelines_release(struct pipelines *pipelines);

#endif
