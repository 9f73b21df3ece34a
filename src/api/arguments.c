#include "api/arguments.h"

#include <inttypes.h>

#include "runtime/tuning.h"

wmsm_status at_most(const char *field, uint32_t value, uint32_t most, wmsm_error *error) {
    if (value <= most) return WMSM_OK;
    return fail(error, WMSM_ERROR_ARGUMENT, "%s is %" PRIu32 "; it can be at most %" PRIu32, field,
                value, most);
}

wmsm_status within_limit(const char *things, uint64_t count, uint64_t limit, wmsm_error *error) {
    if (count <= limit) return WMSM_OK;
    return fail(error, WMSM_ERROR_LIMIT, "%" PRIu64 " %s are more than the limit of %" PRIu64,
                count, things, limit);
}

wmsm_status tuning_read(wmsm_tuning *tuning, const wmsm_tuning *given, wmsm_error *error) {
    TRY(SIZED_READ(wmsm_tuning, tuning, given, error));
    return tuning_complete(tuning, error);
}
