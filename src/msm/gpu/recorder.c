#include "msm/gpu/recorder.h"

#include <string.h>

#include "base/error.h"

_Static_assert(sizeof(struct msm_counters) == TALLY_COUNTERS * sizeof(uint32_t) &&
                   (int)BUFFERS <= (int)RUN_MAX_SCRATCH,
               "a run has room for the MSM's counters and buffers");

kernel_mask kernels_for_sums(const struct variant *variant) {
    const kernel_mask always = 1U << KERNEL_CLEAR | 1U << KERNEL_DIGITS | 1U << KERNEL_COUNT |
                               1U << KERNEL_SCAN | 1U << KERNEL_SCATTER | 1U << KERNEL_MERGE |
                               1U << KERNEL_SEGMENT_SUMS | 1U << KERNEL_COMBINE |
                               1U << KERNEL_EXPORT;
    const bool affine = variant->accumulator != WMSM_ACCUMULATOR_XYZZ;
    return always | 1U << accumulator_kernel(variant->accumulator) |
           (affine ? 1U << KERNEL_FOLD : 0);
}

static void list_shaders(const struct gpu *gpu, const struct variant *variant, kernel_mask wanted,
                         struct shader shaders[KERNELS]) {
    for (enum kernel_id kernel = 0; kernel < KERNELS; kernel++)
        shaders[kernel] = wanted >> kernel & 1 ? variant_shader(variant, kernel, gpu_limits(gpu))
                                               : (struct shader){0};
    if (shaders[KERNEL_XYZZ].kernel)
        shaders[KERNEL_XYZZ].options[OPTION_FETCHES] = gpu->device->kernels_read_uploads;
}

wmsm_status kernels_compile(struct gpu *gpu, const struct variant *variant, kernel_mask wanted,
                            const struct pipeline *pipelines[KERNELS], wmsm_error *error) {
    TRY(gpu_state(gpu, error));
    struct shader shaders[KERNELS];
    list_shaders(gpu, variant, wanted, shaders);
    /* The accumulator takes longest to compile, so it starts first. */
    const wmsm_status status = pipelines_get(
        &gpu->pipelines, &shaders[accumulator_kernel(variant->accumulator)], 1, NULL, error);
    if (status > WMSM_PENDING) return status;
    return pipelines_get(&gpu->pipelines, shaders, KERNELS, pipelines, error);
}

enum compile_state kernels_state(struct gpu *gpu, const struct variant *variant,
                                 kernel_mask wanted) {
    struct shader shaders[KERNELS];
    list_shaders(gpu, variant, wanted, shaders);
    return pipelines_state(&gpu->pipelines, shaders, KERNELS);
}

wmsm_status variant_limbs(struct gpu *gpu, const struct variant *variant,
                          const struct limbs **limbs, wmsm_error *error) {
    return pipelines_limbs(&gpu->pipelines, variant->group->base_field, variant->field,
                           group_limb_products(variant->group), limbs, error);
}

const struct buffer *recorder_buffer(const struct recorder *recorder, enum buffer_role role) {
    if (role == BUFFER_BASES && recorder->bases)
        return &recorder->bases->segments[recorder->steps.segment];
    if (role_infos[role].is_scratch) return run_scratch(&recorder->run, role);
    return &recorder->run.buffers[RUN_UPLOADS + role - BUFFER_UPLOAD_0];
}

static void record(struct steps *steps, const struct launch *launch) {
    struct recorder *recorder = (struct recorder *)steps;
    struct dispatch dispatch = {.pipeline = recorder->pipelines[launch->kernel],
                                .stage = launch->stage,
                                .threads = launch->threads,
                                .rows = launch->rows};
    for (size_t i = 0; kernel_infos[launch->kernel].kernel.access[i]; i++)
        dispatch.buffers[i] = recorder_buffer(recorder, launch->buffers[i]);
    _Static_assert(sizeof launch->params <= sizeof dispatch.params, "the parameters fit");
    memcpy(dispatch.params, &launch->params, sizeof launch->params);
    run_dispatch(&recorder->run, &dispatch);
}

wmsm_status recorder_open(struct recorder *recorder, struct gpu *gpu, const uint64_t bytes[BUFFERS],
                          wmsm_error *error) {
    struct buffer_need scratch[BUFFERS] = {0};
    for (enum buffer_role role = 0; role < BUFFERS; role++)
        if (role_infos[role].is_scratch)
            scratch[role] =
                (struct buffer_need){role_infos[role].name, BUFFER_STORAGE, bytes[role]};
    struct run_needs needs = {.scratch = scratch,
                              .scratch_count = BUFFERS,
                              .upload_bytes = bytes[BUFFER_UPLOAD_0],
                              .result_bytes = bytes[BUFFER_EXPORTED]};
    while (needs.uploads < RUN_MAX_UPLOADS && bytes[BUFFER_UPLOAD_0 + needs.uploads])
        needs.uploads++;
    recorder->steps.add = record;
    return run_open(&recorder->run, gpu, &needs, error);
}

wmsm_status recorder_begin(struct recorder *recorder, wmsm_error *error) {
    const struct msm_counters counters = {.first_bad = UINT32_MAX, .lengths = {UINT32_MAX}};
    uint32_t words[TALLY_COUNTERS];
    memcpy(words, &counters, sizeof words);
    return run_begin(&recorder->run, words, error);
}

wmsm_status recorder_count_digits(struct recorder *recorder, wmsm_error *error) {
    const uint32_t none = 0;
    return run_write(&recorder->run, &recorder->run.buffers[RUN_TALLY],
                     offsetof(struct tally, counters) + offsetof(struct msm_counters, lengths),
                     &none, sizeof none, error);
}

wmsm_status recorder_read(struct recorder *recorder, struct msm_counters *counters,
                          const void **exported, wmsm_error *error) {
    struct tally tally;
    TRY(run_read(&recorder->run, &tally, exported, error));
    memcpy(counters, tally.counters, sizeof *counters);
    if (counters->added == counters->sorted) return WMSM_OK;
    return fail(error, WMSM_ERROR_DEVICE,
                "the GPU did not finish its work: it added %u of %u digits", counters->added,
                counters->sorted);
}
