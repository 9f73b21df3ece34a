#include "gpu/gpu.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/integer.h"

/* Of the slowest discrete GPUs. A family's guess can be ten times too high for its smallest. */
static const double CAUTIOUS_ADDITIONS_PER_MS = 4e4;

/* Of a browser on the slowest host that we have timed. The fastest took a third of it. */
static const double CAUTIOUS_STAGING_MS_A_MIB = 0.32;

wmsm_status gpu_create(struct device *device, struct pool *pool, uint64_t max_memory,
                       struct gpu **gpu, wmsm_error *error) {
    struct gpu *made = *gpu = calloc(1, sizeof *made);
    if (!made) return fail_memory(error);
    made->device = made->memory.device = made->pipelines.device = device;
    made->pool = pool;
    made->memory.budget = max_memory ? max_memory : UINT64_MAX;
    made->staging_ms_a_mib = CAUTIOUS_STAGING_MS_A_MIB;
    made->family = family_find(&device->adapter);
    made->additions_per_ms = made->family->additions_per_ms;
    if (!made->family->is_measured)
        made->additions_per_ms = MIN(made->additions_per_ms, CAUTIOUS_ADDITIONS_PER_MS);
    return WMSM_OK;
}

void gpu_destroy(struct gpu *gpu) {
    if (!gpu) return;
    while (gpu->residents) gpu->residents->evict(gpu->residents);
    verdicts_forget(&gpu->verdicts, NULL);
    memory_trim(&gpu->memory);
    pipelines_release(&gpu->pipelines);
    free(gpu);
}

wmsm_status gpu_state(struct gpu *gpu, wmsm_error *error) {
    return memory_poll_device(&gpu->memory, error);
}

bool gpu_is_lost(struct gpu *gpu) { return gpu_state(gpu, NULL) == WMSM_ERROR_DEVICE; }

void gpu_attach(struct gpu *gpu, struct resident *resident) {
    resident->next = gpu->residents;
    resident->link = &gpu->residents;
    if (resident->next) resident->next->link = &resident->next;
    gpu->residents = resident;
}

void gpu_detach(struct resident *resident) {
    if (!resident->link) return;
    *resident->link = resident->next;
    if (resident->next) resident->next->link = resident->link;
    resident->link = NULL;
}

double gpu_submission_additions(const struct gpu *gpu) {
    return SUBMISSION_MS * gpu->additions_per_ms;
}

/* The estimate moves by factors of two, so that noise does not change the plans, and with them the
 * buffers, of jobs that repeat. A software adapter has no watchdog, and its speed is that of
 * whatever cores are free. */
void gpu_observe(struct gpu *gpu, double additions, double ms) {
    if (gpu->device->adapter.software || ms <= 0) return;
    /* Any job shows that the device is at least so fast. */
    while (2 * gpu->additions_per_ms * ms < additions) gpu->additions_per_ms *= 2;
    /* Only a long one shows it slow, and only if it had work enough for arithmetic to be the cause.
     */
    const double expected_ms = additions / gpu->additions_per_ms;
    if (ms < SUBMISSION_MS || expected_ms < SUBMISSION_MS / 50.0) return;
    if (ms > 2 * expected_ms) gpu->additions_per_ms /= ms > 4 * expected_ms ? 4 : 2;
}

/* Like the device's speed, it moves in steps. Short copies run from the cache, and within one tick
 * of a browser's clock. */
void gpu_observe_staging(struct gpu *gpu, double bytes, double ms) {
    enum { MIB = 1 << 20, LEAST_MIB = 16 };
    if (bytes < LEAST_MIB * MIB || ms <= 0) return;
    const double step = sqrt(2), observed = ms * MIB / bytes;
    while (gpu->staging_ms_a_mib > step * observed) gpu->staging_ms_a_mib /= step;
    if (observed > 2 * gpu->staging_ms_a_mib) gpu->staging_ms_a_mib *= step;
}

wmsm_status gpu_take_times(struct gpu *gpu, double ms[WMSM_STAGE_SLOTS], wmsm_error *error) {
    const wmsm_status status = gpu->device->ops->stage_times(gpu->device, gpu->host_ms, error);
    if (status == WMSM_PENDING) return status;
    if (ms) memcpy(ms, gpu->host_ms, sizeof gpu->host_ms);
    memset(gpu->host_ms, 0, sizeof gpu->host_ms);
    return status;
}
