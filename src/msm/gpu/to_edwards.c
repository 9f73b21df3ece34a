#include "msm/gpu/to_edwards.h"

#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "base/error.h"
#include "base/integer.h"
#include "curve/registry.h"
#include "field/emitter/library.h"

enum { ADDITIONS_A_POINT = 5 }; /* an inversion and nine multiplications */

bool has_edwards_form(const struct variant *variant) {
    return variant->accumulator == WMSM_ACCUMULATOR_XYZZ && !variant_compiles_slowly(variant) &&
           edwards_form_of(variant->group);
}

struct variant edwards_variant(const struct variant *variant) {
    struct variant edwards = *variant;
    edwards.group = edwards_form_of(variant->group)->group;
    return edwards;
}

void gpu_msm_use_edwards(struct gpu_msm *msm, const struct gpu_bases *copy) {
    msm->form = edwards_form_of(msm->variant.group);
    msm->variant = edwards_variant(&msm->variant);
    msm->resident = *copy;
}

static wmsm_status print(struct text *out, const struct shader *shader, wmsm_error *error) {
    const struct group *edwards = shader->subject;
    const struct edwards_form *form = edwards_form_of(group_find(edwards->id));
    const natural root = natural_from_hex(form->root), scale = natural_from_hex(form->scale);
    struct limbs limbs;
    TRY(group_limbs(edwards, shader->layout, &limbs, error));
    TRY(shader_print_library(out, shader, error));
    field_print_element(out, &limbs, "EDWARDS_ROOT", &root);
    field_print_element(out, &limbs, "EDWARDS_SCALE", &scale);
    embedded_print(out, "msm/kernels", shader->kernel->name);
    return WMSM_OK;
}

struct shader to_edwards_shader(const struct variant *variant, const wmsm_limits *limits) {
    static const struct kernel kernel = {"to_edwards", "rw", print};
    const struct variant edwards = edwards_variant(variant);
    struct shader shader = variant_shader(&edwards, KERNEL_DECODE, limits);
    shader.kernel = &kernel;
    return shader;
}

enum compile_state edwards_precompile(struct gpu *gpu, const struct variant *variant) {
    const struct variant edwards = edwards_variant(variant);
    const struct shader shader = to_edwards_shader(variant, gpu_limits(gpu));
    const wmsm_status sums = kernels_compile(gpu, &edwards, kernels_for_sums(&edwards), NULL, NULL);
    const wmsm_status copy = pipelines_get(&gpu->pipelines, &shader, 1, NULL, NULL);
    return sums == WMSM_PENDING || copy == WMSM_PENDING ? COMPILES_RUNNING : COMPILES_ENDED;
}

struct conversion_task {
    struct task task;
    struct gpu *gpu;
    struct edwards_conversion conversion;
    const struct pipeline *pipeline;
    struct run run;
    struct gpu_vector *points;
    struct gpu_bases *result;
};

static wmsm_status allocate(struct conversion_task *self, wmsm_error *error) {
    struct gpu *gpu = self->gpu;
    const struct variant *variant = &self->conversion.variant;
    const struct gpu_bases *bases = &self->conversion.bases;
    const struct group *edwards = edwards_variant(variant).group;
    const struct shader shader = to_edwards_shader(variant, gpu_limits(gpu));
    TRY(pipelines_get(&gpu->pipelines, &shader, 1, &self->pipeline, error));
    TRY(vector_create(
        &gpu->memory, "edwards_bases", bases->points->count, base_bytes(edwards) * bases->copies,
        segment_points(edwards, gpu_limits(gpu), bases->copies), &self->points, error));
    return run_open(&self->run, gpu, &(struct run_needs){0}, error);
}

/* A point's multiples lie together, and the kernel takes each for a base of its own. */
static wmsm_status submit(struct conversion_task *self, wmsm_error *error) {
    const struct edwards_conversion *conversion = &self->conversion;
    const uint32_t copies = conversion->bases.copies;
    const double fitting = gpu_submission_additions(self->gpu) / copies / ADDITIONS_A_POINT /
                           variant_addition_cost(&conversion->variant);
    const uint64_t chunk = conversion->chunk ? conversion->chunk : MAX((uint64_t)fitting, 1);
    TRY(run_begin(&self->run, NULL, error));
    for (uint64_t done = 0, count = self->points->count; done < count;) {
        const struct vector_range from =
            vector_range_at(conversion->bases.points, done, MIN(count - done, chunk));
        const struct vector_range to = vector_range_at(self->points, done, from.count);
        const struct to_edwards_params params = {.count = (uint32_t)to.count * copies,
                                                 .first_from = (uint32_t)from.first * copies,
                                                 .first_to = (uint32_t)to.first * copies};
        struct dispatch dispatch = {.pipeline = self->pipeline,
                                    .stage = WMSM_STAGE_UPLOAD,
                                    .threads = params.count,
                                    .buffers = {from.segment, to.segment}};
        memcpy(dispatch.params, &params, sizeof params);
        run_dispatch(&self->run, &dispatch);
        TRY(run_submit(&self->run, error));
        done += to.count;
    }
    return run_finish(&self->run, WMSM_STAGE_UPLOAD, NULL, 0, error);
}

static wmsm_status step(struct task *task, wmsm_error *error) {
    struct conversion_task *self = (struct conversion_task *)task;
    if (!self->points) TRY(allocate(self, error));
    if (!task->submitted) {
        TRY(vector_confirm(self->points, error));
        TRY(run_confirm(&self->run, error));
        TRY(submit(self, error));
        task->submitted = true;
    }
    TRY(run_read(&self->run, NULL, NULL, error));
    run_done_reading(&self->run);
    *self->result = self->conversion.bases;
    self->result->points = self->points;
    self->points = NULL;
    return WMSM_OK;
}

static void destroy(struct task *task) {
    struct conversion_task *self = (struct conversion_task *)task;
    run_close(&self->run);
    vector_release(&self->points);
    free(self);
}

wmsm_status to_edwards_start(struct gpu *gpu, const struct edwards_conversion *conversion,
                             struct gpu_bases *copy, struct task **task, wmsm_error *error) {
    struct conversion_task *self = calloc(1, sizeof *self);
    if (!self) return fail_memory(error);
    self->task = (struct task){.step = step, .destroy = destroy};
    self->gpu = gpu;
    self->conversion = *conversion;
    self->result = copy;
    *task = &self->task;
    return WMSM_OK;
}
