#include "gpu/steps.h"

#include <string.h>

#include "base/error.h"

void steps_begin(struct steps *steps, const wmsm_limits *limits, wmsm_error *error) {
    steps->limits = limits;
    steps->status = WMSM_OK;
    steps->error = error;
    steps->segment = 0;
    steps->count = 0;
}

static wmsm_status add(struct steps *steps, const struct launch *launch) {
    const wmsm_limits *limits = steps->limits;
    const struct kernel_info *info = &kernel_infos[launch->kernel];
    const size_t storage_buffers = 1 + strlen(info->access);
    if (steps->count == MAX_STEPS)
        return fail(steps->error, WMSM_ERROR_LIMIT, "a submission has over %d steps", MAX_STEPS);
    if (storage_buffers > limits->max_storage_buffers_per_stage)
        return fail(steps->error, WMSM_ERROR_LIMIT,
                    "%s binds %zu storage buffers, and the device allows %u", info->name,
                    storage_buffers, limits->max_storage_buffers_per_stage);

    struct step *step = &steps->steps[steps->count];
    const uint32_t size = kernel_workgroup_size(launch->kernel, limits);
    if (launch->rows)
        TRY(wmsm_dispatch_2d(limits, launch->rows, (uint32_t)launch->threads,
                             (wmsm_extent){size, 1, 1}, 1, &step->grid, steps->error));
    else
        TRY(wmsm_dispatch_1d(limits, launch->threads, size, &step->grid, steps->error));
    step->segment = steps->segment;
    step->kernel = launch->kernel;
    step->stage = launch->stage;
    memcpy(step->buffers, launch->buffers, sizeof step->buffers);

    uint32_t *params = steps->params[steps->count++];
    memcpy(params, (const uint32_t[4]){step->grid.x}, 4 * sizeof *params);
    memcpy(params + 4, launch->params, sizeof launch->params);
    return WMSM_OK;
}

void steps_add(struct steps *steps, const struct launch *launch) {
    if (steps->status == WMSM_OK) steps->status = add(steps, launch);
}
