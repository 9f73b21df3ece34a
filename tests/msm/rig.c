#include "msm/rig.h"

#include <string.h>

#include "base/text.h"

static const wmsm_encoding LE = {.size = sizeof LE};

static const struct device_ops *honest_ops;
static struct sabotage { const char *kernel, *right, *wrong; } sabotage;

static wmsm_status sabotaged_kernel_create(struct device *device, const struct kernel_source *asked,
                                           struct device_kernel **kernel, wmsm_error *error) {
    if (!sabotage.kernel || !strstr(asked->label, sabotage.kernel))
        return honest_ops->kernel_create(device, asked, kernel, error);

    const char *at = strstr(asked->wgsl, sabotage.right);
    if (!at) fail_test("%s does not have \"%s\"", asked->label, sabotage.right);
    struct text text = {0};
    text_print(&text, "%.*s%s%s", (int)(at - asked->wgsl), asked->wgsl, sabotage.wrong,
               at + strlen(sabotage.right));
    char *wgsl = NULL;
    assert_ok(text_finish(&text, &wgsl, error), error);
    struct kernel_source source = *asked;
    source.wgsl = wgsl;
    const wmsm_status status = honest_ops->kernel_create(device, &source, kernel, error);
    free(wgsl);
    return status;
}

void rig_open(struct rig *rig) {
    wmsm_error error;
    assert_ok(platform_create(&rig->platform, &error), &error);
    if (!rig->platform->adapter_count) fail_test("there is no adapter");
    const struct device_request request = {.limits = wmsm_limits_portable(),
                                           .int64 = rig->platform->adapters[0].int64};
    assert_ok(rig->platform->open(rig->platform, &request, &rig->device, &error), &error);
    wmsm_status status;
    while ((status = rig->device->ops->state(rig->device, &error)) == WMSM_PENDING)
        rig->device->ops->wait(rig->device);
    assert_ok(status, &error);

    static struct device_ops ops;
    honest_ops = rig->device->ops;
    ops = *honest_ops;
    ops.kernel_create = sabotaged_kernel_create;
    rig->device->ops = &ops;
    rig_sabotage(rig, NULL, NULL, NULL);
}

void rig_close(struct rig *rig) {
    gpu_destroy(rig->gpu);
    rig->gpu = NULL;
    rig->device->ops->close(rig->device);
    rig->platform->destroy(rig->platform);
}

void rig_sabotage(struct rig *rig, const char *kernel, const char *right, const char *wrong) {
    sabotage = (struct sabotage){kernel, right, wrong};
    gpu_destroy(rig->gpu);
    wmsm_error error;
    assert_ok(gpu_create(rig->device, NULL, 0, &rig->gpu, &error), &error);
}

struct point_source rig_points(const struct rig *rig, const wmsm_encoding *encoding,
                               const uint8_t *bytes, size_t count) {
    struct point_source source = {.group = rig->group, .bytes = bytes, .count = count};
    wmsm_error error;
    assert_ok(point_layout_resolve(rig->group, encoding ? encoding : &LE, &source.layout, &error),
              &error);
    return source;
}

static struct variant variant_of(const struct rig *rig) {
    struct variant variant;
    wmsm_error error;
    assert_ok(variant_choose(rig->group, &rig->device->adapter, &rig->tuning, &variant, &error),
              &error);
    if (variant.field != WMSM_FIELD_WIDE && !rig->group->small_b) return variant;

    /* NVIDIA's kernels, which no other test gets on a software adapter. */
    wmsm_adapter nvidia = rig->device->adapter;
    nvidia.software = 0;
    nvidia.vendor_id = 0x10DE;
    const wmsm_tuning same = variant_tuning(&variant);
    assert_ok(variant_choose(rig->group, &nvidia, &same, &variant, &error), &error);
    return variant;
}

static wmsm_status run(struct rig *rig, struct task *task, wmsm_error *error) {
    wmsm_status status;
    while ((status = task->step(task, error)) == WMSM_PENDING) rig->device->ops->wait(rig->device);
    task->destroy(task);
    return status;
}

wmsm_status rig_load(struct rig *rig, struct gpu_load load, struct gpu_bases *bases,
                     wmsm_error *error) {
    load.variant = variant_of(rig);
    struct task *task;
    assert_ok(gpu_load_start(rig->gpu, &load, bases, &task, error), error);
    return run(rig, task, error);
}

wmsm_status rig_sum(struct rig *rig, struct gpu_msm msm, struct oracle_point *sums,
                    wmsm_error *error) {
    msm.variant = variant_of(rig);
    msm.batch.group = rig->group;
    msm.sample.density = 1;
    assert_ok(scalar_layout_resolve(&LE, &msm.batch.layout, error), error);
    struct gpu_sums outcome = {.points = allocate(msm.batch.count, sizeof(group_point))};
    struct task *task;
    assert_ok(gpu_msm_start(rig->gpu, &msm, &outcome, &task, error), error);
    const wmsm_status status = run(rig, task, error);

    const struct point_layout plain = rig_points(rig, NULL, NULL, 0).layout;
    for (size_t k = 0; status == WMSM_OK && k < msm.batch.count; k++) {
        uint64_t point[MAX_POINT_WORDS];
        uint8_t bytes[WMSM_MAX_POINT_BYTES];
        rig->group->to_host_point(&outcome.points[k], point);
        points_encode(rig->group, &plain, point, 1, bytes);
        sums[k] = oracle_read(rig->oracle, bytes);
    }
    free(outcome.points);
    return status;
}
