#include "runtime/tuning.h"

#include "base/error.h"
#include "base/integer.h"

enum { MAX_GPU_THREADS = 1 << 20 };

const char *wmsm_accumulator_name(wmsm_accumulator accumulator) {
    static const char *const names[] = {"auto", "xyzz", "stream", "coop"};
    return (size_t)accumulator < COUNT_OF(names) ? names[accumulator] : NULL;
}

wmsm_status tuning_check(const wmsm_tuning *tuning, wmsm_error *error) {
    if (!wmsm_accumulator_name(tuning->accumulator))
        return fail(error, WMSM_ERROR_ARGUMENT, "unknown accumulator %d", (int)tuning->accumulator);
    if (!wmsm_field_name(tuning->field))
        return fail(error, WMSM_ERROR_ARGUMENT, "unknown field layout %d", (int)tuning->field);
    if (tuning->window && (tuning->window < WMSM_MIN_WINDOW || tuning->window > WMSM_MAX_WINDOW))
        return fail(error, WMSM_ERROR_ARGUMENT, "the window is %u; it must be from %d to %d",
                    tuning->window, WMSM_MIN_WINDOW, WMSM_MAX_WINDOW);
    if (tuning->coop_g > WMSM_MAX_COOP_G || (tuning->coop_g & (tuning->coop_g - 1)))
        return fail(error, WMSM_ERROR_ARGUMENT, "G is %u; it must be a power of two up to %d",
                    tuning->coop_g, WMSM_MAX_COOP_G);
    if (tuning->stream_s > WMSM_MAX_STREAM_S)
        return fail(error, WMSM_ERROR_ARGUMENT, "S is %u; it must be at most %d", tuning->stream_s,
                    WMSM_MAX_STREAM_S);
    if (tuning->threads > MAX_GPU_THREADS)
        return fail(error, WMSM_ERROR_ARGUMENT, "%u GPU threads are more than the limit of %d",
                    tuning->threads, MAX_GPU_THREADS);
    if (!tuning->accumulator && tuning->coop_g && tuning->stream_s)
        return fail(error, WMSM_ERROR_ARGUMENT,
                    "G implies coop and S implies stream: name the accumulator");
    return WMSM_OK;
}

wmsm_status tuning_complete(wmsm_tuning *tuning, wmsm_error *error) {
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
