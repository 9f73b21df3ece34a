#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_describe(wmsm_error *error, wmsm_status status, const char *format, ...) {
    if (!error) return;
    error->status = status;
    error->msm = 0;
    error->index = 0;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}
