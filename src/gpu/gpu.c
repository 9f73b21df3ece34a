#include <stdlib.h>

#include "base/error.h"
#include "base/integer.h"
#include "gpu/memory.h"
#include "gpu/pipelines.h"
#include "msm/plan/plan.h"

wmsm_status gpu_create(struct device *device, struct pool *pool, uint64_t max_memory,
                       struct gpu **gpu, wmsm_error *error) {
    *gpu = calloc(1, sizeof **gpu);
    if (!*gpu) return fail_memory(error);
    (*gpu)->device = device;
    (*gpu)->pool = pool;
    (*gpu)->budget = max_memory ? max_memory : UINT64_MAX;
    (*gpu)->profile = profile_find(&device->adapter);
    (*gpu)->additions_per_ms = (*gpu)->profile->additions_per_ms;
    return WMSM_OK;
}

void gpu_destroy(struct gpu *gpu) {
    if (!gpu) return;
    workspace_release(gpu);
    pipelines_release(gpu);
    free(gpu);
}

uint64_t gpu_peak_bytes(const struct gpu *gpu) { return gpu->peak_bytes; }

double gpu_submission_additions(const struct gpu *gpu, const struct variant *variant) {
    return SUBMISSION_MS * gpu->additions_per_ms / variant_addition_cost(variant);
}

/* Quick jobs show latency and not speed. A step is a factor of two or four, so that noise does not
 * change the plans, and with them the buffers, of jobs that repeat. A software adapter has no
 * watchdog, and its speed is that of whatever cores are free. */
void gpu_observe(struct gpu *gpu, const struct variant *variant, double additions, double ms) {
    const double expected_ms = SUBMISSION_MS * additions / gpu_submission_additions(gpu, variant);
    if (MAX(expected_ms, ms) < SUBMISSION_MS || gpu->device->adapter.software) return;
    /* A job that is next to nothing was slowed by something other than arithmetic. */
    if (expected_ms < SUBMISSION_MS / 50.0) return;
    if (ms > 2 * expected_ms) gpu->additions_per_ms /= ms > 4 * expected_ms ? 4 : 2;
    if (2 * ms < expected_ms) gpu->additions_per_ms *= 4 * ms < expected_ms ? 4 : 2;
}
