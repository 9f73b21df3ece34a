/* A sum over bases that were copied into Edwards form. The suite of sums, on Edwards-BLS12, covers
 * the kernels that add them. */
#include <string.h>

#include "base/error.h"
#include "mutants/jobs.h"
#include "support/oracle.h"
#include "support/random.h"
#include "support/testing.h"

enum { POINTS = 1300 };

static uint8_t bytes[POINTS * WMSM_MAX_POINT_BYTES], scalars[POINTS][ORACLE_SCALAR_BYTES];
static wmsm_points points = {
    .size = sizeof points, .count = POINTS, .bytes = bytes, .in_subgroup = 1};

static size_t set_up(wmsm_curve curve) {
    const struct oracle *oracle = oracle_of(curve);
    struct random random = random_seeded(4);
    wmsm_error error;
    points.curve = curve;
    assert_ok(wmsm_known_points(curve, 7, 0, POINTS, NULL, bytes, &error), &error);
    for (size_t i = 0; i < POINTS; i++) {
        if (i % 7 == 0) oracle_write(oracle, &oracle->identity, 1, bytes + i * oracle->point_bytes);
        random_bytes(&random, scalars[i], i % 20 ? 1 : sizeof scalars[i]);
    }
    return 1;
}

static const char *job_name(size_t job) {
    (void)job;
    return "a second sum over the same bases";
}

/* A caller sees no error when these kernels fail their self-test, only that they go unused. */
static wmsm_status run(wmsm_context *context, size_t job, void *output, wmsm_error *error) {
    (void)job;
    const wmsm_msm msm = {
        .size = sizeof msm, .count = POINTS, .scalars = scalars, .result = output};
    wmsm_request request = {.size = sizeof request, .msm_count = 1, .msms = &msm};
    wmsm_report report = WMSM_INIT(wmsm_report);
    TRY(wmsm_prepare(context, points.curve, error));
    TRY(wmsm_bases_load(context, &points, &request.bases, error));
    wmsm_status status = wmsm_compute(context, &request, NULL, error);
    if (status == WMSM_OK) status = wmsm_compute(context, &request, &report, error);
    wmsm_bases_destroy(request.bases);
    if (status == WMSM_OK && report.device == WMSM_DEVICE_GPU && !strstr(report.note, "Edwards"))
        return fail(error, WMSM_ERROR_DEVICE, "the Edwards form failed the self-test");
    return status;
}

static void tear_down(void) {}

const struct suite edwards_suite = {
    .name = "edwards",
    .operation = "msm",
    .kernels = "to_edwards",
    .output_bytes = WMSM_MAX_POINT_BYTES,
    .set_up = set_up,
    .job_name = job_name,
    .run = run,
    .tear_down = tear_down,
};
