/* What JavaScript's workers need beyond the public API, since they share no memory as the library's
 * threads do. Only the WebAssembly module exports it. */
#ifndef WMSM_API_STRETCH_H
#define WMSM_API_STRETCH_H

#include <wmsm/wmsm.h>

/* One `struct stretch` of the request's only MSM, on the calling thread. The context is the CPU's
 * and runs no job. Of the report it sets the device, the window and the time. */
wmsm_status wmsm_compute_stretch(wmsm_context *context, const wmsm_request *given, double from,
                                 double to, unsigned cuts, wmsm_report *report, wmsm_error *error);

#endif
