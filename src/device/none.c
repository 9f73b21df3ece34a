/* The platform of a build without WebGPU. */
#include "device/device.h"

#include "base/error.h"

static wmsm_status open_none(struct platform *platform, const struct device_request *request,
                             struct device **device, wmsm_error *error) {
    (void)platform, (void)request, (void)device;
    return fail(error, WMSM_ERROR_NO_GPU, "this build of wmsm has no WebGPU");
}

static void destroy_none(struct platform *platform) { (void)platform; }

wmsm_status platform_create(struct platform **platform, wmsm_error *error) {
    static struct platform none = {.open = open_none, .destroy = destroy_none};
    (void)error;
    *platform = &none;
    return WMSM_OK;
}
