#ifdef _WIN32
#define _CRT_RAND_S /* for rand_s, which reads the system's generator and needs no library */
#else
#define _DEFAULT_SOURCE    /* for getentropy */
#define _DARWIN_C_SOURCE 1 /* the same on macOS */
#endif

#include "base/random.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>
#ifdef __APPLE__
#include <sys/random.h>
#endif

#include "base/error.h"

/* 0, or a value of errno. */
static int fill(uint8_t *bytes, size_t count) {
#ifdef _WIN32
    for (size_t i = 0; i < count; i++) {
        unsigned value;
        const int cause = rand_s(&value);
        if (cause) return cause;
        bytes[i] = (uint8_t)value;
    }
    return 0;
#else
    if (getentropy(bytes, count) == 0) return 0;
    return errno ? errno : EIO;
#endif
}

wmsm_status system_random(void *bytes, size_t count, wmsm_error *error) {
    const int cause = fill(bytes, count);
    if (cause == 0) return WMSM_OK;
    return fail(error, WMSM_ERROR_RANDOM, "the system's secure random generator failed (errno %d)",
                cause);
}
