#include "api/lane.h"

#include "api/context.h"
#include "api/placement.h"
#include "api/selftest.h"

static wmsm_status open_device(struct lane *lane, wmsm_error *error) {
    struct platform *platform;
    TRY(context_platform(lane->context, &platform, error));
    const struct device_request request = {
        .adapter = lane->index,
        .limits = lane->adapter.limits,
        .int64 = lane->adapter.int64,
        .time_stages = lane->context->options.time_stages,
        .kernels_read_uploads = profile_find(&lane->adapter)->kernels_read_uploads &&
                                lane->context->options.limits == WMSM_LIMITS_ADAPTER,
        .serial_compiles = profile_find(&lane->adapter)->serial_compiles,
        .polling_ms = profile_find(&lane->adapter)->polling_ms,
    };
    return platform->open(platform, &request, &lane->device, error);
}

static wmsm_status open_gpu(struct lane *lane, wmsm_error *error) {
    wmsm_context *context = lane->context;
    if (!lane->device) TRY(open_device(lane, error));
    if (!lane->gpu)
        TRY(gpu_create(lane->device, context->pool, context->options.max_memory, &lane->gpu,
                       error));
    return lane->device->ops->state(lane->device, error);
}

wmsm_status lane_open(struct lane *lane, wmsm_error *error) {
    if (lane->open) return WMSM_OK;
    if (lane->given_up.status != WMSM_OK) {
        *error = lane->given_up;
        return error->status;
    }
    const wmsm_status status = open_gpu(lane, error);
    lane->open = status == WMSM_OK;
    lane->waiting = status == WMSM_PENDING;
    if (status > WMSM_PENDING) lane_close(lane);
    if (status == WMSM_ERROR_DEVICE && lane->context->options.device == WMSM_DEVICE_AUTO)
        lane->given_up = *error;
    return status;
}

static void drop_task(struct lane *lane) {
    if (lane->task) lane->task->destroy(lane->task);
    lane->task = NULL;
}

void lane_abandon(struct lane *lane) {
    drop_task(lane);
    selftest_abandon(lane);
    lane->stage = LANE_SELECTING;
    lane->copies_placed = 0;
    lane->waiting = false;
    lane->bad_scalar.status = WMSM_OK;
}

void lane_close(struct lane *lane) {
    lane_abandon(lane);
    while (lane->placements) placement_release(lane->placements);
    selftest_forget(lane, NULL);
    if (lane->gpu) gpu_destroy(lane->gpu);
    if (lane->device) lane->device->ops->close(lane->device);
    lane->gpu = NULL;
    lane->device = NULL;
    lane->open = false;
}

bool lane_is_lost(struct lane *lane) {
    return lane->device && lane->device->ops->state(lane->device, NULL) == WMSM_ERROR_DEVICE;
}

static wmsm_status step_task(struct lane *lane, wmsm_error *error) {
    const wmsm_status status = lane->task->step(lane->task, error);
    lane->waiting = status == WMSM_PENDING;
    if (!lane->waiting) drop_task(lane);
    return status;
}

wmsm_status lane_sum(struct lane *lane, const struct gpu_msm *msm, group_point *sums,
                     wmsm_error *error) {
    if (!lane->task) {
        lane->msm = *msm;
        lane->outcome = (struct gpu_outcome){.sums = sums};
        struct gpu_task *task;
        TRY(gpu_msm_start(lane->gpu, &lane->msm, &lane->outcome, &task, error));
        lane->task = task;
    }
    return step_task(lane, error);
}

wmsm_status lane_load(struct lane *lane, const struct gpu_load *load, struct gpu_bases **resident,
                      wmsm_error *error) {
    if (!lane->task) {
        lane->load = *load;
        struct gpu_task *task;
        TRY(gpu_load_start(lane->gpu, &lane->load, resident, &task, error));
        lane->task = task;
    }
    return step_task(lane, error);
}
