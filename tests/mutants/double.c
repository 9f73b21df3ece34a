#include "mutants/double.h"

#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "device/device.h"
#include "msm/plan/planner.h"
#include "mutants/source.h"

__typeof__(platform_create) __real_platform_create, __wrap_platform_create;
__typeof__(plan_make) __real_plan_make, __wrap_plan_make;

struct seam_double seam;

static struct platform real_platform;
static struct device_ops real_ops, double_ops;

/* A label is the kernel's name, and then what it was assembled for. */
static wmsm_status kernel_create(struct device *device, const struct kernel_source *source,
                                 struct device_kernel **kernel, wmsm_error *error) {
    const struct token name = {.text = source->label, .length = strcspn(source->label, " ")};
    if (!token_among(&name, seam.kernels))
        return real_ops.kernel_create(device, source, kernel, error);
    if (seam.suspect_count == MOST_SUSPECTS)
        return fail(error, WMSM_ERROR_LIMIT, "there are too many kernels to mutate");

    struct suspect *suspect = &seam.suspects[seam.suspect_count++];
    (void)snprintf(suspect->label, sizeof suspect->label, "%s", source->label);
    suspect->module = mutate(source->wgsl);
    struct kernel_source mutated = *source;
    mutated.wgsl = suspect->module.wgsl;
    TRY(real_ops.kernel_create(device, &mutated, kernel, error));
    suspect->kernel = *kernel;
    return WMSM_OK;
}

static wmsm_status submit(struct device *device, const struct command *commands, size_t count,
                          wmsm_error *error) {
    for (const struct command *command = commands; command < commands + count; command++) {
        if (command->kind != COMMAND_DISPATCH) continue;
        for (size_t i = 0; i < seam.suspect_count; i++)
            seam.suspects[i].dispatches += seam.suspects[i].kernel == command->kernel;
        if (seam.culprit && seam.culprit->kernel == command->kernel)
            TRY(real_ops.write(device, command->params, command->params_offset + MUTANT_OFFSET,
                               &seam.mutant, sizeof seam.mutant, error));
    }
    return real_ops.submit(device, commands, count, error);
}

static wmsm_status open_device(struct platform *platform, const struct device_request *request,
                               struct device **device, wmsm_error *error) {
    TRY(real_platform.open(platform, request, device, error));
    double_ops = real_ops = *(*device)->ops;
    double_ops.kernel_create = kernel_create;
    double_ops.submit = submit;
    (*device)->ops = &double_ops;
    return WMSM_OK;
}

wmsm_status __wrap_platform_create(struct platform **platform, wmsm_error *error) {
    TRY(__real_platform_create(platform, error));
    real_platform = **platform;
    (*platform)->open = open_device;
    if (seam.poses_as_h200 && real_platform.adapter_count) {
        wmsm_adapter *adapter = (wmsm_adapter *)real_platform.adapters;
        adapter->software = 0;
        adapter->vendor_id = 0x10DE;
        (void)snprintf(adapter->name, sizeof adapter->name, "NVIDIA H200");
    }
    return WMSM_OK;
}

wmsm_status __wrap_plan_make(const struct plan_input *input, struct plan *plan, wmsm_error *error) {
    struct plan_input changed = *input;
    if (seam.bins && input->variant.sorts_by_bins && !input->caps.ignores_speed) {
        changed.caps = (struct plan_caps){.bins = seam.bins, .tile = seam.tile};
        changed.sample.density = 1;
    }
    return __real_plan_make(&changed, plan, error);
}
