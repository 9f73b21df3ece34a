#include "base/failure.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void failure_set(struct failure *failure, enum status status, const char *format, ...) {
    if (failed(failure)) return;
    failure->status = status;
    va_list values;
    va_start(values, format);
    (void)vsnprintf(failure->message, sizeof failure->message, format, values);
    va_end(values);
}

void failure_append(struct failure *failure, const char *format, ...) {
    size_t used = strlen(failure->message);
    va_list values;
    va_start(values, format);
    (void)vsnprintf(failure->message + used, sizeof failure->message - used, format, values);
    va_end(values);
}

static enum status exit_status(wmsm_status status) {
    switch (status) {
    case WMSM_ERROR_ARGUMENT:
    case WMSM_ERROR_POINT:
    case WMSM_ERROR_SCALAR:
    case WMSM_ERROR_LIMIT:
    case WMSM_ERROR_FORMAT:
    case WMSM_ERROR_WITNESS:
    case WMSM_ERROR_PROFILE: return STATUS_INPUT;
    case WMSM_ERROR_PROOF: return STATUS_INVALID_PROOF;
    case WMSM_ERROR_CANCELLED: return STATUS_INTERRUPTED;
    default: return STATUS_SYSTEM;
    }
}

bool succeeded(wmsm_status status, const wmsm_error *error, struct failure *failure) {
    if (status == WMSM_OK) return true;
    failure_set(failure, exit_status(status), "%s", error->message);
    return false;
}

bool succeeded_with(const char *file, wmsm_status status, const wmsm_error *error,
                    struct failure *failure) {
    const enum status cause = exit_status(status);
    if (cause == STATUS_INPUT || cause == STATUS_INVALID_PROOF)
        failure_set(failure, cause, "%s: %s", file, error->message);
    return succeeded(status, error, failure);
}

void warn(const char *format, ...) {
    char line[4096];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(line, sizeof line, format, values);
    va_end(values);
    (void)fprintf(stderr, "wmsm: warning: %s\n", line);
}
