#include "api/sized.h"

#include <inttypes.h>
#include <string.h>

#include "base/integer.h"

/* No struct will grow past this; a larger size was never initialised. */
enum { LARGEST_STRUCT = 4096 };

static uint32_t size_of(const void *given) {
    uint32_t size;
    memcpy(&size, given, sizeof size);
    return size;
}

wmsm_status sized_check(const char *type, const void *given, wmsm_error *error) {
    if (!given) return fail(error, WMSM_ERROR_ARGUMENT, "the %s is NULL", type);
    const uint32_t size = size_of(given);
    if (size == 0 || size % sizeof size != 0 || size > LARGEST_STRUCT)
        return fail(error, WMSM_ERROR_ARGUMENT, "%s.size is %" PRIu32 "; start from WMSM_INIT(%s)",
                    type, size, type);
    return WMSM_OK;
}

wmsm_status sized_read(const char *type, void *whole, size_t whole_size, const void *given,
                       wmsm_error *error) {
    memset(whole, 0, whole_size);
    if (given) {
        TRY(sized_check(type, given, error));
        const size_t size = size_of(given);
        for (size_t at = whole_size; at < size; at++)
            if (((const uint8_t *)given)[at])
                return fail(error, WMSM_ERROR_ARGUMENT,
                            "the %s sets a field, at byte %zu, that wmsm %s does not have", type,
                            at, WMSM_VERSION);
        memcpy(whole, given, MIN(size, whole_size));
    }
    memcpy(whole, &(uint32_t){(uint32_t)whole_size}, sizeof(uint32_t));
    return WMSM_OK;
}

wmsm_status sized_write(const char *type, void *given, const void *whole, size_t whole_size,
                        wmsm_error *error) {
    TRY(sized_check(type, given, error));
    const uint32_t size = size_of(given);
    memset(given, 0, size);
    memcpy(given, whole, MIN(size, whole_size));
    memcpy(given, &size, sizeof size);
    return WMSM_OK;
}
