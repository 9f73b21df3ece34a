/* Why a command stopped. Only the outermost caller prints it. */
#ifndef WMSM_CLI_FAILURE_H
#define WMSM_CLI_FAILURE_H

#include <stdbool.h>
#include <wmsm/core.h>

#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

/* The process's exit status. */
enum status {
    STATUS_DONE = 0,
    STATUS_SYSTEM = 1,
    STATUS_INPUT = 2,
    STATUS_INVALID_PROOF = 3,
    STATUS_INTERRUPTED = 130
};

struct failure {
    enum status status;
    char message[2048];
};

/* Only the first failure is kept, so several steps may run before one test of `failed`. */
PRINTF_LIKE(3, 4)
void failure_set(struct failure *failure, enum status status, const char *format, ...);
PRINTF_LIKE(2, 3) void failure_append(struct failure *failure, const char *format, ...);

/* These evaluate to false, for `return fail_input(...)`. */
#define fail_input(failure, ...) (failure_set(failure, STATUS_INPUT, __VA_ARGS__), false)
#define fail_system(failure, ...) (failure_set(failure, STATUS_SYSTEM, __VA_ARGS__), false)

static inline bool failed(const struct failure *failure) { return failure->status != STATUS_DONE; }

/* True for WMSM_OK; otherwise takes over the library's message. */
bool succeeded(wmsm_status status, const wmsm_error *error, struct failure *failure);

/* The same, but where the input is at fault, the message starts with the name of `file`. */
bool succeeded_with(const char *file, wmsm_status status, const wmsm_error *error,
                    struct failure *failure);

/* One line on stderr. */
PRINTF_LIKE(1, 2) void warn(const char *format, ...);

#endif
