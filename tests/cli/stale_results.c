/* Linked into a copy of the command in place of wmsm_compute. From the third call on it repeats the
 * first point of the call before, as a GPU that dropped its work would. */
#include <string.h>
#include <wmsm/wmsm.h>

enum { BN254_POINT_BYTES = 64 };

typedef wmsm_status compute(wmsm_context *, const wmsm_request *, wmsm_report *, wmsm_error *);
compute __real_wmsm_compute, __wrap_wmsm_compute;

wmsm_status __wrap_wmsm_compute(wmsm_context *context, const wmsm_request *request,
                                wmsm_report *report, wmsm_error *error) {
    static unsigned char previous[BN254_POINT_BYTES];
    static unsigned calls;
    const wmsm_status status = __real_wmsm_compute(context, request, report, error);
    if (++calls < 3) {
        memcpy(previous, request->msms->result, sizeof previous);
    } else {
        memcpy(request->msms->result, previous, sizeof previous);
    }
    return status;
}
