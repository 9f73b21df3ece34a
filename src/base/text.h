/* A growing string. A failed allocation is remembered, so callers check once, at the end. */
#ifndef WMSM_BASE_TEXT_H
#define WMSM_BASE_TEXT_H

#include <stdbool.h>

#include "base/error.h"

struct text {
    char *chars;
    size_t length, capacity;
    bool failed;
};

void text_print(struct text *text, const char *format, ...) PRINTF_LIKE(2);

/* Hands the string to the caller, who frees it, or frees it and reports the failure. */
wmsm_status text_finish(struct text *text, char **chars, wmsm_error *error);

#endif
