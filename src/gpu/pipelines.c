#include "gpu/pipelines.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"

struct proven_limbs {
    struct proven_limbs *next;
    unsigned products;
    struct limbs limbs;
};

static wmsm_status compile(struct device *device, const struct shader *shader,
                           struct device_kernel **kernel, wmsm_error *error) {
    char label[96];
    (void)snprintf(label, sizeof label, shader->subject ? "%s %s %s" : "%s", shader->kernel->name,
                   shader->subject ? shader->subject_name : "", wmsm_field_name(shader->layout));
    struct kernel_source source = {.label = label, .storage_count = 1, .writable = 1}; /* tally */
    for (const char *access = shader->kernel->access; *access; access++)
        source.writable |= (uint32_t)(*access == 'w') << source.storage_count++;

    char *wgsl = NULL;
    TRY(shader_assemble(shader, &wgsl, error));
    source.wgsl = wgsl;
    const wmsm_status status = device->ops->kernel_create(device, &source, kernel, error);
    free(wgsl);
    return status;
}

/* The link that holds the shader's pipeline, or the empty one at the end of the list. */
static struct pipeline **link_of(struct pipelines *pipelines, const struct shader *shader) {
    struct pipeline **link = &pipelines->compiled;
    while (*link && !shader_equals(&(*link)->shader, shader)) link = &(*link)->next;
    return link;
}

static wmsm_status start(struct pipelines *pipelines, const struct shader *shader,
                         wmsm_error *error) {
    struct pipeline **link = link_of(pipelines, shader);
    if (*link) return WMSM_OK;
    struct pipeline *pipeline = calloc(1, sizeof *pipeline);
    if (!pipeline) return fail_memory(error);
    pipeline->shader = *shader;
    const wmsm_status status = compile(pipelines->device, shader, &pipeline->kernel, error);
    if (status == WMSM_OK)
        *link = pipeline;
    else
        free(pipeline);
    return status;
}

static wmsm_status poll(struct device *device, struct pipeline *pipeline, wmsm_error *error) {
    if (!pipeline->ready) TRY(device->ops->kernel_state(device, pipeline->kernel, error));
    pipeline->ready = true;
    return WMSM_OK;
}

static void forget(struct pipelines *pipelines, struct pipeline **link) {
    struct pipeline *pipeline = *link;
    *link = pipeline->next;
    pipelines->device->ops->kernel_release(pipelines->device, pipeline->kernel);
    free(pipeline);
}

wmsm_status pipelines_get(struct pipelines *pipelines, const struct shader *shaders, size_t count,
                          const struct pipeline **found, wmsm_error *error) {
    for (size_t i = 0; i < count; i++)
        if (shaders[i].kernel) TRY(start(pipelines, &shaders[i], error));

    for (size_t i = 0; i < count; i++) {
        struct pipeline **link = link_of(pipelines, &shaders[i]);
        if (!*link) continue;
        const wmsm_status status = poll(pipelines->device, *link, error);
        if (status > WMSM_PENDING) forget(pipelines, link);
        TRY(status);
        if (found) found[i] = *link;
    }
    return WMSM_OK;
}

enum compile_state pipelines_state(struct pipelines *pipelines, const struct shader *shaders,
                                   size_t count) {
    enum compile_state state = COMPILES_ENDED;
    for (size_t i = 0; i < count; i++) {
        if (!shaders[i].kernel) continue;
        struct pipeline *pipeline = *link_of(pipelines, &shaders[i]);
        if (!pipeline) return COMPILES_MISSING;
        if (poll(pipelines->device, pipeline, NULL) == WMSM_PENDING) state = COMPILES_RUNNING;
    }
    return state;
}

wmsm_status pipelines_limbs(struct pipelines *pipelines, const struct field *field,
                            wmsm_field layout, unsigned products, const struct limbs **limbs,
                            wmsm_error *error) {
    struct proven_limbs *known = pipelines->limbs;
    while (known && (known->limbs.field != field || known->limbs.layout != layout ||
                     known->products != products))
        known = known->next;
    if (!known) {
        struct proven_limbs proven = {.next = pipelines->limbs, .products = products};
        TRY(limbs_choose(field, layout, products, &proven.limbs, error));
        known = malloc(sizeof *known);
        if (!known) return fail_memory(error);
        *known = proven;
        pipelines->limbs = known;
    }
    *limbs = &known->limbs;
    return WMSM_OK;
}

void pipelines_release(struct pipelines *pipelines) {
    while (pipelines->compiled) forget(pipelines, &pipelines->compiled);
    while (pipelines->limbs) {
        struct proven_limbs *known = pipelines->limbs;
        pipelines->limbs = known->next;
        free(known);
    }
}
