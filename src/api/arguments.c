#include "api/arguments.h"

#include <inttypes.h>

#include "groups/registry.h"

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

wmsm_status group_read(const struct group **group, wmsm_curve curve, wmsm_error *error) {
    *group = group_find(curve);
    return *group ? WMSM_OK : fail(error, WMSM_ERROR_ARGUMENT, "%d is no curve's id", (int)curve);
}

static wmsm_status imply_accumulator(wmsm_tuning *tuning, const char *field,
                                     wmsm_accumulator implied, wmsm_error *error) {
    if (tuning->accumulator && tuning->accumulator != implied)
        return fail(error, WMSM_ERROR_ARGUMENT, "%s is for the accumulator %s, not %s", field,
                    wmsm_accumulator_name(implied), wmsm_accumulator_name(tuning->accumulator));
    tuning->accumulator = implied;
    return WMSM_OK;
}

wmsm_status tuning_read(wmsm_tuning *tuning, const wmsm_tuning *given, wmsm_error *error) {
    TRY(SIZED_READ(wmsm_tuning, tuning, given, error));
    TRY(at_most("accumulator", tuning->accumulator, WMSM_ACCUMULATOR_COOP, error));
    TRY(at_most("field", tuning->field, WMSM_FIELD_NARROW, error));
    TRY(at_most("coop_g", tuning->coop_g, WMSM_MAX_COOP_G, error));
    TRY(at_most("stream_s", tuning->stream_s, WMSM_MAX_STREAM_S, error));
    if (tuning->window && (tuning->window < WMSM_MIN_WINDOW || tuning->window > WMSM_MAX_WINDOW))
        return fail(error, WMSM_ERROR_ARGUMENT, "window is %" PRIu32 "; it must be from %d to %d",
                    tuning->window, WMSM_MIN_WINDOW, WMSM_MAX_WINDOW);
    if (tuning->coop_g & (tuning->coop_g - 1))
        return fail(error, WMSM_ERROR_ARGUMENT, "coop_g is %" PRIu32 "; it must be a power of two",
                    tuning->coop_g);
    if (tuning->coop_g) TRY(imply_accumulator(tuning, "coop_g", WMSM_ACCUMULATOR_COOP, error));
    if (tuning->stream_s)
        TRY(imply_accumulator(tuning, "stream_s", WMSM_ACCUMULATOR_STREAM, error));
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
