#include "api/arguments.h"

#include <inttypes.h>

#include "gpu/family.h"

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
    TRY(tuning_check(tuning, error));
    if (!tuning->accumulator && tuning->coop_g) tuning->accumulator = WMSM_ACCUMULATOR_COOP;
    if (!tuning->accumulator && tuning->stream_s) tuning->accumulator = WMSM_ACCUMULATOR_STREAM;
    return WMSM_OK;
}

wmsm_tuning tuning_over(const wmsm_tuning *over, const wmsm_tuning *under) {
    wmsm_tuning tuning = *over;
    if (!tuning.accumulator) tuning.accumulator = under->accumulator;
    /* G and S go with their accumulator. */
    if (tuning.accumulator == under->accumulator) {
        if (!tuning.coop_g) tuning.coop_g = under->coop_g;
        if (!tuning.stream_s) tuning.stream_s = under->stream_s;
    }
    if (!tuning.field) tuning.field = under->field;
    if (!tuning.window) tuning.window = under->window;
    if (!tuning.chunk) tuning.chunk = under->chunk;
    if (!tuning.threads) tuning.threads = under->threads;
    return tuning;
}
