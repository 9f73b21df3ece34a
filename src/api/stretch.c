#include "api/stretch.h"

#include "api/request.h"
#include "base/clock.h"
#include "msm/cpu/cpu.h"

static wmsm_status sum_request(const struct request *request, const struct stretch *stretch,
                               wmsm_report *report, wmsm_error *error) {
    const struct group *group = request->batch.group;
    const double start = clock_ms();
    unsigned window = request->tuning.window;
    group_point sum;
    TRY(cpu_msm_stretch(&request->batch, request->bases->set.host_points, stretch, &window, &sum,
                        error));
    uint64_t point[MAX_POINT_WORDS];
    group->to_host_point(&sum, point);
    points_encode(group, &request->result_layout, point, 1, request->results[0]);
    report->device = WMSM_DEVICE_CPU;
    report->window = window;
    report->ms = clock_ms() - start;
    return WMSM_OK;
}

wmsm_status wmsm_compute_stretch(wmsm_context *context, const wmsm_request *given, double from,
                                 double to, unsigned cuts, wmsm_report *report, wmsm_error *error) {
    struct request request;
    TRY(request_read(&request, context, given, error));
    const wmsm_status status =
        sum_request(&request, &(struct stretch){from, to, cuts}, report, error);
    request_free(&request);
    return status;
}
