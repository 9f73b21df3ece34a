/* Reporting a failure, and passing one on. */
#ifndef WMSM_BASE_ERROR_H
#define WMSM_BASE_ERROR_H

#include <wmsm/core.h>

/* MinGW's GCC checks `printf` formats against Microsoft's dialect, which lacks %zu. We link the
 * standard implementation. */
#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(format_at) __attribute__((format(gnu_printf, format_at, (format_at) + 1)))
#else
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#endif

/* Fills `error`, which may be NULL; `msm` and `index` become 0. */
void error_describe(wmsm_error *error, wmsm_status status, const char *format, ...) PRINTF_LIKE(3);

/* `return fail(error, status, format, ...)`. A macro, so that analysers see the status returned. */
#define fail(error, status, ...) (error_describe(error, status, __VA_ARGS__), (status))
#define fail_memory(error) fail(error, WMSM_ERROR_MEMORY, "out of host memory")

/* Returns from the caller unless `call` gives WMSM_OK; WMSM_PENDING passes through as well. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const wmsm_status tried = (call);                                                          \
        if (tried != WMSM_OK) return tried;                                                        \
    } while (0)

#endif
