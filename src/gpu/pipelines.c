#include "gpu/pipelines.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "msm/plan/shapes.h"

struct pipeline {
    struct pipeline *next;
    struct shader shader;
    struct device_kernel *kernel;
    bool ready;
};

struct known_limbs {
    struct known_limbs *next;
    const struct group *group;
    struct limbs limbs;
};

kernel_set kernels_for_msm(const struct variant *variant) {
    const kernel_set always = 1U << KERNEL_CLEAR | 1U << KERNEL_DIGITS | 1U << KERNEL_COUNT |
                              1U << KERNEL_SCAN | 1U << KERNEL_SCATTER | 1U << KERNEL_MERGE |
                              1U << KERNEL_SEGMENT_SUMS | 1U << KERNEL_COMBINE |
                              1U << KERNEL_EXPORT;
    const bool affine = variant->accumulator != WMSM_ACCUMULATOR_XYZZ;
    return always | 1U << accumulator_kernel(variant->accumulator) |
           (affine ? 1U << KERNEL_FOLD : 0);
}

static wmsm_status compile(struct device *device, const struct shader *shader,
                           struct device_kernel **kernel, wmsm_error *error) {
    const struct kernel_info *info = &kernel_infos[shader->kernel];
    char label[96];
    (void)snprintf(label, sizeof label, shader->group ? "%s %s %s" : "%s", info->name,
                   shader->group ? shader->group->name : "", wmsm_field_name(shader->field));
    struct kernel_source source = {.label = label, .storage_count = 1, .writable = 1}; /* tally */
    for (const char *access = info->access; *access; access++)
        source.writable |= (uint32_t)(*access == 'w') << source.storage_count++;

    char *wgsl = NULL;
    TRY(shader_assemble(shader, &wgsl, error));
    source.wgsl = wgsl;
    const wmsm_status status = device->ops->kernel_create(device, &source, kernel, error);
    free(wgsl);
    return status;
}

/* `*link` is the link that holds the pipeline. */
static wmsm_status find_or_start(struct gpu *gpu, const struct variant *variant, enum kernel kernel,
                                 struct pipeline ***link, wmsm_error *error) {
    const struct shader shader = shader_of(kernel, &gpu->device->adapter.limits, variant->group,
                                           variant->field, variant->coop_g, variant->unrolled);
    for (*link = &gpu->pipelines; **link; *link = &(**link)->next)
        if (shader_equals(&(**link)->shader, &shader)) return WMSM_OK;

    struct pipeline *pipeline = calloc(1, sizeof *pipeline);
    if (!pipeline) return fail_memory(error);
    pipeline->shader = shader;
    const wmsm_status status = compile(gpu->device, &shader, &pipeline->kernel, error);
    if (status == WMSM_OK)
        **link = pipeline;
    else
        free(pipeline);
    return status;
}

static void forget(struct gpu *gpu, struct pipeline **link) {
    struct pipeline *pipeline = *link;
    *link = pipeline->next;
    gpu->device->ops->kernel_release(gpu->device, pipeline->kernel);
    free(pipeline);
}

wmsm_status pipelines_get(struct gpu *gpu, const struct variant *variant, kernel_set wanted,
                          struct device_kernel *kernels[KERNELS], wmsm_error *error) {
    struct device *device = gpu->device;
    struct pipeline **link = NULL;
    TRY(device->ops->state(device, error));
    /* The accumulator takes longest, so it starts first. */
    const enum kernel slowest = accumulator_kernel(variant->accumulator);
    if (wanted >> slowest & 1) TRY(find_or_start(gpu, variant, slowest, &link, error));
    for (enum kernel kernel = 0; kernel < KERNELS; kernel++)
        if (wanted >> kernel & 1) TRY(find_or_start(gpu, variant, kernel, &link, error));

    for (enum kernel kernel = 0; kernel < KERNELS && kernels; kernel++) {
        if (!(wanted >> kernel & 1)) continue;
        TRY(find_or_start(gpu, variant, kernel, &link, error));
        struct pipeline *pipeline = *link;
        const wmsm_status status =
            pipeline->ready ? WMSM_OK : device->ops->kernel_state(device, pipeline->kernel, error);
        if (status != WMSM_OK && status != WMSM_PENDING) forget(gpu, link);
        TRY(status);
        pipeline->ready = true;
        kernels[kernel] = pipeline->kernel;
    }
    return WMSM_OK;
}

void gpu_precompile(struct gpu *gpu, const struct variant *variant) {
    (void)pipelines_get(gpu, variant, kernels_for_msm(variant) | 1U << KERNEL_DECODE, NULL, NULL);
}

wmsm_status pipelines_limbs(struct gpu *gpu, const struct variant *variant,
                            const struct limbs **limbs, wmsm_error *error) {
    struct known_limbs *known = gpu->limbs;
    while (known && (known->group != variant->group || known->limbs.layout != variant->field))
        known = known->next;
    if (!known) {
        struct known_limbs proven = {.next = gpu->limbs, .group = variant->group};
        TRY(group_limbs(variant->group, variant->field, &proven.limbs, error));
        known = malloc(sizeof *known);
        if (!known) return fail_memory(error);
        *known = proven;
        gpu->limbs = known;
    }
    *limbs = &known->limbs;
    return WMSM_OK;
}

void pipelines_release(struct gpu *gpu) {
    while (gpu->pipelines) forget(gpu, &gpu->pipelines);
    while (gpu->limbs) {
        struct known_limbs *known = gpu->limbs;
        gpu->limbs = known->next;
        free(known);
    }
}
